package native

import (
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/spec"
)

func TestAppendKeepsEveryByteAndTheFilesStyle(t *testing.T) {
	const entry = "\n[[case]]\nname = 'new \"é\"'\nnote = \"n\"\ninput = \"\"\"\n1\n2\n\"\"\"\nexpect = \"3\\n\"\n"
	for name, save := range savedForms {
		for _, end := range []string{"\n", ""} {
			original := oneCase + "[limits]\ntime = 1 # no more" + end
			dir := folder(t, "problem.toml", save(original))
			if err := mustLoad(t, dir).Store.Append(spec.NewCase{Name: `new "é"`, Note: "n", Input: []byte("1\n2\n"), Answer: &spec.Answer{Text: "3\n"}}); err != nil {
				t.Fatal(err)
			}
			want := map[string]string{"problem.toml": save(strings.TrimSuffix(original, "\n") + "\n" + entry)}
			if got := snapshot(t, dir); !maps.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestAppendedCasesLoadAsTheyWereGiven(t *testing.T) {
	const function = `
function = { name = "f", returns = "list<float>" }
param = [{ name = "g", type = "grid" }, { name = "x", type = "list<long>" }, { name = "f", type = "float" }]
[[case]]
name = "a"
args = { g = [], x = [], f = 1 }
`
	for _, test := range []struct {
		content, input string
		answer         *spec.Answer
	}{
		{function, `{"g":["\\'","\"\n"],"x":[-9223372036854775808],"f":2}` + "\n", &spec.Answer{Text: `[1e+300,"NaN","-Infinity"]`}},
		{oneCase + "[[part]]\nname = 1\n[[part]]\nname = 2\n", "x \n\n", &spec.Answer{Parts: []string{"007", "a"}}},
		{oneCase, "", nil},
	} {
		dir := folder(t, "problem.toml", test.content)
		if err := mustLoad(t, dir).Store.Append(spec.NewCase{Name: "new", Note: "", Input: []byte(test.input), Answer: test.answer}); err != nil {
			t.Fatal(err)
		}
		if got := mustLoad(t, dir).Cases[1]; got.Input.Text != test.input || !reflect.DeepEqual(got.Expect, test.answer) {
			t.Errorf("got %q and %+v from\n%s", got.Input.Text, got.Expect, snapshot(t, dir)["problem.toml"])
		}
	}
}

func TestLargeCaseGoesBesideTheFile(t *testing.T) {
	dir, large := folder(t, "problem.toml", oneCase), strings.Repeat("1\n", maxAppended)
	mustSave(t, mustLoad(t, dir), true, answer("a", "1"))
	if err := mustLoad(t, dir).Store.Append(spec.NewCase{Name: "new", Note: "", Input: []byte(large), Answer: &spec.Answer{Text: large + "2\n"}}); err != nil {
		t.Fatal(err)
	}
	p := mustLoad(t, dir)
	input, err := os.ReadFile(p.Cases[1].Input.File)
	if err != nil || string(input) != large || storedText(t, p.Cases[1]) != large+"2\n" || storedText(t, p.Cases[0]) != "1" || p.ReferenceHash != "ref" {
		t.Errorf("got %+v, %v", p.Cases, err)
	}
}

func TestRefusedAppendChangesNothing(t *testing.T) {
	for want, test := range map[string]struct{ content, name string }{
		"already has one": {oneCase, "a"},
		"no name":         {oneCase, " "},
		"case = [...]":    {"case = [{ name = 'a', input = '1' }]", "b"},
	} {
		dir := folder(t, "problem.toml", test.content)
		err := mustLoad(t, dir).Store.Append(spec.NewCase{Name: test.name, Input: []byte("\xff\n")})
		if err == nil || !strings.Contains(err.Error(), want) || !maps.Equal(snapshot(t, dir), map[string]string{"problem.toml": test.content}) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
