// Go refuses a variable that is never read.
package warren

type tile struct{ r, c int }

func delveRoute(grid []string) int {
	rows, cols := len(grid), len(grid[0])
	steps := make([]int, rows*cols) // one more than the distance; 0 is unseen
	var pools [128][]tile
	var queue []tile
	var hoard tile
	visit := func(t tile, n int) {
		if t.r < 0 || t.r >= rows || t.c < 0 || t.c >= cols {
			return
		}
		if steps[t.r*cols+t.c] == 0 && grid[t.r][t.c] != '#' {
			steps[t.r*cols+t.c] = n
			queue = append(queue, t)
		}
	}
	for r, row := range grid {
		for c, char := range row {
			if char == 'S' {
				visit(tile{r, c}, 1)
			} else if char >= 'a' && char <= 'z' {
				pools[char] = append(pools[char], tile{r, c})
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		t := queue[i]
		char, n := grid[t.r][t.c], steps[t.r*cols+t.c]
		if char == 'E' {
			return n - 1
		}
		for _, d := range []tile{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			visit(tile{t.r + d.r, t.c + d.c}, n+1)
		}
		for _, pool := range pools[char] {
			visit(pool, n+1)
		}
		pools[char] = nil
	}
	return -1
}
