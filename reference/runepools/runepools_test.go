package runepools

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gavel/gavel/reference/internal/brute"
)

func TestSamples(t *testing.T) {
	for rows, want := range map[string]int{"Sa##aE": 3, "Sa#E": -1, "SaE ### ..a": 2, "S#..... a#.###. ##a#Ea.": 3} {
		if got := DelveRoute(strings.Fields(rows)); got != want {
			t.Errorf("DelveRoute(%s) = %d, want %d", rows, got, want)
		}
	}
}

func TestAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	answers := map[int]bool{}
	for range 1000 {
		const tiles = "#####......aesz"
		rows := brute.Grid(r, 1+r.IntN(6), 2+r.IntN(6), "SE", func(_, _ int) byte { return tiles[r.IntN(len(tiles))] })
		want := brute.Steps(rows,
			func(s brute.Square) bool { return s.Char == 'S' },
			func(from, to brute.Square) bool {
				return from.Touches(to) && to.Char != '#' || from.Char >= 'a' && from.Char == to.Char && from != to
			})
		if got := DelveRoute(rows); got != want {
			t.Fatalf("DelveRoute(%q) = %d, want %d", rows, got, want)
		}
		answers[want] = true
	}
	if !answers[-1] || len(answers) < 8 {
		t.Errorf("the grids are too alike: their answers are %v", answers)
	}
}

func TestSaysWhatIsWrong(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); got != "the grid has no S" {
			t.Errorf("panic: %s", got)
		}
	}()
	DelveRoute([]string{".E"})
}
