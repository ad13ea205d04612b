//go:build ignore

// Validate checks that the heights on stdin rise strictly and then fall strictly.
// The parameters in problem.toml see to their number and range.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	in := bufio.NewReader(os.Stdin)
	var n, previous int
	if _, err := fmt.Fscan(in, &n); err != nil {
		log.Fatal(err)
	}
	falling := false
	for post := 1; post <= n; post++ {
		var height int
		switch _, err := fmt.Fscan(in, &height); {
		case err != nil:
			log.Fatalf("post %d: %v", post, err)
		case height == previous:
			log.Fatalf("post %d is level with the one before it", post)
		case falling && height > previous:
			log.Fatalf("the ridge rises again at post %d", post)
		}
		falling, previous = height < previous, height
	}
}
