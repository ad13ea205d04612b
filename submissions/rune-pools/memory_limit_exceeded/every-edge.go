// Too big: it builds the whole graph first, with an edge between every two pools of a rune.
package warren

import "strings"

func delveRoute(grid []string) int {
	tiles, cols := strings.Join(grid, ""), len(grid[0])
	pools := map[rune][]int{}
	for at, char := range tiles {
		if char >= 'a' {
			pools[char] = append(pools[char], at)
		}
	}
	edges := make([][]int, len(tiles))
	for at, char := range tiles {
		edges[at] = append(make([]int, 0, 4+len(pools[char])), pools[char]...)
		for _, next := range []int{at - cols, at + cols, at - min(1, at%cols), at + min(1, cols-1-at%cols)} {
			if next >= 0 && next < len(tiles) && tiles[next] != '#' {
				edges[at] = append(edges[at], next)
			}
		}
	}
	steps := make([]int, len(tiles)) // one more than the distance; 0 is unseen
	queue := []int{strings.Index(tiles, "S")}
	steps[queue[0]] = 1
	for ; len(queue) > 0; queue = queue[1:] {
		for _, next := range edges[queue[0]] {
			if steps[next] == 0 {
				steps[next] = steps[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return steps[strings.Index(tiles, "E")] - 1
}
