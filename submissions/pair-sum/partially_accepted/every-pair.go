// Tries every pair, which is quick enough for the small group alone.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n, price int
	fmt.Fscan(in, &n, &price)
	coins := make([]int, n)
	for i := range coins {
		fmt.Fscan(in, &coins[i])
	}
	for i, a := range coins {
		for j, b := range coins[:i] {
			if a+b == price {
				fmt.Println(j+1, i+1)
				return
			}
		}
	}
	fmt.Println("none")
}
