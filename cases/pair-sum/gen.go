//go:build ignore

// Gen prints a case of pair-sum where only the last two coins make the price: gen N.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
)

func main() {
	n, err := strconv.Atoi(os.Args[len(os.Args)-1])
	if err != nil || n < 2 {
		log.Fatal("usage: gen N, with N at least 2")
	}
	// The price is 2 more than a multiple of 4. All coins are multiples of 4 but the
	// last two, which are 1 more than one.
	const price = 999_999_998
	pcg := rand.NewPCG(2026, 1008) // its own output is the same in every Go release
	text := fmt.Appendln(nil, n, price)
	for range n - 2 {
		text = fmt.Appendf(text, "%d ", 4+pcg.Uint64()%(price/4)*4)
	}
	fmt.Printf("%s%d %d\n", text, 400_000_001, price-400_000_001)
}
