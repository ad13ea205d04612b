n = int(input())
print("twice", n + n)
print("Part 1:", n // 2)
