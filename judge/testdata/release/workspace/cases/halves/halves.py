n = int(input())
print("Part 1:", n // 2)
print("twice", 2 * n)
