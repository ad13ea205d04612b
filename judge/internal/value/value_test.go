package value

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/problem"
)

type (
	declared = problem.Param
	values   = []problem.Value
)

// span takes integers, floats, names of parameters and arithmetic.
func span(lo, hi any) *problem.Span {
	bound := func(v any) problem.Bound {
		switch v := v.(type) {
		case string:
			return ifElse(must(ParseExpr(v)).Op == "name", problem.Bound{Param: v}, problem.Bound{Expr: v})
		case float64:
			return problem.Bound{Float: v}
		}
		return problem.Bound{Int: int64(v.(int))}
	}
	return &problem.Span{Lo: bound(lo), Hi: bound(hi)}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func mustParse(s string) Type { return must(ParseType(s)) }

func stdio(layout string, params ...declared) *Schema {
	var lines [][]string
	for line := range strings.Lines(layout) {
		lines = append(lines, strings.Fields(line))
	}
	return must(Lines(params, lines))
}

func function(params ...declared) *Schema { return must(Arguments(params)) }

var records = []problem.Record{{Name: "Point", Fields: []declared{{Name: "x", Type: "int"}, {Name: "y", Type: "int"}}}}

const lowerCase = "abcdefghijklmnopqrstuvwxyz"

var (
	count   = declared{Name: "n", Type: "int", Range: span(1, 1000)}
	numbers = declared{Name: "a", Type: "list<int>", Len: span("n", "n"), Range: span(-1000000, 1000000)}
	cave    = declared{Name: "g", Type: "grid", Rows: span(1, 60), Cols: span(1, 60), Alphabet: "#." + lowerCase, Once: "SE"}
)

// shapes has a problem of each shape that parameters can take.
var shapes = map[string]*Schema{
	"list":        stdio("n k\na", count, declared{Name: "k", Type: "long", Range: span(1, "n")}, numbers),
	"one line":    stdio("n a s", count, numbers, declared{Name: "s", Type: "string", Alphabet: "äö"}),
	"permutation": stdio("", count, declared{Name: "p", Type: "list<int>", Len: span("n", "n"), Range: span(1, "n"), Distinct: true}),
	"crowded":     stdio("", count, declared{Name: "p", Type: "list<int>", Len: span("n", "n"), Range: span(1, 20), Distinct: true, Sorted: true}),
	"graph": stdio("n m\nedges", declared{Name: "n", Type: "int", Range: span(0, 50)}, declared{Name: "m", Type: "int", Range: span(0, 100)},
		declared{Name: "edges", Type: "list<list<int>>", Len: span("m", "m"), ItemLen: span(2, 2), Range: span(1, "n"), Distinct: true}),
	"grid first": stdio("", cave, declared{Name: "k", Type: "float", Range: span(-0.5, 1e12)}),
	"square": stdio("", declared{Name: "n", Type: "int", Range: span(1, 30)},
		declared{Name: "g", Type: "grid", Rows: span("n", "n"), Cols: span("n", "n"), Alphabet: "0123456789", Once: "*"}),
	"words": stdio("", declared{Name: "w", Type: "list<string>", Len: span(0, 50), ItemLen: span(1, 3), Alphabet: "ab", Distinct: true, Sorted: true},
		declared{Name: "line", Type: "string", Len: span(0, 30), Alphabet: "x "}),
	"ragged": stdio("", declared{Name: "rows", Type: "list<list<bool>>", Len: span(0, 9), ItemLen: span(0, 9)}),
	"wide": function(declared{Name: "a", Type: "list<long>", Range: span(math.MinInt64, math.MaxInt64), Distinct: true},
		declared{Name: "f", Type: "list<float>", Range: span(-math.MaxFloat64, math.MaxFloat64), Sorted: true}, declared{Name: "b", Type: "list<bool>", Distinct: true}),
	"free": function(declared{Name: "i", Type: "int"}, declared{Name: "b", Type: "bool"}, declared{Name: "s", Type: "string", Alphabet: "\"\\\n\x00😀"},
		declared{Name: "deep", Type: "list<list<list<string>>>", Len: span(0, 5)}, declared{Name: "grids", Type: "list<grid>", Len: span(1, 3), Rows: span(0, 4), Cols: span(0, 4), Once: "X"}),
}

func TestParseType(t *testing.T) {
	for text, want := range map[string]string{
		"grid": "grid", " list< list <long> > ": "list<list<long>>",
		"": "", "list<>": "", "list<int": "", "list<int>>": "", "int[]": "", "list": "", "int<int>": "", "list<int,int>": "", strings.Repeat("list<", 17) + "int" + strings.Repeat(">", 17): "",
	} {
		if got, err := ParseType(text); (err == nil) != (want != "") || err == nil && got.String() != want {
			t.Errorf("%q: got %#v, %v", text, got, err)
		}
	}
}

func TestJSON(t *testing.T) {
	for _, test := range []struct{ typ, text, want string }{
		{"list<long>", " [9223372036854775807 ,\n-9007199254740993] ", "[9223372036854775807,-9007199254740993]"},
		{"list<float>", `[1, 0.1, 1e300, -0, "NaN", "-Infinity"]`, `[1,0.1,1e+300,-0,"NaN","-Infinity"]`},
		{"string", `"\u00e9\ud83d\ude00\/<\r` + "\xff\\n\"", `"é😀/<\u000d` + "\xff\\n\""},
		{"list<grid>", `[["ab"], []]`, `[["ab"],[]]`},
		{"int", "2147483648", "2147483648 does not fit in an int, which has 32 bits (a long has 64)"},
		{"long", "9223372036854775808", `"9223372036854775808" does not fit in a long`},
		{"list<list<int>>", "[[1], [2, 2.5]]", `[1][1]: expected an int, found "2.5"`},
		{"list<int>", "[1,]", `[1]: expected an int, found "]"`},
		{"list<int>", "[1", `expected "," or "]", but the text ends`},
		{"list<int>", "null", `expected a list<int>, found "null"`},
		{"float", "inf", `expected a float, found "inf"`},
		{"bool", "true true", `expected nothing more, found "true"`},
		{"string", "“a”", `expected a string, found "“a”" (a curly quote: type a straight " instead)`},
	} {
		v, err := mustParse(test.typ).DecodeJSON([]byte(test.text))
		got := string(EncodeJSON(v))
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%s %s: got %s, want %s", test.typ, test.text, got, test.want)
		}
	}
}

func TestInputs(t *testing.T) {
	maze := function(cave)
	for _, test := range []struct {
		p           *Schema
		input, want string
	}{
		{shapes["list"], " 2  1 \n5\t-6\n\n", "[2,1,[5,-6]]"},
		{shapes["one line"], "2 7 8 ä", `[2,[7,8],"ä"]`},
		{shapes["grid first"], "S.\n#E\n0.25\n", `[["S.","#E"],0.25]`},
		{shapes["grid first"], "S.\n#E\n0.25\n\n", `[["S.","#E"],0.25]`},
		{shapes["words"], "\n x \n", `[[]," x "]`},
		{shapes["ragged"], "true\n\n", "[[[true],[]]]"},
		{stdio("", cave), "SE\n\n\n", `[["SE"]]`},
		{maze, `{ "g": ["SE"] }`, `[["SE"]]`},

		{shapes["list"], "", "n: expected an int, but the input ends"},
		{shapes["list"], "2\n5 6\n", "line 1: k: expected a long, but the line ends"},
		{shapes["list"], "2 1 9\n5 6\n", `line 1: expected the line to end after k, found "9"`},
		{shapes["list"], "2 1\n5 −6\n", `line 2: a[1]: expected an int, found "−6" (a typographic dash: type - instead)`},
		{shapes["list"], "2 1\n5 6\n\n7\n", `line 4: expected the input to end, found "7"`},
		{shapes["list"], "2 3\n5 6\n", "k: is 3, but must be from 1 to n = 2"},
		{shapes["list"], "2 1\n5\n", "a: has 1 element, but must have n = 2"},
		{shapes["list"], "2 1\n5 1000001\n", "a[1]: is 1000001, but must be from -1000000 to 1000000"},
		{shapes["permutation"], "3\n1 2 1\n", "p[2]: is 1, as is p[0], but no value may repeat"},
		{shapes["crowded"], "2\n2 1\n", "p[1]: is 1 after 2, but the list must be sorted"},
		{shapes["graph"], "2 2000000000\n1 2\n", "edges: expected 2000000000 rows, but the input ends after 1"},
		{shapes["graph"], "2 1\n1 2 2\n", "edges[0]: has 3 elements, but must have 2"},
		{shapes["grid first"], "SE\n-1\n", "k: is -1, but must be from -0.5 to 1000000000000"},
		{shapes["words"], "abab\n", "w[0]: has 4 characters, but must have from 1 to 3"},
		{maze, `{"g": ["SE", "."]}`, "g[1]: is 1 wide, but the first row is 2 wide"},
		{maze, `{"g": ["SES"]}`, `g: must hold exactly one S and one E; it has 2 of S`},
		{maze, `{"g": ["S."]}`, `g: must hold exactly one S and one E; it has no E`},
		{maze, `{"g": ["S?E"]}`, `g[0]: has '?' at index 1, but may hold only the characters "#.a-z"`},
		{maze, `{"g": []}`, "g: has 0 rows, but must have from 1 to 60"},
		{maze, `{"grid": []}`, `there is no parameter "grid"`},
		{maze, `{"g": [], "g": []}`, `the parameter "g" is given twice`},
		{maze, `{}`, `no value for the parameter "g"`},
		{maze, "SE\n", `expected a JSON object of the arguments, found "SE"`},
	} {
		args, err := test.p.Parse([]byte(test.input))
		if err == nil {
			err = test.p.Check(args)
		}
		got := string(EncodeJSON(args))
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%q: got %s, want %s", test.input, got, test.want)
		}
	}
}

func TestFormatExactlyRefusesWhatStdinCannotCarry(t *testing.T) {
	p := stdio("", declared{Name: "w", Type: "list<string>"})
	for _, word := range []string{"a b", "", "a\nb", "a\r"} {
		if input, err := FormatExactly(p, values{values{"x", word}}); err == nil {
			t.Errorf("%q became %q", word, input)
		}
	}
}

func TestShow(t *testing.T) {
	rows := values{"S.", "#E"}
	got := function(cave, cave, declared{Name: "w", Type: "list<string>"}).Show(values{rows, values{""}, rows})
	if want := []string{"S.\n#E", `[""]`, `["S.", "#E"]`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestKeysAndShapes(t *testing.T) {
	for typ, want := range map[string]string{
		"bool":             `[] {"Kind":"bool","Elem":null}`,
		"list<grid>":       `[rows cols alphabet once some len distinct sorted] {"Kind":"list","Elem":{"Kind":"list","Elem":{"Kind":"string","Elem":null}}}`,
		"list<list<long>>": `[range len distinct sorted item_len graph] {"Kind":"list","Elem":{"Kind":"list","Elem":{"Kind":"long","Elem":null}}}`,
	} {
		if got := fmt.Sprintf("%s %s", mustParse(typ).Keys(), must(json.Marshal(mustParse(typ).Shape()))); got != want {
			t.Errorf("%s: got %s", typ, got)
		}
	}
}

// Cache keys are made of the JSON, so schemas that differ must differ in it.
func TestJSONTellsSchemasApart(t *testing.T) {
	a, b := declared{Name: "a", Type: "int"}, declared{Name: "b", Type: "int"}
	seen := map[string]bool{}
	for _, s := range []*Schema{{}, function(), function(a, b), function(b, a), stdio("", a, b), stdio("a b", a, b), stdio("b a", a, b), stdio("", a, count)} {
		for _, returns := range []string{"grid", "list<string>"} {
			text := string(must(json.Marshal(&Function{Name: "f", Params: s, Result: mustParse(returns)})))
			if seen[text] {
				t.Errorf("two are %s", text)
			}
			seen[text] = true
		}
	}
}

func FuzzDecodeJSON(f *testing.F) {
	f.Add(`[["a\n\u00e9"], []]`)
	f.Add(`[1.5e3, -0, "NaN"]`)
	f.Fuzz(func(t *testing.T, data string) {
		for _, typ := range []string{"list<list<string>>", "list<float>", "long", "list<bool>"} {
			if v, err := mustParse(typ).DecodeJSON([]byte(data)); err == nil {
				if back, err := mustParse(typ).DecodeJSON(EncodeJSON(v)); err != nil || compare(v, back) != 0 {
					t.Errorf("%#v came back as %#v, %v", v, back, err)
				}
			}
		}
	})
}

func FuzzParseInput(f *testing.F) {
	for _, input := range []string{"2 1\n5 6\n", "S.\n#E\n0.25\n", "2 1\n1 2\n", "true\n\n", `{"a":[1],"f":[2],"b":[true]}`} {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for name, p := range shapes {
			if args, err := p.Parse([]byte(input)); err == nil && p.Check(args) == nil {
				if back, err := p.Parse(p.Format(args)); err != nil || !reflect.DeepEqual(args, back) {
					t.Errorf("%s: %v came back as %v, %v", name, args, back, err)
				}
			}
		}
	})
}

func BenchmarkParseAndCheckAMillion(b *testing.B) {
	params := []declared{{Name: "a", Type: "list<int>", Len: span(1, 1000000), Range: span(1, 1000000000)}}
	args, err := function(params...).Draw(Draw{Version: 1, Max: true})
	if err != nil {
		b.Fatal(err)
	}
	for name, p := range map[string]*Schema{"stdin": stdio("", params...), "json": function(params...)} {
		input := p.Format(args)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(input)))
			for b.Loop() {
				if args, err := p.Parse(input); err != nil || p.Check(args) != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
