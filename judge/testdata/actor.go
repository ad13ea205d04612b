//go:build ignore

// The actor sums a list. With arguments it is that problem's generator or validator.
package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// faulty makes it drop signs, crash on more than 20 numbers, and hang on 1000.
const faulty = true

func main() {
	if len(os.Args) == 4 {
		size, _ := strconv.Atoi(os.Args[3])
		fmt.Printf("%d\n%s\n", size, strings.Repeat("1 ", size))
		return
	}
	var n, sum int
	fmt.Scan(&n)
	if validating := len(os.Args) == 2; validating && n < 2 {
		os.Exit(1)
	}
	for range n {
		var x int
		fmt.Scan(&x)
		for faulty && x == 1000 {
		}
		if faulty && x < 0 {
			x = -x
		}
		sum += x
	}
	if faulty && n > 20 {
		panic("too long")
	}
	fmt.Println(sum)
}
