package report

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

func TestMutantDiffKeepsSignsApartFromItsMarks(t *testing.T) {
	for _, test := range []struct{ was, now, want string }{
		{"if x <= 9:", "if x < 9:", "if x [-<=-]{+<+} 9:"},
		{"last = n - 1 # x", "last = n + 1 # x", "last = [-n - 1-]{+n + 1+} # x"},
		{"f(r+1)", "f(r-1)", "f([-r+1-]{+r-1+})"},
		{"return 0", "return -1", "[-return 0-]{+return -1+}"},
		{"i++", "i--", "[-i++-]{+i--+}"},
		{"if not x:", "if x:", "if [-not -]x:"},
	} {
		var got strings.Builder
		page{w: &got}.diff(judge.Mutant{File: "a", Line: 1, Was: test.was, Now: test.now}, 0)
		if want := "a:1  " + test.want + "\n"; got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}
