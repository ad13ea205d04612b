//go:build ignore

// Gen prints a ridge of SIZE posts with its summit at a random one: gen SEED SIZE.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strings"
)

func main() {
	var seed, size int64
	if _, err := fmt.Sscan(strings.Join(os.Args[1:], " "), &seed, &size); err != nil {
		log.Fatal("usage: gen SEED SIZE")
	}
	n := int(min(max(size, 1), 10_000))
	pcg := rand.NewPCG(uint64(seed), 1015) // its own output is the same in every Go release
	below := func(n int) int { return int(pcg.Uint64() % uint64(n)) }

	// No post is more than 99 below its neighbour, so every height stays above 0.
	heights, summit := make([]any, n), below(n)
	for _, direction := range []int{-1, 1} {
		height := 1_000_000
		for post := summit; 0 <= post && post < n; post += direction {
			heights[post] = height
			height -= 1 + below(99)
		}
	}
	fmt.Println(n)
	fmt.Println(heights...)
}
