package native

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/value"
)

const (
	programInputs = `param = [
  { name = "n", type = "int", range = [2, 100] },
  { name = "a", type = "list<int>", len = "n", range = [0, 50] },
  { name = "s", type = "string", len = [1, 9], alphabet = "a-z" },
]
`
	functionInputs = `functions = ["f(n: int) -> int", "g(n: int, s: string) -> int"]` + "\n"
	classInputs    = `class = { new = "C()", methods = ["add(x: int)"] }` + "\n"
)

func withLimits(inputs, limits string) string {
	return inputs + fmt.Sprintf("[[group]]\nname = 'g'\npoints = 1\nlimits = %s\n[[case]]\ngroup = 'g'\nrandom = { size = 'max', count = 3 }\n", limits)
}

func TestLimitsNarrowTheDeclarations(t *testing.T) {
	for _, row := range []struct{ inputs, limits, inside, outside, why string }{
		{programInputs, "{ n = [1, 3] }", "3\n1 2 3\nx\n", "4\n1 2 3 4\nx\n", "from 2 to 3"},
		{programInputs, "{ n = 2 }", "2\n1 2\nx\n", "3\n1 2 3\nx\n", "must be 2"},
		{programInputs, "{ a = [-5, 1] }", "2\n0 1\nx\n", "2\n0 2\nx\n", "from 0 to 1"},
		{programInputs, "{ a.sorted = true, s = [1, 2] }", "2\n0 1\nxy\n", "2\n0 1\nxyz\n", "from 1 to 2"},
		{programInputs, "{ s = { alphabet = 'ab' } }", "2\n0 1\nab\n", "2\n0 1\nac\n", "c"},
		{functionInputs, "{ n = [0, 5] }", `{"function":"f","n":5}`, `{"function":"g","n":6,"s":""}`, "from 0 to 5"},
		{classInputs, "{ calls = [0, 1], x = 7 }", `{"calls":[["add",7]]}`, `{"calls":[["add",7],["add",7]]}`, "from 0 to 1"},
	} {
		p, err := loadString(t, withLimits(row.inputs, row.limits))
		if err != nil {
			t.Errorf("%s: %v", row.limits, err)
			continue
		}
		limits := p.Scoring.Root.Subgroups()[0].Limits
		if _, err := value.ParseAndCheck(limits, []byte(row.inside)); err != nil {
			t.Errorf("%s refuses %q: %v", row.limits, row.inside, err)
		}
		if _, err := value.ParseAndCheck(limits, []byte(row.outside)); err == nil || !strings.Contains(err.Error(), row.why) {
			t.Errorf("%s on %q: got %v, want %q", row.limits, row.outside, err, row.why)
		}
		if _, err := value.ParseAndCheck(p.Inputs, []byte(row.outside)); err != nil {
			t.Errorf("%s changed the problem's own constraints: %v", row.limits, err)
		}
		for _, c := range p.Cases {
			args, err := c.Input.Limits.Draw(*c.Input.Random)
			for _, inputs := range []value.Inputs{limits, p.Inputs} {
				if err == nil {
					_, err = value.ParseAndCheck(inputs, c.Input.Limits.Format(args))
				}
			}
			if err != nil {
				t.Errorf("%s: drawing %s: %v", row.limits, c.Name, err)
			}
		}
	}
}

func TestMistakesInLimits(t *testing.T) {
	for limits, want := range map[string]string{
		"5":                     "expected a table of parameters",
		"{ m = [1, 2] }":        `group "g": limits: unknown parameter "m"`,
		"{ n = [200, 300] }":    "limits: n: range: no value is both from 200 to 300 and from 2 to 100",
		"{ n = [1, 2, 3] }":     "the lowest and the highest value",
		"{ n = [1, true] }":     "as a bound",
		"{ a.len = [1, 5] }":    "limits: a: len: is always n",
		"{ n.alphabet = 'ab' }": "does not apply to an int",
		"{ n.type = 'long' }":   "expected a table of constraints",
	} {
		if _, err := loadString(t, withLimits(programInputs, limits)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", limits, err, want)
		}
	}
}
