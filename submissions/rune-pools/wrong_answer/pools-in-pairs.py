# Mistake: it takes pools to come in pairs, and ignores any third.
from collections import defaultdict, deque


def delve_route(grid: list[str]) -> int:
    rows, cols = len(grid), len(grid[0])
    pools: dict[str, list[tuple[int, int]]] = defaultdict(list)
    queue: deque[tuple[int, int, int]] = deque()
    for r, row in enumerate(grid):
        for c, tile in enumerate(row):
            if tile == "S":
                queue.append((r, c, 0))
            elif tile >= "a":
                pools[tile].append((r, c))
    closed = [[tile in "#S" for tile in row] for row in grid]
    while queue:
        r, c, steps = queue.popleft()
        tile = grid[r][c]
        if tile == "E":
            return steps
        walks = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        for nr, nc in walks + pools.pop(tile, [])[:2]:
            if 0 <= nr < rows and 0 <= nc < cols and not closed[nr][nc]:
                closed[nr][nc] = True
                queue.append((nr, nc, steps + 1))
    return -1
