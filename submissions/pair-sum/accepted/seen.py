# Remembers where each value was seen.
n, price = map(int, input().split())
seen: dict[int, int] = {}
for position, coin in enumerate(map(int, input().split()), 1):
    if price - coin in seen:
        print(seen[price - coin], position)
        break
    seen[coin] = position
else:
    print("none")
