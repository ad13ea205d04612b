//go:build ignore

// Check judges an output for pair-sum, by the testlib protocol:
//
//	check INPUT OUTPUT ANSWER
//
// The exit status is the verdict, and stderr says why.
package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

const (
	wrongAnswer  = 1
	judgeFailure = 3
)

func main() {
	input, output, answer := words(os.Args[1]), words(os.Args[2]), words(os.Args[3])
	// The answer is read like any output, so that a wrong reference is noticed.
	exists, err := pays(input, answer)
	if err != nil {
		quit(judgeFailure, "the stored answer is wrong:", err)
	}
	switch found, err := pays(input, output); {
	case err != nil:
		quit(wrongAnswer, err)
	case exists && !found:
		quit(wrongAnswer, "printed none, but coins", answer[0], "and", answer[1], "make the price")
	case found && !exists:
		quit(judgeFailure, "the output has a pair where the stored answer has none")
	}
}

// pays says whether the reply is a right pair or "none". Anything else is an error.
func pays(input, reply []string) (bool, error) {
	if len(reply) == 1 && reply[0] == "none" {
		return false, nil
	}
	if len(reply) != 2 {
		return false, fmt.Errorf("expected two positions or none, got %d words", len(reply))
	}
	price, coins := number(input[1]), input[2:]
	var positions [2]int
	for i, word := range reply {
		position, err := strconv.Atoi(word)
		if err != nil || position < 1 || position > len(coins) {
			return false, fmt.Errorf("%.20q is not a position from 1 to %d", word, len(coins))
		}
		positions[i] = position
	}
	if positions[0] == positions[1] {
		return false, fmt.Errorf("coin %d is spent twice", positions[0])
	}
	if sum := number(coins[positions[0]-1]) + number(coins[positions[1]-1]); sum != price {
		return false, fmt.Errorf("coins %d and %d make %d, not %d", positions[0], positions[1], sum, price)
	}
	return true, nil
}

func words(path string) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		quit(judgeFailure, err)
	}
	return strings.Fields(string(text))
}

func number(word string) int {
	n, err := strconv.Atoi(word)
	if err != nil {
		quit(judgeFailure, "the input is malformed:", err)
	}
	return n
}

func quit(status int, reason ...any) {
	fmt.Fprintln(os.Stderr, reason...)
	os.Exit(status)
}
