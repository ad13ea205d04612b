//go:build ignore

package main

import (
	"fmt"
	"log"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Println("usage: sum FILE")
		os.Exit(2)
	}
	in, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var sum, number int64
	for _, err := fmt.Fscan(in, &number); err == nil; _, err = fmt.Fscan(in, &number) {
		sum += number
	}
	if err := os.WriteFile("sum.txt", fmt.Appendln(nil, sum), 0o644); err != nil {
		log.Fatal(err)
	}
}
