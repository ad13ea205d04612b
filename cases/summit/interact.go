//go:build ignore

// Interact plays the judge's side of summit, by the ICPC protocol:
//
//	interact INPUT ANSWER FEEDBACK_DIR/
//
// It reads the submission on stdin and answers on stdout. The exit status is the
// verdict, and any status but these two is a failure of the judge.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	accepted    = 42
	wrongAnswer = 43
)

const maxQuestions = 30

func main() {
	input, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var heights []int
	for _, word := range strings.Fields(string(input))[1:] {
		height, err := strconv.Atoi(word)
		if err != nil {
			log.Fatal(err)
		}
		heights = append(heights, height)
	}
	mistake := play(heights)
	if mistake == nil {
		os.Exit(accepted)
	}
	if err := os.WriteFile(os.Args[3]+"judgemessage.txt", fmt.Appendln(nil, mistake), 0o644); err != nil {
		log.Fatal(err)
	}
	os.Exit(wrongAnswer)
}

// play returns the submission's mistake, if it makes one.
func play(heights []int) error {
	summit := slices.Index(heights, slices.Max(heights)) + 1
	words := bufio.NewScanner(os.Stdin)
	words.Split(bufio.ScanWords)
	next := func() string {
		words.Scan()
		return words.Text()
	}
	fmt.Println(len(heights))
	for questions := 0; ; questions++ {
		kind := next()
		if kind == "" {
			return errors.New("the output ended without an answer")
		}
		if kind != "?" && kind != "!" {
			return fmt.Errorf("expected ? or !, got %.20q", kind)
		}
		word := next()
		switch post, err := strconv.Atoi(word); {
		case err != nil || post < 1 || post > len(heights):
			return fmt.Errorf("%.20q is not a post from 1 to %d", word, len(heights))
		case kind == "!" && post != summit:
			return fmt.Errorf("the summit is post %d, not %d", summit, post)
		case kind == "!":
			return nil
		case questions == maxQuestions:
			return fmt.Errorf("asked more than %d questions", maxQuestions)
		default:
			fmt.Println(heights[post-1])
		}
	}
}
