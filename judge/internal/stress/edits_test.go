package stress

import (
	"iter"
	"strconv"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/problem"
)

func TestEditsShrinkWithTheirCounts(t *testing.T) {
	count := func(word string) int { n, _ := strconv.Atoi(word); return n }
	for _, test := range []struct {
		input, needle, want string
		valid               func(p page) bool
	}{
		{"6\n4 8 15 16 23 42\n", "23", "1\n23\n", func(p page) bool { return len(p) == 2 && count(p[0][0]) == len(p[1]) }},
		{"4 9\n1 2\n3 77\n5 6\n7 8\n", "77", "1 0\n0 77\n", func(p page) bool {
			return len(p) > 1 && count(p[0][0]) == len(p)-1 && len(p[0]) == 2 && len(p[len(p)-1]) == 2
		}},
		{"3 4\n....\n..#.\n....\n", "#", "1 1\n#\n", func(p page) bool {
			return len(p) > 1 && len(p[0]) == 2 && count(p[0][0]) == len(p)-1 && count(p[0][1]) == len(p[1][0])
		}},
	} {
		args, _ := edits{}.Parse([]byte(test.input))
		args = edits{}.Shrink(args, 1, func(inputs iter.Seq[[]problem.Value]) int {
			i := 0
			for args := range inputs {
				if test.valid(args[0].(page)) && strings.Contains(string(edits{}.Format(args)), test.needle) {
					return i
				}
				i++
			}
			return -1
		})
		if got := string(edits{}.Format(args)); got != test.want {
			t.Errorf("%q shrank to %q, want %q", test.input, got, test.want)
		}
	}
}
