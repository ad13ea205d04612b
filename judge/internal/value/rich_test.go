package value

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/judge/problem"
)

var point = must(NewRecord(records[0]))

func signature(class *problem.Class, functions ...problem.Signature) *Signature {
	return must(NewSignature(&problem.Problem{Records: records, Class: class, Functions: functions}))
}

var (
	key   = declared{Name: "key", Type: "int", Range: span(0, "size")}
	store = signature(&problem.Class{Name: "Store", Params: []declared{{Name: "size", Type: "int", Range: span(1, 1000)}}, Calls: span(1, 300)},
		problem.Signature{Name: "put", Params: []declared{key, {Name: "at", Type: "Point"}}},
		problem.Signature{Name: "get", Params: []declared{key}, Returns: "Point?"},
		problem.Signature{Name: "fill", Params: []declared{{Name: "n", Type: "int", Range: span(0, 3)}, {Name: "words", Type: "list<string>", Len: span("n", "n")}}})
	several = signature(nil, problem.Signature{Name: "sum", Params: []declared{count, numbers}, Returns: "long"}, problem.Signature{Name: "now", Returns: "map<string,string>"})
)

func init() {
	rich := func(params ...declared) *Schema { return must(Arguments(params, point)) }
	shapes["rich class"] = store.Inputs.(*Schema)
	shapes["rich tree"] = rich(declared{Name: "root", Type: "bintree<int>", Len: span(0, 500), Range: span(0, 999)})
	shapes["rich search tree"] = stdio("", count, declared{Name: "root", Type: "bintree<int>", Len: span("n", "n"), Range: span(1, "n"), Sorted: true, Distinct: true})
	shapes["rich tables"] = rich(declared{Name: "m", Type: "map<char,list<Point?>>", Len: span(0, 20), Alphabet: "abc\""}, declared{Name: "s", Type: "set<set<string>>", Len: span(0, 9)},
		declared{Name: "deep", Type: "map<long,tuple<linked<bool>,bintree<string>,float?>>?", Len: span(1, 4)})
	shapes["rich numbers"] = rich(declared{Name: "any", Type: "list<bigint>"}, declared{Name: "n", Type: "bigint", Range: span(1, 1e100)})
	shapes["rich stdin"] = must(Lines([]declared{
		count, {Name: "c", Type: "char"}, {Name: "big", Type: "bigint?"}, {Name: "at", Type: "Point"}, {Name: "s", Type: "set<char>"},
		{Name: "edges", Type: "list<tuple<int,int,string>>", Len: span("n", "n"), Range: span(1, "n"), Distinct: true}, {Name: "m", Type: "map<string,float>"},
	}, [][]string{{"n", "c", "big", "at", "s"}, {"edges"}, {"m"}}, point))
}

func TestRichValuesAsPeopleWriteThem(t *testing.T) {
	for _, test := range []struct{ typ, text, want string }{
		{"bintree<int>", `"[3,9,20,null,null,15,7,null,null]"`, "[3,9,20,null,null,15,7]"},
		{"bintree<string>", `["null", {}, "b"]`, `["null",null,"b"]`},
		{"bintree<int>", `"[null]"`, "[]"},
		{"linked<int>", `"null"`, "[]"},
		{"list<int?>", `[1, {}, "null", "2"]`, "[1,null,null,2]"},
		{"string?", `"null"`, `"null"`},
		{"map<int,int>?", `{}`, "null"},
		{"map<int,int>?", `"{}"`, "{}"},
		{"map<int,Point>", `{ 10 = { y = 2, x = 1 }, 9 = '{"x": 0, "y": 0}' }`, `{"9":{"x":0,"y":0},"10":{"x":1,"y":2}}`},
		{"map<string,bool>", `{ raises = true }`, `{"\u0072aises":true}`},
		{"set<bigint>", `[1e18, "-0", "+007", "-123456789012345678901", -3]`, "[-123456789012345678901,-3,0,7,1000000000000000000]"},
		{"tuple<char,float>", `["😀", 1]`, `["😀",1]`},

		{"bintree<int>", `"[1,null,null,4]"`, "[3]: has no parent: in level order only a node has children, and a null has none"},
		{"char", `"ab"`, `expected a char, found the text "ab"`},
		{"bigint", `"1.5"`, `expected a bigint, found the text "1.5"`},
		{"list<Point>", `[{ x = 1, y = 2 }, { x = 1, y = "a" }]`, `[1].y: expected an int, found the text "a"`},
		{"list<Point>", `'[{"x": 1}]'`, `[0]: no value for the field "y", an int`},
		{"Point", `{ x = 1, z = 2 }`, `Point has no field "z", only x and y`},
		{"Point", `[1, 2]`, `expected a Point, which is a table, found a list of 2`},
		{"tuple<int,int>", `[1]`, "expected a tuple<int,int>, found a list of 1"},
		{"tuple<int,int>", `[1, 2, 3]`, "expected a tuple<int,int>, found more than 2 values"},
		{"set<int>", `[2, 1, 2]`, "expected a set<int>, found 2 twice"},
		{"map<int,int>", `{ a = 1 }`, `as a key: expected an int, found "a"`},
		{"map<string,list<int>>", `{ a = [1, true] }`, `["a"][1]: expected an int, found true`},
		{"list<int>", `"[1] 2"`, `expected nothing more, found "2"`},
	} {
		var doc map[string]any
		must(toml.Decode("v = "+test.text, &doc))
		typ := must(ParseType(test.typ, point))
		v, err := typ.FromTOML(doc["v"])
		got := fmt.Sprint(err)
		if err == nil {
			got = string(typ.EncodeJSON(v))
			if back, err := typ.DecodeJSON([]byte(got)); err != nil || compare(v, back) != 0 {
				t.Errorf("%s came back as %v, %v", got, back, err)
			}
		}
		if got != test.want {
			t.Errorf("%s %s: got %s, want %s", test.typ, test.text, got, test.want)
		}
	}
}

func TestRichTypesThatAreRefused(t *testing.T) {
	for _, text := range []string{"int??", "linked<int>?", "bintree<int?>", "map<float,int>", "map<Point,int>", "tuple<int>", "map<int>", "Point<int>", "?"} {
		if typ, err := ParseType(text, point); err == nil {
			t.Errorf("%s is %s", text, typ)
		}
	}
}

func TestInputsOfCalls(t *testing.T) {
	for _, test := range []struct {
		s           *Signature
		input, want string
	}{
		{store, `{"calls": [["put", 1, {"y": 2, "x": 1}], ["get", 2]], "size": 2}`, `[size calls] [2 put(1, {"x": 1, "y": 2})` + "\nget(2)]"},
		{store, `{"size": 2, "calls": [["get", 1], ["get", 3]]}`, "calls[1]: get: key: is 3, but must be from 0 to size = 2"},
		{store, `{"size": 2, "calls": [["fill", 2, ["a"]]]}`, "calls[0]: fill: words: has 1 element, but must have n = 2"},
		{store, `{"size": 2, "calls": [["put", 1, {"x": true}]]}`, `calls[0]: put: at.x: expected an int, found "true"`},
		{store, `{"size": 2, "calls": [["put", 1]]}`, "calls[0]: the call of put has no value for at, a Point"},
		{store, `{"size": 2, "calls": [["get", 1, 2]]}`, "calls[0]: get takes 1 argument, but the call has more"},
		{store, `{"size": 2, "calls": [["got"]]}`, `calls[0]: there is no method "got", only put, get and fill`},
		{store, `{"size": 2, "calls": []}`, "calls: has 0 calls, but must have from 1 to 300"},
		{several, `{"a": [5], "function": "sum", "n": 1}`, "[function n a] [sum 1 [5]]"},
		{several, string(WithFunction("now", []byte(" { }"))), "[function] [now]"},
		{several, `{"n": 1}`, `say which function to call, as in {"function": "sum", ...}`},
		{several, `{"function": "now", "n": 1}`, `there is no parameter "n"`},
	} {
		args, err := ParseAndCheck(test.s.Inputs, []byte(test.input))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(test.s.Show(args))
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.input, got, test.want)
		}
	}
}

func TestATableIsNeverTakenForAnError(t *testing.T) {
	calls := []Call{{Function: several.Functions[1]}}
	for _, key := range []string{raisesKey, printsKey} {
		result := values{values{values{key, "E"}}}
		text, printed := CutPrints(several.EncodeAnswer(calls, result))
		if back, err := several.DecodeAnswer(calls, text); err != nil || printed != nil || IsError(back[0]) {
			t.Errorf("%s came back as %v, %v", text, back, err)
		}
	}
}

func TestRichValuesShrink(t *testing.T) {
	depth := func(tree Value) int {
		_, _, depths := leftToRight(tree.(values))
		return slices.Max(append(depths, 0))
	}
	for _, test := range []struct {
		shape string
		fails func(values) bool
		want  string
	}{
		{"rich tree", func(a values) bool { return hasNode(a[0].(values), 1) && hasNode(a[0].(values), 2) }, `{"root":[0,0,0]}`},
		{"rich search tree", func(a values) bool { return depth(a[1]) > 0 && !hasNode(a[1].(values), 1) }, "2\n1 null 2"},
		{"rich numbers", func(a values) bool { return len(a[1].(BigInt)) > 20 }, `{"any":[],"n":100000000000000000000}`},
		{"rich tables", func(a values) bool { return strings.Contains(string(EncodeJSON(a[0])), "null") }, `{"m":{"a":[null]},"s":[],"deep":null}`},
		{"rich class", func(a values) bool {
			stored := map[Value]int{}
			return slices.ContainsFunc(store.Calls(a)[1:], func(c Call) bool {
				stored[c.Args[0]] += ifElse(c.Name == "put", 1, 0)
				return c.Name == "get" && stored[c.Args[0]] > 1
			})
		}, `{"size":1,"calls":[["put",0,{"x":0,"y":0}],["put",0,{"x":0,"y":0}],["get",0]]}`},
	} {
		for seed := range int64(3) {
			if got := findSmallest(t, shapes[test.shape], seed, test.fails); got != test.want+"\n" {
				t.Errorf("%s, seed %d: got %.200s", test.shape, seed, got)
			}
		}
	}
}

func TestCoverageOfCalls(t *testing.T) {
	c := store.Inputs.Coverage()
	c.Add(must(store.Inputs.Parse([]byte(`{"size": 1, "calls": [["get", 0], ["fill", 0, []]]}`))))
	want := "no case calls put; size: range goes up to 1000, but the cases only to 1; key: range goes up to size, but no case does; " +
		"n: range goes up to 3, but the cases only to 0; calls: len goes down to 1, but the cases only to 2; calls: len goes up to 300, but the cases only to 2"
	missed, _ := c.Missed()
	if slices.Sort(missed); !slices.Equal(missed, slices.Sorted(strings.SplitSeq(want, "; "))) {
		t.Errorf("got %q", missed)
	}
}

// BenchmarkLargeInputs is the judge's own work on a case: to draw, write, read, check and
// encode it.
func BenchmarkLargeInputs(b *testing.B) {
	lone := func(typ problem.Type) *Signature {
		return signature(nil, problem.Signature{Name: "f", Params: []declared{{Name: "a", Type: typ, Len: span(1, 1_000_000), Range: span(0, math.MaxInt32), Sorted: true}}})
	}
	class := signature(&problem.Class{Name: "C", Calls: span(1, 100_000)}, problem.Signature{Name: "get", Params: []declared{count}})
	for name, s := range map[string]*Signature{"list": lone("list<int>"), "linked": lone("linked<int>"), "bintree": lone("bintree<int>"), "calls": class} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Encode(s.Calls(must(ParseAndCheck(s.Inputs, s.Inputs.Format(must(s.Inputs.Draw(Draw{Version: 1, Max: true})))))))
			}
		})
	}
}
