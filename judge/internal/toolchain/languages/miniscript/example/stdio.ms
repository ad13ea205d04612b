words = input.split
print words[0].val + words[1].val
