package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gavel/gavel/reference/internal/brute"
)

func TestSample(t *testing.T) {
	const sample = "89010123\n78121874\n87430965\n96549874\n45678903\n32019012\n01329801\n10456732\n"
	if peaks, trails, err := solve(strings.NewReader(sample)); peaks != 36 || trails != 81 || err != nil {
		t.Errorf("got %d, %d, %v, want 36 and 81", peaks, trails, err)
	}
}

// allTrails returns the first and last square of every trail.
func allTrails(rows []string) (ends [][2]brute.Square) {
	squares := brute.Squares(rows)
	for _, s := range squares {
		if s.Char == '0' {
			ends = append(ends, [2]brute.Square{s, s})
		}
	}
	for height := byte('1'); height <= '9'; height++ {
		var longer [][2]brute.Square
		for _, trail := range ends {
			for _, s := range squares {
				if s.Char == height && s.Touches(trail[1]) {
					longer = append(longer, [2]brute.Square{trail[0], s})
				}
			}
		}
		ends = longer
	}
	return ends
}

func TestAgreesWithBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	forked := 0
	for range 300 {
		// Cones round a random square, with noise: uniform digits seldom hold a trail.
		y, x := r.IntN(10), r.IntN(10)
		rows := brute.Grid(r, 1+r.IntN(11), 1+r.IntN(11), "", func(row, column int) byte {
			if r.IntN(8) == 0 {
				return '0' + byte(r.IntN(10))
			}
			return '0' + byte((max(row-y, y-row)+max(column-x, x-column))%10)
		})
		ends := allTrails(rows)
		pairs := map[[2]brute.Square]bool{}
		for _, pair := range ends {
			pairs[pair] = true
		}
		peaks, trails, err := solve(strings.NewReader(strings.Join(rows, "\n")))
		if peaks != len(pairs) || trails != len(ends) || err != nil {
			t.Fatalf("%q: got %d, %d, %v, want %d and %d", rows, peaks, trails, err, len(pairs), len(ends))
		}
		if trails > peaks {
			forked++
		}
	}
	if forked < 30 {
		t.Errorf("only %d maps tell the parts apart", forked)
	}
}

func TestSaysWhatIsWrong(t *testing.T) {
	if _, _, err := solve(strings.NewReader("012\n34\n")); err == nil || !strings.Contains(err.Error(), "ragged: row 2") {
		t.Errorf("got %v", err)
	}
}
