# A syntax error is found before any case runs.
from functools import cache

with open("input.txt") as file:
    grid = [[int(digit) for digit in line] for line in file.read().split()]
rows, cols = len(grid), len(grid[0])


@cache
def explore(r: int, c: int) -> tuple[set[tuple[int, int]], int]:
    """The peaks that can be reached from a square, and the number of ways up."""
    if grid[r][c] == 9
        return {(r, c)}, 1
    peaks: set[tuple[int, int]] = set()
    trails = 0
    for nr, nc in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
        if 0 <= nr < rows and 0 <= nc < cols and grid[nr][nc] == grid[r][c] + 1:
            found, ways = explore(nr, nc)
            peaks |= found
            trails += ways
    return peaks, trails


heads = [explore(r, c) for r in range(rows) for c in range(cols) if grid[r][c] == 0]
print("Part 1:", sum(len(peaks) for peaks, _ in heads))
print("Part 2:", sum(trails for _, trails in heads))
