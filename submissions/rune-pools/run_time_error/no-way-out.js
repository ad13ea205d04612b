// Mistake: it expects to find E, and reads past the end of the queue where there is no way.
function delveRoute(grid) {
  const cols = grid[0].length;
  const tiles = grid.join("");
  const pools = {};
  [...tiles].forEach((tile, at) => {
    if (tile >= "a") (pools[tile] ??= []).push(at);
  });
  const closed = Uint8Array.from(tiles, (tile) => tile === "#" || tile === "S");
  const queue = [{ at: tiles.indexOf("S"), steps: 0 }];
  for (let i = 0; ; i++) {
    const { at, steps } = queue[i];
    if (tiles[at] === "E") return steps;
    const walks = [at - cols, at + cols];
    if (at % cols > 0) walks.push(at - 1);
    if (at % cols < cols - 1) walks.push(at + 1);
    for (const next of walks.concat(pools[tiles[at]] ?? [])) {
      if (next < 0 || next >= tiles.length || closed[next]) continue;
      closed[next] = 1;
      queue.push({ at: next, steps: steps + 1 });
    }
    pools[tiles[at]] = [];
  }
}
