_, step, *words = open("input.txt").read().split()
total = 0
for word in words:
    total += int(word) + int(step)
    print(total)
