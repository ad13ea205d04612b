// Pairsum is the reference solver of cases/pair-sum.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n, price int
	if _, err := fmt.Fscan(in, &n, &price); err != nil {
		log.Fatalf("reading n and the price: %v", err)
	}
	positions := map[int]int{}
	for position := 1; position <= n; position++ {
		var coin int
		if _, err := fmt.Fscan(in, &coin); err != nil {
			log.Fatalf("reading coin %d: %v", position, err)
		}
		if other, ok := positions[price-coin]; ok {
			fmt.Println(other, position)
			return
		}
		positions[coin] = position
	}
	fmt.Println("none")
}
