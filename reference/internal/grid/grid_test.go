package grid

import (
	"fmt"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for input, want := range map[string]string{
		"Sa\nbE":         "SabE",
		"Sa\r\nbE\r\n\n": "SabE",
		"\n":             "the grid is empty",
		"Sab\nE\n":       "the grid is ragged: row 2 has length 1, and row 1 has length 3",
		"aE\n":           "the grid has no S",
		"SEE\n":          "the grid has E 2 times, and must have it once",
		"SE\naé\n":       "row 2, column 2: 'é' is not one of abSE",
	} {
		g, err := Read(strings.NewReader(input), Rules{Alphabet: "ab", Once: "SE"})
		got := g.Squares
		if err != nil {
			got = fmt.Sprint(err)
		}
		if got != want {
			t.Errorf("Read(%q) gives %q, want %q", input, got, want)
		}
	}
}
