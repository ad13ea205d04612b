# One search backwards from E answers both parts.
import sys
from collections import deque

grid = {(r, c): mark for r, row in enumerate(sys.stdin.read().split()) for c, mark in enumerate(row)}
height = {square: ord({"S": "a", "E": "z"}.get(mark, mark)) for square, mark in grid.items()}
start = next(square for square in grid if grid[square] == "S")
end = next(square for square in grid if grid[square] == "E")

steps = {end: 0}
queue = deque([end])
while queue:
    r, c = here = queue.popleft()
    for before in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
        if before in grid and before not in steps and height[here] - height[before] <= 1:
            steps[before] = steps[here] + 1
            queue.append(before)

print("Part 1:", steps.get(start, -1))
print("Part 2:", min((n for square, n in steps.items() if height[square] == ord("a")), default=-1))
