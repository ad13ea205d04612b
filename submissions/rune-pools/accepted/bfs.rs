// Breadth-first search over the map as one row of bytes.
use std::collections::VecDeque;

fn delve_route(grid: Vec<String>) -> i32 {
    let cols = grid[0].len();
    let tiles = grid.concat().into_bytes();
    let mut pools = vec![Vec::new(); 128];
    let mut steps = vec![-1; tiles.len()];
    let mut queue = VecDeque::new();
    for (at, &tile) in tiles.iter().enumerate() {
        if tile == b'S' {
            steps[at] = 0;
            queue.push_back(at);
        } else if tile.is_ascii_lowercase() {
            pools[tile as usize].push(at);
        }
    }
    while let Some(at) = queue.pop_front() {
        if tiles[at] == b'E' {
            return steps[at];
        }
        let walks = [
            at.checked_sub(cols),
            (at + cols < tiles.len()).then(|| at + cols),
            (at % cols > 0).then(|| at - 1),
            (at % cols + 1 < cols).then(|| at + 1),
        ];
        let dives = std::mem::take(&mut pools[tiles[at] as usize]);
        for next in walks.into_iter().flatten().chain(dives) {
            if tiles[next] != b'#' && steps[next] < 0 {
                steps[next] = steps[at] + 1;
                queue.push_back(next);
            }
        }
    }
    -1
}
