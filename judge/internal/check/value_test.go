package check

import (
	"math"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

type list = []problem.Value

func parseType(t *testing.T, s string) value.Type {
	typ, err := value.ParseType(s)
	if err != nil {
		t.Fatal(err)
	}
	return typ
}

// typeOf has as many lists as the value's first elements. Their contents are compared by what they are.
func typeOf(v problem.Value) string {
	if items, ok := v.(list); ok {
		return "list<" + typeOf(append(items, nil)[0]) + ">"
	}
	return "string"
}

func TestValue(t *testing.T) {
	for _, test := range []struct {
		check     spec.Check
		got, want problem.Value
		message   string
	}{
		{tokens, int64(4), int64(2), "expected 2, got 4"},
		{within(tokens, 1), int64(1e18 + 1), int64(1e18), "expected 1000000000000000000, got 1000000000000000001"},
		{tokens, true, false, "expected false, got true"},
		{tokens, list{"a b"}, list{"a", "b"}, "expected 2 elements, got 1"},
		{tokens, "a ", "a", `expected "a", got "a "`},
		{anyCase(tokens), "É", "é", ""},
		{tokens, 0.30000000000000004, 0.3, "expected 0.3, got 0.30000000000000004"},
		{within(tokens, 1e-6), list{0.30000000000000004}, list{0.3}, ""},
		{within(tokens, 1), math.NaN(), 1.0, "expected 1, got NaN"},
		{within(tokens, 1), 1e308, math.Inf(1), "expected +Inf, got 1e+308"},
		{tokens, math.NaN(), math.NaN(), ""},
		{tokens, list{list{}, list{int64(1), int64(5)}}, list{list{}, list{int64(1), int64(2)}}, "result[1][1]: expected 2, got 5"},
		{unordered, list{"b", "a", "b"}, list{"a", "b", "b"}, ""},
		{unordered, list{"b", "a", "a"}, list{"a", "b", "b"}, `result[2]: "a" is not expected, and "b" is missing`},
		{unordered, list{list{"b", "a"}}, list{list{"a", "b"}}, `result[0]: ["b", "a"] is not expected, and ["a", "b"] is missing`},
		{unordered, list{0.0, 1.5}, list{1.5, math.Copysign(0, -1)}, ""},
		{within(unordered, 0.01), list{list{1.001, 2.0}, list{0.999, 7.0}}, list{list{1.0, 7.0}, list{1.0, 2.0}}, ""},
	} {
		message := ""
		if m := Value(test.check, parseType(t, typeOf(test.want)), "result", test.got, test.want); m != nil {
			message = m.Message
		}
		if message != test.message {
			t.Errorf("%v against %v:\n got %s\nwant %s", test.got, test.want, message, test.message)
		}
	}
}

func TestLongValuesAreShownAtTheDifference(t *testing.T) {
	build := func(odd string) (rows list) {
		for range 500 {
			rows = append(rows, strings.Repeat(".", 500))
		}
		rows[300] = strings.Repeat(".", 400) + odd + strings.Repeat(".", 99)
		return rows
	}
	for _, kind := range []string{"grid", "list<string>"} {
		m := Value(tokens, parseType(t, kind), "result", build("G"), build("W"))
		checkShape(t, *m)
		if !strings.HasPrefix(m.Message, "result[300]: ") || !strings.Contains(m.Got, "G") || !strings.Contains(m.Expected, "W") {
			t.Errorf("%s: %q", kind, *m)
		}
	}
	m := Value(tokens, parseType(t, "grid"), "result", list{"ab", "cx"}, list{"ab", "cd"})
	if m.Expected != "ab\ncd" || m.Got != "ab\ncx" {
		t.Errorf("a grid is shown as %q", *m)
	}
}

func TestWhereStructuredValuesDiffer(t *testing.T) {
	point, _ := value.NewRecord(problem.Record{Name: "P", Fields: []problem.Param{{Name: "x", Type: "int"}, {Name: "y", Type: "float?"}}})
	path := "[0" + strings.Repeat(",null,0", 20)
	for _, test := range []struct{ typ, got, want, message string }{
		{"list<P>", `[{"x":1},{"x":4}]`, `[{"x":1},{"x":3}]`, `result[1].x: expected 3, got 4; [{"x": 1, "y": null}, {"x": 3, "y": null}]`},
		{"P?", `null`, `{"x":1,"y":2}`, `expected {"x": 1, "y": 2}, got null; {"x": 1, "y": 2}`},
		{"P", `{"x":1,"y":0}`, `{"x":1}`, `result.y: expected null, got 0; {"x": 1, "y": null}`},
		{"float?", `null`, `0`, `expected 0, got null; 0`},
		{"string?", `null`, `""`, `expected "", got null; ""`},
		{"set<int>", `[3,1]`, `[1,3]`, ``},
		{"set<int>", `[3,1]`, `[1,2,3]`, `2 is missing; [1, 2, 3]`},
		{"set<int>", `[3,1,0]`, `[1,3]`, `0 is not expected; [1, 3]`},
		{"list<set<int>>", `[[1,5]]`, `[[1,3]]`, `result[0]: 5 is not expected, and 3 is missing; [[1, 3]]`},
		{"set<tuple<float,int>>", `[[1.0001,1],[1,2]]`, `[[1,1],[1.0001,2]]`, ``},
		{"map<string,int>", `{"b":2,"a":1}`, `{"a":1,"b":2}`, ``},
		{"map<string,int>", `{"b":2}`, `{"a":1,"b":2}`, `the key "a" is missing; {"a": 1, "b": 2}`},
		{"map<int,list<int>>", `{"7":[],"8":[]}`, `{"7":[]}`, `the key 8 is not expected; {7: []}`},
		{"map<char,list<int>>", `{"a":[1]}`, `{"a":[2]}`, `result["a"][0]: expected 2, got 1; {"a": [2]}`},
		{"bigint", `100000000000000000000`, `"100000000000000000001"`, `expected 100000000000000000001, got 100000000000000000000; 100000000000000000001`},
		{"bintree<int>", `[1,null,2,4]`, `[1,null,2,3]`, `result.right.left.val: expected 3, got 4; [1, null, 2, 3]`},
		{"bintree<int>", `[1,null,2,null,3]`, `[1,null,2]`, `result.right.right: expected null, got 3; [1, null, 2]`},
		{"bintree<int>", path + ",1]", path + "]", `result.right.right.right.(15 more).right.right.left: expected null, got 1`},
	} {
		typ, _ := value.ParseType(test.typ, point)
		got, gotErr := typ.DecodeJSON([]byte(test.got))
		want, wantErr := typ.DecodeJSON([]byte(test.want))
		message := ""
		if m := Value(within(tokens, 0.01), typ, "result", got, want); m != nil {
			message = m.Message + "; " + m.Expected
		}
		if gotErr != nil || wantErr != nil || !strings.HasPrefix(message, test.message) || message != "" && test.message == "" {
			t.Errorf("%s against %s: %v, %v\n got %s\nwant %s", test.got, test.want, gotErr, wantErr, message, test.message)
		}
	}
}
