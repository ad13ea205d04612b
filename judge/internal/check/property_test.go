package check

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/spec"
)

var (
	naiveToken  = regexp.MustCompile(`[^ \t\n\v\f\r]+`)
	naivePiece  = regexp.MustCompile(`[^ \t\n\v\f\r]+|[ \t\n\v\f\r]`)
	naiveNumber = regexp.MustCompile(`^[+-]?(\d*\.\d+|\d+\.?)([eE][+-]?\d+)?$`)
)

// naive says whether an output is right, by splitting both texts in memory.
func naive(c spec.Check, got, want string) bool {
	sameToken := func(g, w string) bool {
		if c.Numeric && naiveNumber.MatchString(w) && naiveNumber.MatchString(g) {
			x, _ := new(big.Rat).SetString(g)
			y, _ := new(big.Rat).SetString(w)
			tolerance, _ := new(big.Rat).SetString(fmt.Sprint(c.Absolute))
			x.Abs(x.Sub(x, y))
			return x.Cmp(tolerance) <= 0 || x.Cmp(y.Mul(y.Abs(y), tolerance)) <= 0
		}
		return g == w || c.IgnoreCase && strings.EqualFold(g, w)
	}
	same := func(split *regexp.Regexp, g, w string) bool {
		return slices.EqualFunc(split.FindAllString(g, -1), split.FindAllString(w, -1), sameToken)
	}
	sameLine := func(g, w string) bool { return same(naivePiece, g, w) }
	split := func(text string) (lines []string) {
		for line := range strings.Lines(strings.TrimRight(text, " \t\n\v\f\r")) {
			if line = strings.TrimRight(line, " \t\n\v\f\r"); line != "" || c.Kind == spec.Lines {
				lines = append(lines, line)
			}
		}
		return lines
	}
	switch c.Kind {
	case spec.Tokens:
		return same(naiveToken, got, want)
	case spec.Exact:
		return sameLine(got, want)
	case spec.Lines:
		return slices.EqualFunc(split(got), split(want), sameLine)
	}
	return someOrder(split(got), split(want), sameLine)
}

func someOrder[T any](got, want []T, same func(g, w T) bool) bool {
	if len(got) != len(want) || len(want) == 0 {
		return len(got) == len(want)
	}
	for i, g := range got {
		if same(g, want[0]) && someOrder(slices.Concat(got[:i], got[i+1:]), want[1:], same) {
			return true
		}
	}
	return false
}

func everyCheck() (all []spec.Check) {
	for _, c := range []spec.Check{tokens, lines, exact, unordered} {
		all = append(all, c, anyCase(c), within(c, 0.1), anyCase(within(c, 0.1)))
	}
	return all
}

func checkShape(t *testing.T, m Mismatch) {
	t.Helper()
	if !utf8.ValidString(m.Message+m.Expected+m.Got) || strings.Contains(m.Message, "\n") || len(m.Expected) >= 1024 || len(m.Got) >= 1024 {
		t.Fatalf("unfit to show: %q", m)
	}
}

func TestAgreesWithNaiveCheck(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	families := [][]string{
		{"1", "1.0", "1.1", "0.9", "1.2", "+1.", "12"}, {"a", "A", "ab"}, {"é", "É"}, {"k", "\u212a"}, {"nan", "NaN", "."},
		{" ", "  ", "\t", ""}, {" ", " ", "\n"}, {"\n", "\r\n", " \n", "\n\n", ""}, {"\n"},
	}
	right := 0
	const rounds = 1000
	for round := range rounds {
		var got, want string
		for range random.IntN(10) {
			family := families[random.IntN(len(families))]
			piece := family[random.IntN(len(family))]
			if want += piece; random.IntN(3) == 0 {
				piece = family[random.IntN(len(family))]
			}
			got += piece
		}
		if round%3 == 0 {
			rows := strings.Split(got, "\n")
			slices.Reverse(rows)
			got = strings.Join(rows, "\n")
		}
		// A long first line puts the end of the buffer within the texts.
		padding := ""
		if round%25 == 0 {
			padding = strings.Repeat("x", bufferSize-1-random.IntN(8)) + "\n"
		}
		for _, c := range everyCheck() {
			m := mismatch(t, c, padding+got, padding+want)
			checkShape(t, m)
			if (m.Message == "") != naive(c, got, want) {
				t.Fatalf("%+v of %q against %q after %d bytes: %q", c, got, want, len(padding), m)
			}
			if m.Message == "" {
				right++
			}
		}
	}
	if total := rounds * len(everyCheck()); right < total/4 || right > total*3/4 {
		t.Errorf("%d of %d outputs were right, so one side is hardly tested", right, total)
	}
}

func TestPairingFindsAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	tolerance := tolerance{set: true, absolute: 1.5}
	for range 2000 {
		var sides [2][]item
		n := 1 + random.IntN(6)
		for side := range sides {
			for i := range n {
				sides[side] = append(sides[side], item{at: int64(i), numbers: []float64{float64(random.IntN(4)), float64(random.IntN(4))}})
			}
		}
		want := someOrder(sides[0], sides[1], func(g, w item) bool { return slices.EqualFunc(g.numbers, w.numbers, tolerance.allows) })
		if _, missing := tolerance.pair(sides[0], sides[1]); (missing == none) != want {
			t.Fatalf("%v: paired is %v", sides, !want)
		}
	}
}

func FuzzOutput(f *testing.F) {
	f.Add("1.05 a\r\nÉ", "1 A\né\n")
	f.Add(strings.Repeat("\xff \t", 200), strings.Repeat("\xff  ", 200))
	longNumber := regexp.MustCompile(`[\d.]{15}|[eE][+-]?\d{3}`)
	f.Fuzz(func(t *testing.T, got, want string) {
		// Outside these the naive check is slow, or more precise than a float64.
		comparable := utf8.ValidString(got) && utf8.ValidString(want) && strings.Count(want, "\n") < 7 && !longNumber.MatchString(got+" "+want)
		for _, c := range everyCheck() {
			m := mismatch(t, c, got, want)
			checkShape(t, m)
			if comparable && (m.Message == "") != naive(c, got, want) {
				t.Fatalf("%+v: %q", c, m)
			}
		}
	})
}
