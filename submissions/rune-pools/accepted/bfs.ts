// Breadth-first search, a layer at a time. Each rune is dived through only once.
type Tile = [row: number, col: number];

export function delveRoute(grid: string[]): number {
  const width = grid[0].length;
  const pools = new Map<string, Tile[]>();
  const seen = new Uint8Array(grid.length * width);
  let frontier: Tile[] = [];
  const visit = (r: number, c: number): void => {
    if (r < 0 || r >= grid.length || c < 0 || c >= width) return;
    if (grid[r][c] === "#" || seen[r * width + c]) return;
    seen[r * width + c] = 1;
    frontier.push([r, c]);
  };

  grid.forEach((row, r) => {
    for (let c = 0; c < width; c++) {
      if (row[c] === "S") visit(r, c);
      if (row[c] < "a") continue;
      if (!pools.has(row[c])) pools.set(row[c], []);
      pools.get(row[c])!.push([r, c]);
    }
  });

  for (let steps = 0; frontier.length > 0; steps++) {
    const current = frontier;
    frontier = [];
    for (const [r, c] of current) {
      const tile = grid[r][c];
      if (tile === "E") return steps;
      visit(r - 1, c);
      visit(r + 1, c);
      visit(r, c - 1);
      visit(r, c + 1);
      for (const [pr, pc] of pools.get(tile) ?? []) visit(pr, pc);
      pools.delete(tile);
    }
  }
  return -1;
}
