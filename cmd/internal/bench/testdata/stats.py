"""Print five facts about a list of numbers."""


def best_run(values: list[int]) -> int:
    best = current = values[0]
    for i in range(1, len(values)):
        current = max(values[i], current + values[i])
        best = max(best, current)
    return best


def longest_rise(values: list[int]) -> int:
    tails: list[int] = []
    for x in values:
        low, high = 0, len(tails)
        while low < high:
            middle = (low + high) // 2
            if tails[middle] < x:
                low = middle + 1
            else:
                high = middle
        tails[low : low + 1] = [x]
    return len(tails)


def pairs_within(values: list[int], gap: int) -> int:
    ordered = sorted(values)
    count = left = 0
    for right in range(len(ordered)):
        while ordered[right] - ordered[left] > gap:
            left += 1
        count += right - left
    return count


def digit_sum(x: int) -> int:
    total = 0
    while x > 0:
        total += x % 10
        x //= 10
    return total


def peaks(values: list[int]) -> int:
    count = 0
    for i in range(1, len(values) - 1):
        if values[i - 1] < values[i] and values[i] >= values[i + 1]:
            count += 1
    return count


n, k = map(int, input().split())
a = list(map(int, input().split()))
digest = 1
for i in range(n):
    digest = (digest * 31 + digit_sum(abs(a[i]))) % 1000003
print(best_run(a), longest_rise(a), pairs_within(a, k), peaks(a), digest)
