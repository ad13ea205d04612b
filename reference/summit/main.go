// Summit is the reference solver of cases/summit.
package main

import (
	"fmt"
	"log"
	"sort"
)

func main() {
	// The summit is the first post that is higher than the next, or else the last.
	before := sort.Search(read()-1, func(i int) bool { return height(i+1) > height(i+2) })
	fmt.Println("!", before+1)
}

func height(post int) int {
	fmt.Println("?", post)
	return read()
}

func read() int {
	var n int
	if _, err := fmt.Scan(&n); err != nil {
		log.Fatalf("reading from the judge: %v", err)
	}
	return n
}
