# Too big: it keeps a table of the whole map for every trailhead.
import sys

lines = sys.stdin.read().split()
cols = len(lines[0]) + 1
heights = " ".join(lines)
heads = [at for at, height in enumerate(heights) if height == "0"]
trails_to = {head: [0] * len(heights) for head in heads}


def climb(table: list[int], at: int) -> None:
    if heights[at] == "9":
        table[at] += 1
    for to in at - cols, at + cols, at - 1, at + 1:
        if 0 <= to < len(heights) and ord(heights[to]) == ord(heights[at]) + 1:
            climb(table, to)


for head, table in trails_to.items():
    climb(table, head)
print("Part 1:", sum(len(table) - table.count(0) for table in trails_to.values()))
print("Part 2:", sum(sum(table) for table in trails_to.values()))
