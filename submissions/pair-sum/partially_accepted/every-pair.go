// Tries every pair, which is quick enough for the small group alone.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

func main() {
	words := bufio.NewScanner(os.Stdin)
	words.Split(bufio.ScanWords)
	next := func() int {
		words.Scan()
		n, _ := strconv.Atoi(words.Text())
		return n
	}
	n, price := next(), next()
	coins := make([]int, n)
	for i := range coins {
		coins[i] = next()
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
