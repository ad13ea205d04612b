package value

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/problem"
)

func exactly(v any) *problem.Span { return span(v, v) }

func integer(name string, lo, hi any) declared {
	return declared{Name: name, Type: "long", Range: span(lo, hi)}
}

func withFields(p declared, all ...declared) declared {
	p.Fields = &all
	return p
}

// edges takes words such as "directed" after the shape.
func edges(length *problem.Span, shape string) declared {
	has := func(word string) bool { return strings.Contains(shape, word) }
	return declared{Name: "e", Type: "list<tuple<int,int>>", Len: length, Graph: &problem.Graph{
		Nodes: problem.Bound{Param: "n"}, First: ifElse[int64](has("from0"), 0, 1), Shape: strings.Fields(shape)[0],
		Directed: has("directed") || has("dag"), Loops: has("loops"), Parallel: has("parallel"),
	}}
}

func typed(p declared, t problem.Type) declared {
	p.Type = t
	return p
}

func stdin(repeat *problem.Repeat, layout string, params ...declared) Inputs {
	p := &problem.Problem{Params: params, Repeat: repeat}
	for line := range strings.Lines(layout) {
		p.Layout = append(p.Layout, strings.Fields(line))
	}
	return must(NarrowedStdin(p))
}

func graph(shape string) Inputs {
	return stdin(nil, "n m\ne", integer("n", 1, 60), integer("m", 0, 300), edges(exactly("m"), shape))
}

func tests(most int, of string, sum int64) *problem.Repeat {
	return &problem.Repeat{Count: *span(1, most), Sums: []problem.Sum{{Of: span(of, of).Lo, Max: sum}}}
}

var (
	treeEdges = edges(exactly("n - 1"), "tree")
	stretches = withFields(declared{Name: "q", Type: "list<tuple<int,int>>", Len: span(1, 40), Range: span(1, "n")}, declared{Name: "l"}, declared{Name: "r", Range: span("l + 1", "n")})
)

// structures has a problem for each way to declare more than the first release could.
var structures = map[string]Inputs{
	"tree":      stdin(nil, "", integer("n", 1, 200), treeEdges),
	"rooted":    stdin(nil, "", integer("n", 1, 200), edges(exactly("n - 1"), "tree directed from0")),
	"connected": graph("connected"), "strong": graph("connected directed loops"), "dag": graph("dag"), "multidag": graph("dag parallel"),
	"any": graph("any"), "arrows": graph("any directed"), "multi": graph("any loops parallel from0"),
	"dense":  stdin(nil, "n m\ne", integer("n", 1, 12), integer("m", 40, 100000), edges(exactly("m"), "any")),
	"sparse": stdin(nil, "n m\ne", integer("n", 1, 1000000000), integer("m", 0, 30), edges(exactly("m"), "dag")),
	"cyclic": stdin(nil, "", integer("n", 1, 50), edges(exactly("n"), "connected")),
	"roads": stdin(nil, "n m\ne", integer("n", 2, 40), integer("m", "n - 1", "min(n*(n-1)/2, 200)"),
		withFields(typed(edges(exactly("m"), "connected"), "list<tuple<int,int,long,char>>"), declared{Name: "u"}, declared{Range: span("u + 1", "n")}, declared{Range: span(1, 1000000000)}, declared{Alphabet: "RGB"})),
	"queries":     stdin(nil, "", integer("n", 1, 90), declared{Name: "a", Type: "list<int>", Len: exactly("n"), Range: span(0, 99)}, treeEdges, stretches),
	"permutation": stdin(nil, "", integer("n", 1, 99), declared{Name: "p", Type: "list<int>", Len: exactly("2*n"), Permutation: true}),
	"columns": stdin(nil, "n\nxs names ...\nlines ...", integer("n", 0, 30), declared{Name: "xs", Type: "list<int>", Len: exactly("n"), Range: span(1, 20), Distinct: true},
		declared{Name: "names", Type: "list<string>", Len: exactly("n")}, declared{Name: "lines", Type: "list<string>", Len: span(1, 5), ItemLen: span(1, 9), Alphabet: "a "}),
	"wide":   stdin(nil, "a b c", integer("a", 1, 1<<62), integer("b", "a + 1", 1<<62), integer("c", "b - a", "(b - a) * (b - a)")),
	"forest": stdin(tests(100, "n", 500), "", integer("n", 2, 200), treeEdges),
	"boards": stdin(tests(1000, "r*c", 400), "r c\ng", integer("r", 1, 100), integer("c", 1, 100), declared{Name: "g", Type: "grid", Rows: exactly("r"), Cols: exactly("c"), Once: "SE"}),
	"texts":  stdin(tests(50, "len(s)", 120), "", declared{Name: "s", Type: "string", Len: span(1, 100)}, integer("k", 2, "len(s)")),
	"words": stdin(nil, "op code\nline", declared{Name: "op", Type: "string", Pattern: "add|remove|é"}, declared{Name: "code", Type: "string", Len: span(1, 99), Pattern: `[A-C](\d\d)*`},
		declared{Name: "line", Type: "string", Len: span(1, 50), Alphabet: "a ", Pattern: `^\S(.*\S)?$`}),
	"zones": stdin(nil, "", declared{Name: "g", Type: "grid", Rows: span(1, 9), Cols: span(1, 9), Alphabet: ".#abc", Once: "S", Some: &[]string{"#", "ab"}}),
	"lists": function(integer("n", 1, 40), func() declared {
		p := typed(edges(nil, "connected from0"), "list<list<int>>")
		p.ItemLen, p.Range = exactly(3), span(100, 200)
		return p
	}()),
	"index": function(declared{Name: "a", Type: "list<int>", Len: span(0, 50), Range: span(0, 49), Permutation: true}, declared{Name: "b", Type: "list<float>", Len: exactly("len(a)")},
		integer("i", 0, "len(a) - 1"), withFields(declared{Name: "m", Type: "map<int,bigint>"}, declared{Range: span(0, "i")}, declared{Range: span(0, "10^(i + 20)")})),
}

func TestStructuresAreDrawnValidAndPinned(t *testing.T) {
	var got strings.Builder
	for _, name := range slices.Sorted(maps.Keys(structures)) {
		p, hash, examples := structures[name], sha256.New(), []values(nil)
		for index := range 40 {
			args, err := p.Draw(Draw{Version: 1, Seed: 7, Index: index % 20, Max: index >= 20})
			requireSound(t, p, args, Named(name, err))
			hash.Write(p.Format(args))
			examples = append(examples, args)
		}
		fmt.Fprintf(&got, "%s: %.100q %x\n", name, p.Format(examples[0]), hash.Sum(nil)[:12])
		for run := range 130 {
			args, err := p.DrawStress(NewStressRun(1, run, math.MaxInt64), examples[:10])
			requireSound(t, p, args, Named(name, err))
		}
		// A failure that comes and goes with no reason leads through every kind of step.
		d := newRNG(1)
		small := p.Shrink(examples[21], 1, searchWith(t, p, func(values) bool { return d.oneIn(4) }))
		if requireSound(t, p, small, nil); len(p.Format(small)) > len(p.Format(examples[21])) {
			t.Errorf("%s grew to %s", name, p.Format(small))
		}
	}
	const path = "testdata/draw1-extended.golden"
	want, err := os.ReadFile(path)
	if err != nil && *addGolden {
		want, err = []byte(got.String()), os.WriteFile(path, []byte(got.String()), 0o666)
	}
	if err != nil || got.String() != string(want) {
		t.Errorf("version 1 changed (%v):\n%s", err, &got)
	}
}

func TestStructuresAreChecked(t *testing.T) {
	for _, test := range [][3]string{
		{"tree", "1", ""},
		{"tree", "4|1 2|2 3|3 1", "line 4: e[2]: joins 3 and 1, which closes a cycle, but the edges must form a tree"},
		{"tree", "3|1 2|2 4", "line 3: e[1][1]: is 4, but must be from 1 to n = 3"},
		{"tree", "3|1 2", "e: expected 2 rows, but the input ends after 1"},
		{"tree", "2|2 2", "line 2: e[0]: joins 2 and 2, but the ends of an edge must differ"},
		{"rooted", "3|0 1|2 1", "line 3: e[1]: leads from 2 to 1, where e[0] leads too, but in a directed tree only one edge leads to a node"},
		{"rooted", "2|1 2", "line 2: e[0][1]: is 2, but must be from 0 to n - 1 = 1"},
		{"connected", "4 3|1 2|2 4|4 1", "line 2: e: no path joins 1 and 3, but the graph must be connected"},
		{"connected", "4 1|1 2", "line 2: e: has 1 edge, but it takes 3 to connect 4 nodes"},
		{"any", "4 2|1 2|2 1", "line 3: e[1]: joins 2 and 1, as does e[0], but no edge may repeat"},
		{"arrows", "4 2|1 2|2 1", ""},
		{"multi", "4 3|0 0|1 2|1 2", ""},
		{"dag", "4 4|1 2|1 3|2 4|3 4", ""},
		{"sparse", "999999999 3|5 999999999|999999999 70|70 5", "line 4: e[2]: leads from 70 to 5, which closes a cycle, but the graph may have none"},
		{"roads", "3 4|1 2 1 R|1 2 1 R|1 2 1 R|1 2 1 R", "line 1: m: is 4, but must be from n - 1 = 2 to min(n*(n-1)/2, 200) = 3"},
		{"roads", "3 2|1 2 1 R|3 2 1 G", "line 3: e[1][1]: is 2, but must be from u + 1 = 4 to n = 3"},
		{"roads", "3 2|1 2 0 R|2 3 1 G", "line 2: e[0][2]: is 0, but must be from 1 to 1000000000"},
		{"queries", "2|5 5|1 2|1 2|2 2", "line 5: q[1].r: is 2, but must be from l + 1 = 3 to n = 2"},
		{"permutation", "1|3 1", "line 2: p[0]: is 3, but p must be a permutation of 1 to 2"},
		{"permutation", "1|1 1", "line 2: p[1]: is 1, as is p[0], but no value may repeat"},
		{"columns", "2|1 x|2 y|a a||", ""},
		{"columns", "2|1 x|1 y|a", "line 3: xs[1]: is 1, as is xs[0], but no value may repeat"},
		{"columns", "2|1 x|2|a", "line 3: names[1]: expected a string, but the line ends"},
		{"columns", "1|1 x y|a", `line 2: names[0]: expected the line to end after it, found "y"`},
		{"forest", "101", "line 1: the number of tests: is 101, but must be from 1 to 100"},
		{"forest", "2|2|1 2|3|1 2|2 1", "line 6: test 2: e[1]: joins 2 and 1, which closes a cycle, but the edges must form a tree"},
		{"forest", "2|2|1 2", "test 2: n: expected a long, but the input ends"},
		{"forest", "1|2|1 2|2", `line 4: expected the input to end, found "2"`},
		{"texts", "3" + strings.Repeat("|"+strings.Repeat("a", 70)+"|2", 3), "line 4: test 2: the sum of len(s) over all tests is 210, but must be at most 120"},
		{"words", "é C12|a a", ""},
		{"words", "adder A|a", `line 1: op: is "adder", but must match the pattern 'add|remove|é'`},
		{"words", "add A|a ", `line 2: line: is "a ", but must match the pattern '^\S(.*\S)?$' (white space at the end: delete it)`},
		{"zones", "S#|b.", ""},
		{"zones", "S#|c.", `line 1: g: must hold at least one of the characters "ab"`},
		{"lists", `{"n": 2, "e": [[0, 1, 1]]}`, "e[0][2]: is 1, but must be from 100 to 200"},
		{"index", `{"a": [1, 0], "b": [0, 0], "i": 2, "m": {}}`, "i: is 2, but must be from 0 to len(a) - 1 = 1"},
	} {
		_, err := ParseAndCheck(structures[test[0]], []byte(strings.ReplaceAll(test[1], "|", "\n")+"\n"))
		if got := fmt.Sprint(err); got != test[2] && (err != nil || test[2] != "") {
			t.Errorf("%s %q: got %s", test[0], test[1], got)
		}
	}
}

// degrees returns how many nodes have each degree.
func degrees(edges Value) map[int]int {
	of, counts := map[int64]int{}, map[int]int{}
	for _, edge := range edges.(values) {
		u, v := ends(edge)
		of[u]++
		of[v]++
	}
	for _, degree := range of {
		counts[degree]++
	}
	return counts
}

func TestLargestCasesTakeTurnsAtShapes(t *testing.T) {
	draw := func(name string, index int) values {
		return must(structures[name].Draw(Draw{Version: 1, Seed: 3, Index: index, Max: true}))
	}
	for index, want := range map[int]map[int]int{0: {1: 2, 2: 198}, 1: {1: 199, 199: 1}, 3: {1: 100, 2: 2, 3: 98}} {
		if got := degrees(draw("tree", index)[1]); !maps.Equal(got, want) {
			t.Errorf("tree %d has degrees %v", index, got)
		}
	}
	equal, rising, falling := integers(draw("queries", 1)[1]), integers(draw("queries", 2)[1]), integers(draw("queries", 3)[1])
	if slices.Reverse(falling); slices.Min(equal) != 99 || !slices.IsSorted(rising) || !slices.IsSorted(falling) || rising[0] == rising[89] {
		t.Errorf("got %v, %v and %v", equal, rising, falling)
	}
	// The twelve nodes leave m no more than 66, and the first draw finds just that.
	if got := draw("dense", 0); got[0] != int64(12) || got[1] != int64(66) {
		t.Errorf("got %v", got[:2])
	}
	for index, want := range []int{2, 100} {
		if got := draw("forest", index); len(got) != want || each.Sum(got, func(test Value) int64 { return test.(values)[0].(int64) }) != ifElse[int64](want == 2, 400, 500) {
			t.Errorf("forest %d has %d tests: %.60s", index, len(got), EncodeJSON(got))
		}
	}
}

func TestStructuresShrink(t *testing.T) {
	hub := func(edges Value) bool { return slices.Max(append(slices.Collect(maps.Keys(degrees(edges))), 0)) >= 4 }
	for _, test := range []struct {
		name  string
		fails func(values) bool
		// want starts the smallest input.
		want string
	}{
		{"tree", func(a values) bool { return hub(a[1]) }, "5|"},
		{"rooted", func(a values) bool { return degrees(a[1])[2] >= 3 }, "5|"},
		{"connected", func(a values) bool { return a[1].(int64) > a[0].(int64) }, "4 5|"},
		{"dag", func(a values) bool { return hub(a[2]) }, "5 4|"},
		{"sparse", func(a values) bool { return degrees(a[2])[2] > 0 }, "3 2|"},
		{"cyclic", func(a values) bool { return degrees(a[1])[1] > 0 }, "4|"},
		{"roads", func(a values) bool {
			return slices.ContainsFunc(a[2].(values), func(e Value) bool { return e.(values)[2].(int64) > 1000 })
		}, "2 1|1 2 1001 R|"},
		{"queries", func(a values) bool {
			return slices.ContainsFunc(a[3].(values), func(q Value) bool { l, r := ends(q); return integers(a[1])[l-1] > integers(a[1])[r-1]+5 })
		}, "2|6 0|"},
		{"permutation", func(a values) bool { return !slices.IsSorted(integers(a[1])) }, "1|2 1|"},
		{"forest", func(a values) bool {
			return slices.ContainsFunc(a, func(test Value) bool { return hub(test.(values)[1]) })
		}, "1|5|"},
		{"forest", func(a values) bool { return len(a) > 1 && a[0].(values)[0].(int64) > a[len(a)-1].(values)[0].(int64) }, "2|3|"},
		{"words", func(a values) bool { return len(a[1].(string)) > 3 && a[0] == "add" }, "add A0000|a|"},
		{"lists", func(a values) bool { return hub(a[1]) }, `{"n":5,`},
		{"index", func(a values) bool { return integers(a[0])[a[2].(int64)] > a[2].(int64) }, `{"a":[1,0],`},
	} {
		p := structures[test.name]
		for seed := range int64(2) {
			got := []string{findSmallest(t, p, seed, test.fails)}
			for index := 0; index < 4 && seed == 0; index++ {
				if large := must(p.Draw(Draw{Version: 1, Index: index, Max: true})); test.fails(large) {
					got = append(got, string(p.Format(p.Shrink(large, seed, searchWith(t, p, test.fails)))))
				}
			}
			for _, input := range got {
				if input = strings.ReplaceAll(input, "\n", "|"); !strings.HasPrefix(input, test.want) {
					t.Errorf("%s, seed %d: got %.100s", test.name, seed, input)
				}
			}
		}
	}
}

func TestConflictsAreFound(t *testing.T) {
	list := func(length, values *problem.Span) declared {
		return declared{Name: "a", Type: "list<int>", Len: length, Range: values, Distinct: true}
	}
	wide := integer("n", 1, 1<<62)
	for want, params := range map[string][]declared{
		`k has range = ["n + 1", "n"]`:        {wide, integer("k", "n + 1", "n")},
		`a has len = "n + 1", range`:          {wide, list(exactly("n + 1"), span(1, "n"))},
		`e has len = "n" and graph`:           {wide, edges(exactly("n"), "tree")},
		`m has range = [46, 50]; e has`:       {integer("n", 1, 10), integer("m", 46, 50), edges(exactly("m"), "any")},
		`range = ["l + 1", "n"] in r`:         {integer("n", 1, 1), stretches},
		`[7, "n"]; a has len = "n"`:           {wide, integer("k", 7, "n"), integer("free", 1, "n"), list(exactly("n"), span(1, 6))},
		`an alphabet of 2 and distinct`:       {{Name: "w", Type: "list<string>", Len: exactly(7), ItemLen: span(1, 2), Alphabet: "ab", Distinct: true}},
		`len = [4, 9] and pattern = 'a{1,3}'`: {{Name: "s", Type: "string", Len: span(4, 9), Pattern: "a{1,3}"}},
		"a length that five divides":          {integer("n", 1, 99), {Name: "s", Type: "string", Len: exactly("n"), Pattern: "(abcde)+"}},
		"n is 5001 alone":                     {wide, integer("k", "2*n - 5001", "n"), integer("l", "n", "2*n - 5001")},
		"n is 99 more than some hundred":      {wide, integer("k", 99, "n % 100")},
		"five near the end of a long":         {integer("n", 1<<62, 1<<62), typed(list(exactly(5), span("n - 4", "n")), "list<long>")},
	} {
		p, err := NarrowedStdin(&problem.Problem{Params: params})
		if possible := !strings.ContainsAny(want, "=2"); possible && err == nil {
			args, err := p.Draw(Draw{Version: 1})
			requireSound(t, p, args, Named(want, err))
		} else if possible || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRejectedDrawsNameTheirConstraints(t *testing.T) {
	p := stdin(nil, "", declared{Name: "s", Type: "string", Len: exactly(9), Pattern: "a*", Some: &[]string{"b"}})
	const want = `cannot draw an input: s: no draw met its constraints: len = 9, pattern = 'a*' and some = ["b"]`
	if _, err := p.Draw(Draw{Version: 1}); fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}

// An interval that left out a value would refuse constraints that can be met.
func TestIntervalsHoldEveryValue(t *testing.T) {
	r := newRNG(1)
	var random func(depth int) string
	random = func(depth int) string {
		if depth == 0 {
			return pick(r, "a", "b", "a", "b", "2", "3", "1e9")
		}
		return fmt.Sprintf(pick(r, "(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s / %s)", "(%s %% %s)", "(%s ^ %s)", "min(%s, %s)", "max(%s, %s)"), random(r.below(depth)), random(r.below(depth)))
	}
	for range 10_000 {
		e, err := ParseExpr(random(3))
		if err != nil {
			continue
		}
		size := pick[int64](r, 3, 3, 100, 1<<61)
		at := map[string]int64{"a": r.between(-size, size), "b": r.between(-3, pick(r, 3, size))}
		in := scope(func(name string) interval {
			return ifElse(r.oneIn(20), anyInteger, between(at[name]-pick(r, 0, 1, size), at[name]+pick(r, 0, 1, size)))
		})
		n, _ := e.Eval(func(name string) int64 { return at[name] }).Float64()
		if got := in.expr(e); !(got.lo <= n && n <= got.hi) && !strings.Contains(e.Text, "^") || !(got.lo <= n && n <= got.hi) && size == 3 && !strings.Contains(e.Text, "e") {
			t.Fatalf("%s is %v at %v, outside %v", e.Text, n, at, got)
		}
	}
}

func TestCoverageOfStructures(t *testing.T) {
	for _, test := range [][3]string{
		{"connected", "1 0", "n: range goes up to 60, but the cases only to 1|m: range goes up to 300, but the cases only to 0|e[0]: no case has a value for the lower end of range"},
		{"dense", "", "n: no case has a value for the lower end of range"},
		{"roads", "2 1|1 2 1 R", "m: range goes up to 200, but the cases only to 1|e[2]: range goes up to 1000000000, but the cases only to 1|" + `e[3]: no case uses "GB" of its alphabet`},
		{"multi", "2 1|0 1", "e: the graph may have a loop, but no case has one|e: the graph may have parallel edges, but no case has any|e: the graph need not be connected, but in every case it is"},
		{"forest", "1|2|1 2", "[repeat]: count goes up to 100, but the cases only to 1|[repeat]: the sum of n goes up to 500, but no case comes within 1% of that"},
	} {
		c := structures[test[0]].Coverage()
		if test[1] != "" {
			c.Add(must(structures[test[0]].Parse([]byte(strings.ReplaceAll(test[1], "|", "\n")))))
		}
		missed, _ := c.Missed()
		for want := range strings.SplitSeq(test[2], "|") {
			if !slices.Contains(missed, want) {
				t.Errorf("%s: %q lacks %q", test[0], missed, want)
			}
		}
	}
	// Only what some input can reach is asked for: n is never below 10, nor m above 66.
	for _, name := range []string{"dense", "forest", "roads", "texts", "multi"} {
		p := structures[name]
		c := p.Coverage()
		for run := range 300 {
			c.Add(must(p.DrawStress(NewStressRun(1, run, math.MaxInt64), nil)))
		}
		if missed, _ := c.Missed(); slices.ContainsFunc(missed, func(m string) bool { return !strings.Contains(m, "need not be") }) {
			t.Errorf("%s: %q", name, missed)
		}
	}
}

func TestDeclarationsTravelAsJSON(t *testing.T) {
	sent := problem.Problem{Params: []declared{integer("n", 2, "2^6"), treeEdges, stretches}, Repeat: tests(9, "n", 100), Layout: [][]string{{"n"}, {"e"}, {"q"}}}
	sent.Params[2].Len = exactly("n / 2")
	var received problem.Problem
	if err := json.Unmarshal(must(json.Marshal(sent)), &received); err != nil {
		t.Fatal(err)
	}
	d := Draw{Version: 1, Max: true}
	if here, there := must(must(NarrowedStdin(&sent)).Draw(d)), must(must(NarrowedStdin(&received)).Draw(d)); compare(here, there) != 0 {
		t.Errorf("drew %s, and then %s", EncodeJSON(here), EncodeJSON(there))
	}
}

// BenchmarkMillionNodeTree does for each shape in turn all that a random case takes.
func BenchmarkMillionNodeTree(b *testing.B) {
	p := stdin(nil, "", integer("n", 1, 1_000_000), treeEdges)
	for index := 0; b.Loop(); index++ {
		must(ParseAndCheck(p, p.Format(must(p.Draw(Draw{Version: 1, Index: index, Max: true})))))
	}
}
