# Mistake: it assumes that the ridge rises before it falls.
def height(post: int) -> int:
    print("?", post, flush=True)
    return int(input())


low, high = 2, int(input())
while low < high:
    middle = (low + high) // 2
    if height(middle) < height(middle + 1):
        low = middle + 1
    else:
        high = middle
print("!", low)
