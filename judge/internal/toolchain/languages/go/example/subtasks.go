//go:build ignore

package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n int
	fmt.Fscan(in, &n)
	seen, pairs := map[int]int{}, 0
	for range n {
		var value int
		fmt.Fscan(in, &value)
		pairs += seen[value]
		seen[value]++
	}
	fmt.Println(pairs)
}
