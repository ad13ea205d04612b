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
		{tokens, list{list{}, list{int64(1), int64(5)}}, list{list{}, list{int64(1), int64(2)}}, "at [1][1]: expected 2, got 5"},
		{unordered, list{"b", "a", "b"}, list{"a", "b", "b"}, ""},
		{unordered, list{"b", "a", "a"}, list{"a", "b", "b"}, `at [2]: "a" is not expected, and "b" is missing`},
		{unordered, list{list{"b", "a"}}, list{list{"a", "b"}}, `at [0]: ["b", "a"] is not expected, and ["a", "b"] is missing`},
		{unordered, list{0.0, 1.5}, list{1.5, math.Copysign(0, -1)}, ""},
		{within(unordered, 0.01), list{list{1.001, 2.0}, list{0.999, 7.0}}, list{list{1.0, 7.0}, list{1.0, 2.0}}, ""},
	} {
		message := ""
		if m := Value(test.check, parseType(t, "list<string>"), test.got, test.want); m != nil {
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
		m := Value(tokens, parseType(t, kind), build("G"), build("W"))
		checkShape(t, *m)
		if !strings.HasPrefix(m.Message, "at [300]: ") || !strings.Contains(m.Got, "G") || !strings.Contains(m.Expected, "W") {
			t.Errorf("%s: %q", kind, *m)
		}
	}
	m := Value(tokens, parseType(t, "grid"), list{"ab", "cx"}, list{"ab", "cd"})
	if m.Expected != "ab\ncd" || m.Got != "ab\ncx" {
		t.Errorf("a grid is shown as %q", *m)
	}
}
