n, step = map(int, input().split())
assert n < 100
total = 0
for word in input().split():
    total += int(word) + step
    print(total)
