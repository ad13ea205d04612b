package toolchain

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

var contractLanguages = strings.Fields("go c cpp python javascript typescript java rust miniscript")

func TestSelfTests(t *testing.T) {
	for _, l := range must(LoadTable(t.TempDir())).Languages() {
		t.Run(l.ID, func(t *testing.T) {
			source, want := l.SelfTest()
			benchFor(t, l.ID).prints(source, strings.TrimSpace(want))
		})
	}
}

func TestStartersRun(t *testing.T) {
	function := &problem.Problem{
		Function: &problem.Function{Name: "delveRoute", Returns: "list<list<long>>"},
		Params:   []problem.Param{{Name: "grid", Type: problem.Grid}, {Name: "type", Type: problem.Long}, {Name: "x", Type: "list<float>"}},
	}
	for _, id := range contractLanguages {
		t.Run(id, func(t *testing.T) {
			b := benchFor(t, id)
			l, _ := b.table.Lookup(id)
			start := func(p *problem.Problem, stdin []byte) run {
				source := Source{Language: id, Files: []spec.File{must(l.Starter(p))}}
				return b.run(b.build(Request{Source: source, Function: p.Function, Params: p.Params}), stdin)
			}
			for want, p := range map[string]*problem.Problem{
				"2\n":                     {},
				"Part 1: 2\nPart b_: 2\n": {Parts: []string{"1", `b"`}},
				"a\nb\n":                  {Interactive: true},
			} {
				if got := start(p, []byte("a\nb\n")); !got.OK() || got.stdout != want {
					t.Errorf("printed %q, want %q\n%s", got.stdout, want, got.Stderr)
				}
			}
			if !l.HasDriver() {
				if _, err := l.Starter(function); err == nil {
					t.Error("there is a starter for a function, but no driver")
				}
				return
			}
			got := start(function, new(value.Signature).Encode(list{list{"ab"}, int64(1), list{0.5}}))
			returns, _ := value.ParseType(string(function.Function.Returns))
			if value, err := returns.DecodeResult(got.result); err != nil || !reflect.DeepEqual(value, list{}) {
				t.Errorf("returned %v, %v\n%s", value, err, got.Stderr)
			}
		})
	}
}

type list = []problem.Value
