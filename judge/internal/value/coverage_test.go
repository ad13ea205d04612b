package value

import (
	"slices"
	"testing"

	"github.com/gavel/gavel/judge/problem"
)

func TestMissed(t *testing.T) {
	n := problem.Bound{Param: "n"}
	for name, test := range map[string]struct {
		params   []problem.Param
		inputs   []values
		missed   []string
		declared int
	}{
		"exact beyond 53 bits": {
			params:   []problem.Param{{Name: "n", Type: problem.Long, Range: span(1, 1<<62)}},
			inputs:   []values{{int64(5)}, {int64(1<<62 - 1)}, {int64(3)}},
			missed:   []string{"n: range goes down to 1, but the cases only to 3", "n: range goes up to 4611686018427387904, but the cases only to 4611686018427387903"},
			declared: 2,
		},
		"a bound that names a parameter": {
			params: []problem.Param{
				{Name: "n", Type: problem.Int},
				{Name: "a", Type: "list<int>", Len: &problem.Span{Lo: n, Hi: n}, Range: &problem.Span{Lo: problem.Bound{Int: 1}, Hi: n}},
				{Name: "x", Type: problem.Float, Range: &problem.Span{Lo: problem.Bound{Float: 0.5}, Hi: n}},
			},
			inputs:   []values{{int64(2), values{int64(1), int64(1)}, 2.0}, {int64(3), values{int64(2), int64(2), int64(2)}, 0.75}},
			missed:   []string{"a: range goes up to n, but no case does", "x: range goes down to 0.5, but the cases only to 0.75"},
			declared: 4,
		},
		"grid": {
			params:   []problem.Param{{Name: "g", Type: problem.Grid, Rows: span(1, 2), Cols: span(1, 4), Alphabet: "aébc"}},
			inputs:   []values{{values{"é"}}, {values{"aaé", "aaa"}}},
			missed:   []string{"g: cols goes up to 4, but the cases only to 3", `g: no case uses "bc" of its alphabet`},
			declared: 5,
		},
		"inner lengths": {
			params:   []problem.Param{{Name: "w", Type: "list<string>", Len: span(0, 2), ItemLen: span(1, 3)}},
			inputs:   []values{{values{}}, {values{"ab", "abc"}}},
			missed:   []string{"w: item_len goes down to 1, but the cases only to 2"},
			declared: 4,
		},
		"only empty lists": {
			params:   []problem.Param{{Name: "a", Type: "list<int>", Range: span(0, 9)}},
			inputs:   []values{{values{}}},
			missed:   []string{"a: no case has a value for the lower end of range", "a: no case has a value for the upper end of range"},
			declared: 2,
		},
	} {
		tracker := function(test.params...).Coverage()
		for _, args := range test.inputs {
			tracker.Add(args)
		}
		if missed, declared := tracker.Missed(); !slices.Equal(missed, test.missed) || declared != test.declared {
			t.Errorf("%s: got %q of %d, want %q of %d", name, missed, declared, test.missed, test.declared)
		}
	}
}
