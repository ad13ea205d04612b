# Mistake: a coin of half the price pairs with itself. That fails a small case, and so
# forfeits the large group too.
n, price = map(int, input().split())
seen: dict[int, int] = {}
for position, coin in enumerate(map(int, input().split()), 1):
    seen[coin] = position
    if price - coin in seen:
        print(seen[price - coin], position)
        break
else:
    print("none")
