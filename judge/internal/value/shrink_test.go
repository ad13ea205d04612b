package value

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"testing"
)

// findSmallest draws until fails says so, then shrinks. It returns the input as text.
func findSmallest(t *testing.T, p Inputs, seed int64, fails func(values) bool) string {
	t.Helper()
	for run := range 400 {
		args, err := p.DrawStress(NewStressRun(seed, run, math.MaxInt64), nil)
		if err != nil {
			t.Fatal(err)
		}
		if fails(args) {
			return string(p.Format(p.Shrink(args, seed, searchWith(t, p, fails))))
		}
	}
	t.Fatalf("seed %d found nothing", seed)
	return ""
}

func searchWith(t *testing.T, p Inputs, fails func(values) bool) Search {
	tried := 0
	return func(inputs iter.Seq[values]) int {
		i := 0
		for args := range inputs {
			if tried++; tried > 20_000 {
				t.Fatal("shrinking does not end")
			}
			if requireSound(t, p, args, nil); fails(args) {
				return i
			}
			i++
		}
		return -1
	}
}

func integers(v any) (all []int64) {
	for _, item := range v.(values) {
		all = append(all, item.(int64))
	}
	return all
}

func TestShrinkReachesTheSmallest(t *testing.T) {
	for name, test := range map[string]struct {
		p     *Schema
		fails func(values) bool
		want  []string
	}{
		"threshold": {shapes["list"], func(a values) bool { return slices.Max(integers(a[2])) >= 4321 }, []string{"1 1\n4321\n"}},
		"length":    {shapes["list"], func(a values) bool { return a[0].(int64) >= 300 }, []string{"300 1\n" + strings.Repeat("0 ", 299) + "0\n"}},
		"repeat": {shapes["list"], func(a values) bool {
			list := integers(a[2])
			return len(list) > 1 && list[0] == list[len(list)-1] && list[0] < 0
		}, []string{"2 1\n-1 -1\n"}},
		"index":       {shapes["list"], func(a values) bool { return integers(a[2])[a[1].(int64)-1] > 9 }, []string{"1 1\n10\n"}},
		"permutation": {shapes["permutation"], func(a values) bool { return !slices.IsSorted(integers(a[1])) }, []string{"2\n2 1\n"}},
		"loop": {shapes["graph"], func(a values) bool {
			return slices.ContainsFunc(a[2].(values), func(edge any) bool { return integers(edge)[0] == integers(edge)[1] })
		}, []string{"1 1\n1 1\n"}},
		"square": {shapes["square"], func(a values) bool { return strings.Contains(fmt.Sprint(a[1]), "9") },
			[]string{"2\n*9\n00\n", "2\n9*\n00\n", "2\n*0\n90\n", "2\n*0\n09\n", "2\n0*\n90\n", "2\n0*\n09\n", "2\n90\n*0\n", "2\n09\n*0\n", "2\n90\n0*\n", "2\n09\n0*\n", "2\n00\n*9\n", "2\n00\n9*\n"}},
		"letter": {stdio("", declared{Name: "s", Type: "string", Len: span(0, 999)}), func(a values) bool { return strings.Contains(a[0].(string), "zz") }, []string{"zz\n"}},
		"needle": {stdio("", declared{Name: "a", Type: "list<int>", Range: span(0, 1_000_000_000)}, declared{Name: "x", Type: "int", Range: span(0, 1_000_000_000)}), func(a values) bool {
			return a[1].(int64) > 500 && slices.Contains(integers(a[0]), a[1].(int64))
		}, []string{"501\n501\n"}},
		"twins": {stdio("", declared{Name: "s", Type: "string"}, declared{Name: "t", Type: "string"}), func(a values) bool {
			return a[0] == a[1] && strings.Contains(a[0].(string), "zz")
		}, []string{"zz\nzz\n"}},
		"least": {stdio("", declared{Name: "x", Type: "long", Range: span(math.MinInt64, math.MaxInt64)}), func(a values) bool { return a[0].(int64) < -1<<53 }, []string{"-9007199254740993\n"}},
	} {
		for seed := range int64(3) {
			got := findSmallest(t, test.p, seed, test.fails)
			if !slices.Contains(test.want, got) {
				t.Errorf("%s, seed %d: got %.100q", name, seed, got)
			}
		}
	}
}

// A slow program takes all its time on each input that fails, so few of those should be tried.
func TestLargeInputsShrinkWithFewFailures(t *testing.T) {
	p := stdio("", declared{Name: "s", Type: "string", Len: span(1, 1_000_000)})
	large, failures := must(p.Draw(Draw{Version: 1, Max: true})), 0
	small := p.Shrink(large, 1, searchWith(t, p, func(a values) bool {
		failures += ifElse(countLeaves(a) >= 6000, 1, 0)
		return countLeaves(a) >= 6000 && failures <= 6
	}))
	if size := countLeaves(small); size > 6200 {
		t.Errorf("six failures leave %d letters", size)
	}
}

func TestGridsWithDeclaredSidesAreLaidOutAnew(t *testing.T) {
	p := stdin(nil, "r c\ng", integer("r", 1, 9), integer("c", 1, 9), declared{Name: "g", Type: "grid", Rows: exactly("r"), Cols: exactly("c"), Alphabet: ".#"})
	// Every row and column has a wall, so no cut keeps them all.
	diagonal := must(p.Parse([]byte("5 5\n#....\n.#...\n..#..\n...#.\n....#\n")))
	small := p.Shrink(diagonal, 1, searchWith(t, p, func(a values) bool { return strings.Count(fmt.Sprint(a[2]), "#") >= 5 }))
	if countLeaves(small[2]) != 5 {
		t.Errorf("got %q", p.Format(small))
	}
}

func TestStressRunsReachMiddlingNumbers(t *testing.T) {
	p := stdio("", declared{Name: "a", Type: "list<long>", Range: span(1, math.MaxInt64)})
	findSmallest(t, p, 1, func(a values) bool {
		return slices.ContainsFunc(integers(a[0]), func(n int64) bool { return 1<<30+1 < n && n < 1<<31-1 })
	})
}

func TestStressRunsRelateParameters(t *testing.T) {
	word := declared{Name: "s", Type: "string", Len: span(12, 20)}
	other := word
	other.Name = "t"
	for seed := range int64(3) {
		findSmallest(t, stdio("", word, other), seed, func(a values) bool {
			s, backwards := []rune(a[0].(string)), []rune(a[1].(string))
			slices.Reverse(backwards)
			return a[0] != a[1] && slices.Equal(s, backwards)
		})
	}
}

func TestEveryShapeShrinksValidlyAndEnds(t *testing.T) {
	for name, p := range shapes {
		t.Run(name, func(t *testing.T) {
			args, err := p.Draw(Draw{Version: DrawVersion, Index: 1})
			requireSound(t, p, args, err)
			// A failure that comes and goes with no reason leads through every kind of step.
			d := newRNG(1)
			small := p.Shrink(args, 1, searchWith(t, p, func(values) bool { return d.oneIn(8) }))
			if requireSound(t, p, small, nil); countLeaves(small) > countLeaves(args) {
				t.Errorf("%s grew to %s", EncodeJSON(args), EncodeJSON(small))
			}
		})
	}
}
