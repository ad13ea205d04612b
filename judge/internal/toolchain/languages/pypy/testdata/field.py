import sys
import time
from pathlib import Path


def deep(n):
    return n and deep(n - 1) + 1


what, word, x = sys.stdin.read().split()
if what == "accents":
    what = f"{word} {len(word)} {2 * float(x):.1f}"
elif what == "file":
    what = (Path(__file__).parent / "input.txt").read_text().split()[0]
elif what == "deep":
    sys.setrecursionlimit(300000)
    deep(50000)  # A frame takes about 1 KiB.
elif what == "garbage":
    for _ in range(300):
        kept = b"x" * 2**20
elif what == "fits":
    kept = b"x" * (72 * 2**20)
elif what == "creep":
    kept = [bytes([i]) * 2**20 for i in range(140)]
elif what == "huge":
    kept = [1] * 2**40
elif what == "throw":
    raise ValueError("boom")
elif what == "flood":
    while True:
        print(" " * 999)
elif what == "bulk":
    print(" " * 2000000)
    print(" " * 9000000, file=sys.stderr)
elif what == "idle":
    time.sleep(600)
print(what)
exit(what == "exit")
