step, total = int(input().split()[1]), 0
for word in input().split():
    total += int(word) + step
    print(total)
