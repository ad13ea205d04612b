package toolchain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

type list = []problem.Value

func signatureOf(returns problem.Type, types ...problem.Type) *value.Signature {
	var params []problem.Param
	for i, t := range types {
		params = append(params, problem.Param{Name: fmt.Sprint("p", i), Type: t})
	}
	return must(value.NewSignature(&problem.Problem{Functions: []problem.Signature{{Name: "delveRoute", Params: params, Returns: returns}}}))
}

func functionRequest(language, source string, returns problem.Type, params ...problem.Type) Request {
	l, _ := must(LoadTable("")).Lookup(language)
	return Request{Source: tree{"my answer" + l.Extensions[0]: source}.source(language), Signature: signatureOf(returns, params...)}
}

// function builds the request, and returns what calls it.
func (b *bench) function(r Request) func(args ...problem.Value) (problem.Value, error) {
	p := b.build(r)
	return func(args ...problem.Value) (problem.Value, error) {
		calls := r.Signature.Calls(args)
		results, err := r.Signature.DecodeResults(calls, b.run(p, value.Encode(calls)).result)
		return append(results, nil)[0], err
	}
}

func TestCppTakesInt64AndHidesItsDriver(t *testing.T) {
	b := benchFor(t, "cpp")
	const source = "#include <cstdint>\n#include <vector>\nint64_t delveRoute(std::vector<int64_t>& a) { return a[0]; }"
	call := b.function(functionRequest("cpp", source, problem.Long, "list<long>"))
	if value, err := call(list{int64(1e18 + 1)}); value != int64(1e18+1) {
		t.Errorf("returned %v, %v", value, err)
	}
	message := b.refusal(functionRequest("cpp", "class Solution { vektor<int> delveRoute(); };", problem.Int))
	if !strings.Contains(message, ":1:18: error") || !strings.Contains(message, "class Solution { vektor") || strings.Contains(message, "gavel") {
		t.Error(message)
	}
}

func TestResultOfTheWrongType(t *testing.T) {
	for id, source := range map[string]string{
		"python":     "def delveRoute(code): return eval(code)",
		"javascript": "function delveRoute(code) { return eval(code); }",
	} {
		t.Run(id, func(t *testing.T) {
			b := benchFor(t, id)
			call := b.function(functionRequest(id, source, "list<long>", problem.String))
			for _, c := range []struct{ python, javascript, want string }{
				{"[1, True]", "[1, true]", "returned true at [1], not a long"},
				{"['3']", "['3']", `returned the string "3" at [0], not a long`},
				{"[2**63]", "[2n**63n]", "returned an integer beyond 64 bits at [0], not a long"},
				{"[1e18]", "[1e18]", "returned the inexact number 1e+18 at [0], not a long (in JavaScript, a bigint)"},
				{"[0.5]", "[0.5]", "returned the float 0.5 at [0], not a long"},
				{"[[1]]", "[[1]]", "returned a list at [0], not a long"},
				{"7", "7", "returned the integer 7, not a list<long>"},
				{"[-2**63-1]", "[-(2n**63n)-1n]", "returned an integer beyond 64 bits at [0], not a long"},
				{"[-2**53+1]", "[1-2**53]", "[-9007199254740991]"},
			} {
				value, err := call(map[string]string{"python": c.python, "javascript": c.javascript}[id])
				if err != nil {
					value = err
				}
				if got := fmt.Sprint(value); got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
			}
		})
	}
}

func TestPythonResultsOfOtherClasses(t *testing.T) {
	b := benchFor(t, "python")
	source := "import collections as c, enum\nE = enum.IntEnum('E', 'A')\ndef delveRoute(code, rows): return eval(code)"
	call := b.function(functionRequest("python", source, "list<list<int>>", problem.String, "list<list<int>>"))
	pair := func(n int64) list { return list{n, -n} }
	for code, want := range map[string]string{
		"rows": "[[1 -1] [2 -2] [3 -3] [4 -4]]", "[c.namedtuple('P', 'x y')(E.A, 2)]": "[[1 2]]",
		"[c.deque()]": "returned a deque at [0], not a list<int>", "{1: 2}": "returned a dict, not a list<list<int>>",
		"rows.append(rows) or rows": "returned a list at [4][0], not an int",
	} {
		value, err := call(code, list{pair(1), pair(2), pair(3), pair(4)})
		if err != nil {
			value = err
		}
		if got := fmt.Sprint(value); got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}
