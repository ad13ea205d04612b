// Sorts, and closes in from both ends. It often finds another pair than the reference.
package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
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
	sorted := slices.Sorted(slices.Values(coins))
	for low, high := 0, n-1; low < high; {
		switch sum := sorted[low] + sorted[high]; {
		case sum < price:
			low++
		case sum > price:
			high--
		default:
			first := slices.Index(coins, sorted[high])
			coins[first] = 0
			fmt.Println(first+1, slices.Index(coins, sorted[low])+1)
			return
		}
	}
	fmt.Println("none")
}
