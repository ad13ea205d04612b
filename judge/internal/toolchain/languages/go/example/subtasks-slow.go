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
	a, pairs := make([]int, n), 0
	for i := range a {
		fmt.Fscan(in, &a[i])
		for _, earlier := range a[:i] {
			if earlier == a[i] {
				pairs++
			}
		}
	}
	fmt.Println(pairs)
}
