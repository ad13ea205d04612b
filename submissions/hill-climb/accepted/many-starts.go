// Part 2 is the search of part 1, started on every low square at once.
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// climb returns the fewest steps to end from any of the starts, or -1. The map keeps
// its newlines, which are the walls between the end of a row and the next.
func climb(hill []byte, starts []int, end int) int {
	stride := bytes.IndexByte(hill, '\n') + 1
	steps := make([]int, len(hill)) // one more than the distance; 0 is unseen
	for _, at := range starts {
		steps[at] = 1
	}
	for queue := starts; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, to := range []int{at - stride, at + stride, at - 1, at + 1} {
			if to >= 0 && to < len(hill) && hill[to] != '\n' && steps[to] == 0 && hill[to] <= hill[at]+1 {
				steps[to] = steps[at] + 1
				queue = append(queue, to)
			}
		}
	}
	return steps[end] - 1
}

func main() {
	hill, _ := io.ReadAll(os.Stdin)
	start, end := bytes.IndexByte(hill, 'S'), bytes.IndexByte(hill, 'E')
	hill[start], hill[end] = 'a', 'z'
	fmt.Println("Part 1:", climb(hill, []int{start}, end))

	var low []int
	for at, height := range hill {
		if height == 'a' {
			low = append(low, at)
		}
	}
	fmt.Println("Part 2:", climb(hill, low, end))
}
