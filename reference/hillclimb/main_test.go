package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gavel/gavel/reference/internal/brute"
)

func TestSample(t *testing.T) {
	const sample = "Sabqponm\nabcryxxl\naccszExk\nacctuvwj\nabdefghi\n"
	if fromStart, fromLowest, err := solve(strings.NewReader(sample)); fromStart != 31 || fromLowest != 29 || err != nil {
		t.Errorf("got %d, %d, %v, want 31 and 29", fromStart, fromLowest, err)
	}
}

func canStep(from, to brute.Square) bool {
	level := func(s brute.Square) byte {
		if i := strings.IndexByte("SE", s.Char); i >= 0 {
			return "az"[i]
		}
		return s.Char
	}
	return from.Touches(to) && level(to) <= level(from)+1
}

func TestAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	solvable, stuck := 0, 0
	for range 150 {
		// A noisy slope between two flats: uniform letters never hold a way up.
		rows := brute.Grid(r, 1+r.IntN(3), 50, "SE", func(row, column int) byte {
			if r.IntN(25) == 0 {
				return 'a' + byte(r.IntN(26))
			}
			return 'a' + byte(min(25, max(0, column+row-6)))
		})
		want1 := brute.Steps(rows, func(s brute.Square) bool { return s.Char == 'S' }, canStep)
		want2 := brute.Steps(rows, func(s brute.Square) bool { return s.Char == 'S' || s.Char == 'a' }, canStep)
		got1, got2, err := solve(strings.NewReader(strings.Join(rows, "\n")))
		if got1 != want1 || got2 != want2 || err != nil {
			t.Fatalf("%q: got %d, %d, %v, want %d and %d", rows, got1, got2, err, want1, want2)
		}
		if want1 > 0 {
			solvable++
		} else {
			stuck++
		}
	}
	if min(solvable, stuck) < 5 {
		t.Errorf("%d maps have a way from S and %d have none: too few of one kind", solvable, stuck)
	}
}

func TestSaysWhatIsWrong(t *testing.T) {
	if _, _, err := solve(strings.NewReader("abc\nEzy\n")); err == nil || err.Error() != "the grid has no S" {
		t.Errorf("got %v", err)
	}
}
