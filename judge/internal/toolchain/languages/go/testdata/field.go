//go:build ignore

package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

func deep(n int) int {
	if n == 0 {
		return 0
	}
	return deep(n-1) + 1
}

func filled(size int) []byte {
	block := make([]byte, size)
	for i := 0; i < size; i += 4096 {
		block[i] = 1
	}
	return block
}

var kept [][]byte

func main() {
	var what, word string
	var x float64
	fmt.Scan(&what, &word, &x)
	switch what {
	case "accents":
		what = fmt.Sprintf("%s %d %.1f", word, len([]rune(word)), 2*x)
	case "file":
		data, _ := os.ReadFile("input.txt")
		what = strings.Fields(string(data))[0]
	case "deep":
		deep(200000)
	case "garbage":
		for i := 0; i < 300; i++ {
			kept = [][]byte{filled(1 << 20)}
		}
	case "fits":
		filled(72 << 20)
	case "creep":
		for i := 0; i < 140; i++ {
			kept = append(kept, filled(1<<20))
		}
	case "huge":
		filled(1 << 40)
	case "throw":
		panic("boom")
	case "flood":
		for {
			fmt.Println(strings.Repeat(" ", 999))
		}
	case "bulk":
		fmt.Print(strings.Repeat(" ", 2000000))
		fmt.Fprint(os.Stderr, strings.Repeat(" ", 9000000))
	case "idle":
		time.Sleep(time.Hour)
	case "exit":
		defer os.Exit(1)
	}
	fmt.Println(what)
}
