from collections import Counter

input()
counts = Counter(map(int, input().split()))
print(sum(count * (count - 1) // 2 for count in counts.values()))
