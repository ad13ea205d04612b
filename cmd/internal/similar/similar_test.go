package similar

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lex"
	"github.com/gavel/gavel/judge"
)

func submission(name, source string) Submission {
	return Submission{Name: name, Files: []judge.File{{Name: name, Data: []byte(source)}}}
}

func compare(t *testing.T, options Options, submissions ...Submission) *Result {
	t.Helper()
	result, err := Compare(t.Context(), submissions, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r *Result) of(a, b string) Pair {
	if i := slices.IndexFunc(r.Pairs, func(p Pair) bool { return p.A.Name == a && p.B.Name == b }); i >= 0 {
		return r.Pairs[i]
	}
	return Pair{}
}

// python draws a function of that many lines.
func python(seed, lines int) string {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	pick := func(options string) string { return options[rng.IntN(len(options)):][:1] }
	source := "def f(a, b, c):\n"
	for range lines - 1 {
		source += fmt.Sprintf("    %s = (%s %s %d) %s c[%d]\n", pick("ab"), pick("ab"), pick("+-*%&"), rng.IntN(1000), pick("+-*%&"), rng.IntN(1000))
	}
	return source + "    return a + b\n"
}

// class has n submissions, 0.py and on.
func class(n int, source func(i int) string) (submissions []Submission) {
	for i := range n {
		submissions = append(submissions, submission(fmt.Sprint(i, ".py"), source(i)))
	}
	return submissions
}

func TestATemplateDoesNotCount(t *testing.T) {
	template := python(-1, 40)
	for _, c := range []struct {
		n, with int
		given   bool
	}{{3, 3, true}, {6, 6, false}, {30, 30, false}, {30, 22, false}} {
		var options Options
		if c.given {
			options.Given = []Submission{submission("starter.py", template)}
		}
		// 1 has copied from 0.
		result := compare(t, options, class(c.n, func(i int) string {
			if i >= c.with {
				return python(i, 15)
			}
			return template + python(max(i, 1), 15)
		})...)
		copied := result.of("0.py", "1.py")
		if copied.Similarity != 1 || len(result.Pairs) > 1 && result.Pairs[1].Similarity > 0.2 || result.Groups != nil {
			t.Errorf("%+v: the copy has %v, and the next pair %v", c, copied.Similarity, result.Pairs[1].Similarity)
		}
		if c.given && !slices.Equal(copied.Matches, []Match{{Lines{0, 43, 57}, Lines{0, 43, 57}}}) {
			t.Errorf("matches: %v", copied.Matches)
		}
	}
}

func TestARingIsAGroup(t *testing.T) {
	for _, c := range []struct{ n, ring, own int }{{3, 3, 2}, {8, 4, 2}, {30, 12, 2}, {30, 25, 1}, {12, 12, 1}, {400, 40, 2}} {
		// With own = 2, each member has added a line.
		result := compare(t, Options{Top: 1}, class(c.n, func(i int) string {
			if i >= c.n-c.ring {
				return python(-1, 30) + python(i, c.own)
			}
			return python(i, 10)
		})...)
		if len(result.Groups) != 1 || len(result.Groups[0].Members) != c.ring || len(result.Pairs) != 1 || !result.Cut {
			t.Errorf("%+v: groups %v", c, result.Groups)
		}
	}
}

func TestARingOfNearlyAllIsPointedOut(t *testing.T) {
	all := class(20, func(i int) string { return python(-1, 40) + python(max(i, 1), 2) })
	result := compare(t, Options{}, all...)
	if len(result.Common) != 20 || result.Groups != nil || result.of("0.py", "1.py").Similarity != 1 {
		t.Errorf("%d with common code, groups %v", len(result.Common), result.Groups)
	}
	if result = compare(t, Options{KeepCommon: true}, all...); result.Common != nil || len(result.Groups) != 1 || len(result.Groups[0].Members) != 20 {
		t.Errorf("keeping common code: groups %v", result.Groups)
	}
}

func TestMatchesFollowCodeAcrossFiles(t *testing.T) {
	first, second := python(1, 10), python(2, 20)
	moved := Submission{Name: "b", Files: []judge.File{{Name: "x.py", Data: []byte(python(3, 29) + "f(1, 2, [3])\n" + second)}, {Name: "y.py", Data: []byte("# mine\n" + first)}}}
	got := compare(t, Options{}, submission("a.py", first+second), moved).of("a.py", "b").Matches
	if want := []Match{{Lines{0, 1, 11}, Lines{1, 2, 12}}, {Lines{0, 12, 32}, Lines{0, 32, 52}}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestWhoMakesAPair(t *testing.T) {
	all := class(4, func(int) string { return python(1, 10) })
	all[0].Owner, all[1].Owner, all[2].Earlier, all[3].Earlier = "ada", "ada", true, true
	all = append(all, submission("ruby.rb", python(1, 10)), submission("empty.py", "# later"), submission("huge.py", strings.Repeat("a", lex.MaxSource+1)))
	result := compare(t, Options{}, all...)
	got := each.Map(result.Pairs, func(p Pair) string { return p.A.Name + p.B.Name })
	if !slices.Equal(got, []string{"0.py2.py", "0.py3.py", "1.py2.py", "1.py3.py"}) || result.Compared != 5 || len(result.Notes) != 2 {
		t.Errorf("pairs %v of %d, notes %q", got, result.Compared, result.Notes)
	}
}

func TestALineOrTwoIsNoMatchInFull(t *testing.T) {
	if got := compare(t, Options{}, class(2, func(int) string { return "print(input())" })...).of("0.py", "1.py"); got.Similarity >= GroupFrom {
		t.Errorf("got %v", got.Similarity)
	}
}

func TestWordingAddsToAPairAndRewordingHidesNothing(t *testing.T) {
	say := func(text string) string { return fmt.Sprintf("print(%q)\nprint(%q)\n", text+" once", text+" twice") }
	similarity := func(a, b string) float64 {
		return compare(t, Options{}, submission("a.py", a), submission("b.py", b)).of("a.py", "b.py").Similarity
	}
	reworded := similarity(python(1, 5)+say("Enter a number"), python(1, 5)+say("Your value"))
	same := similarity(python(1, 5)+say("Enter a number"), python(2, 5)+say("Enter a number"))
	apart := similarity(python(1, 5)+say("Enter a number"), python(2, 5)+say("Your value"))
	if reworded != 1 || same <= apart || same > apart+0.25 {
		t.Errorf("a reworded copy has %v; other code has %v with the same words, and %v without", reworded, same, apart)
	}
}
