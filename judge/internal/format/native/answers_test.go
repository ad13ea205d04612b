package native

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel/gavel/judge/internal/spec"
)

const twoCases = `
[[case]]
name = "a"
input = "1"
[[case]]
name = "b"
input = "2"
`

// folder writes files, given as name and content in turn, and returns their folder.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "sum")
	for pair := range slices.Chunk(files, 2) {
		write(t, filepath.Join(dir, pair[0]), pair[1])
	}
	return dir
}

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func mustLoad(t testing.TB, dir string) *spec.Problem {
	t.Helper()
	p, err := Load(filepath.Join(dir, "problem.toml"))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// snapshot returns the content of every file below dir.
func snapshot(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func answer(name, text string) spec.StoredAnswer {
	return spec.StoredAnswer{Case: name, Answer: spec.Answer{Text: text, InputHash: "hash-" + name}}
}

func mustSave(t testing.TB, p *spec.Problem, write bool, answers ...spec.StoredAnswer) bool {
	t.Helper()
	differs, err := saveAnswers(p, "ref", answers, write)
	if err != nil {
		t.Fatal(err)
	}
	return differs
}

func storedText(t testing.TB, c spec.Case) string {
	t.Helper()
	if c.Stored == nil {
		t.Fatalf("case %q has no stored answer", c.Name)
	}
	if c.Stored.File == "" {
		return c.Stored.Text
	}
	data, err := os.ReadFile(c.Stored.File)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAnswersFileIsPinned(t *testing.T) {
	dir := folder(t, "problem.toml", twoCases+"[[case]]\nname = 'r'\nrandom = {}\n[[param]]\nname = 'n'\ntype = 'int'\n")
	mustSave(t, mustLoad(t, dir), true, answer("a", "3\n"), answer("b", "1 \n\"2\"\n"), answer("r", "\xff"), answer("j", `["x"]`),
		spec.StoredAnswer{Case: "p", Answer: spec.Answer{Parts: []string{"36", "\xfe"}, InputHash: "hash-p"}})
	want := "# Written by `gavel regen`. Do not edit." + `
format = 1
reference = "ref"

[[answer]]
case = "a"
input = "hash-a"
text = "3\n"

[[answer]]
case = "b"
input = "hash-b"
text = """
1\u0020
\"2\"
"""

[[answer]]
case = "r"
input = "hash-r"
draw = 1
file = "answers/a8100ae6aa1940d0b663bb31cd466142.txt"
size = 1

[[answer]]
case = "j"
input = "hash-j"
text = '["x"]'

[[answer]]
case = "p"
input = "hash-p"
parts = ["36", { hex = "fe" }]
`
	if got := snapshot(t, dir)[answersName]; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnyBytesSurvive(t *testing.T) {
	dir := folder(t, "problem.toml", twoCases)
	p := mustLoad(t, dir)
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\n", "\r\n", "\xff", `"""`, `'`, `\`, " ", "\t", "\ufeff", "\ufffd", "\x00", strings.Repeat("x", maxInline)}))
	rapid.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(rt, "text"), "")
		name := "case " + rapid.String().Draw(rt, "name")
		saved := []spec.StoredAnswer{answer("a", text), {Case: name, Answer: spec.Answer{Parts: []string{text, "2"}, InputHash: "h"}}}
		mustSave(t, p, true, saved...)
		all, err := p.Store.Answers()
		if err != nil || len(all) != 2 || all[1].Case != name || all[1].Parts[0] != text {
			rt.Fatalf("got %+v, %v", all, err)
		}
		if got := storedText(t, mustLoad(t, dir).Cases[0]); got != text {
			rt.Fatalf("got %q", got)
		}
		if mustSave(t, p, false, saved...) {
			rt.Fatal("the same answers differ")
		}
	})
}

func TestLargeAnswersAreSweptAndTheAuthorsFilesAreNot(t *testing.T) {
	big := strings.Repeat("12345\n", 1000)
	dir := folder(t, "problem.toml", twoCases, "out", big, "answers/notes.txt", "mine", tempPrefix+"x", "", "answers/"+tempPrefix+"y", "")
	p := mustLoad(t, dir)
	fromFile := spec.StoredAnswer{Case: "a", Answer: spec.Answer{File: filepath.Join(dir, "out"), InputHash: "h"}}
	before := snapshot(t, dir)
	if !mustSave(t, p, false, fromFile) || !maps.Equal(before, snapshot(t, dir)) {
		t.Fatal("a comparison must find the difference and write nothing")
	}
	mustSave(t, p, true, fromFile, answer("b", big+"6\n"))
	mustSave(t, p, true, fromFile, answer("b", "6\n"))
	large := mustLoad(t, dir).Cases[0].Stored.File
	want := []string{"answers.toml", "answers/.gitattributes", "answers/" + filepath.Base(large), "answers/notes.txt", "out", "problem.toml"}
	if files := snapshot(t, dir); !slices.Equal(slices.Sorted(maps.Keys(files)), want) || files[want[2]] != big {
		t.Errorf("got %v, want %v", slices.Sorted(maps.Keys(files)), want)
	}
	os.Remove(filepath.Join(dir, "answers/notes.txt"))
	if !mustSave(t, p, true) || mustSave(t, p, false) || len(snapshot(t, dir)) != 2 {
		t.Errorf("no answers left %v", slices.Sorted(maps.Keys(snapshot(t, dir))))
	}
}

func TestFailedSaveKeepsTheOldAnswers(t *testing.T) {
	old, next := strings.Repeat("old\n", 1000), strings.Repeat("new\n", 1000)
	dir := folder(t, "problem.toml", twoCases)
	p := mustLoad(t, dir)
	mustSave(t, p, true, answer("a", old), answer("b", "1"))
	// With a folder in its way the last step fails, after the large answer is written.
	write(t, filepath.Join(dir, tempPrefix+answersName, "obstacle"), "")
	if _, err := saveAnswers(p, "ref", []spec.StoredAnswer{answer("a", next), answer("b", "2")}, true); err == nil {
		t.Fatal("the save did not fail")
	}
	if p = mustLoad(t, dir); storedText(t, p.Cases[0]) != old || storedText(t, p.Cases[1]) != "1" {
		t.Error("the old answers changed")
	}
}

func TestCheckoutWithCRLF(t *testing.T) {
	dir := folder(t, "problem.toml", twoCases)
	answers := []spec.StoredAnswer{answer("a", strings.Repeat("1\n", 1000)), answer("b", "1\n2\n")}
	mustSave(t, mustLoad(t, dir), true, answers...)
	for name, content := range snapshot(t, dir) {
		write(t, filepath.Join(dir, name), strings.ReplaceAll(content, "\n", "\r\n"))
	}
	p := mustLoad(t, dir)
	if p.StoredFault != nil || storedText(t, p.Cases[0]) != answers[0].Text || storedText(t, p.Cases[1]) != answers[1].Text || mustSave(t, p, false, answers...) {
		t.Errorf("the answers changed: %v", p.StoredFault)
	}
}

func TestDamagedAnswersAreReportedAndReplaced(t *testing.T) {
	answers := []spec.StoredAnswer{answer("a", strings.Repeat("1\n", 1000)), answer("b", "1\n")}
	for want, damage := range map[string]func(name, content string) string{
		"merge conflict":       func(_, s string) string { return strings.Replace(s, "text =", "<<<<<<< HEAD\ntext =", 1) },
		"incomplete":           func(_, s string) string { return strings.Replace(s, "text =", "# ", 1) },
		"no known format":      func(_, s string) string { return strings.Replace(s, "format = 1", "", 1) },
		"two answers":          func(_, s string) string { return strings.Replace(s, `case = "b"`, `case = "a"`, 1) },
		"number 1 is":          func(_, s string) string { return strings.Replace(s, `"answers/`, `"../answers/`, 1) },
		"not what regen wrote": func(_, s string) string { return strings.TrimPrefix(s, "1\n") },
	} {
		dir := folder(t, "problem.toml", twoCases)
		mustSave(t, mustLoad(t, dir), true, answers...)
		good := snapshot(t, dir)
		for name, content := range good {
			write(t, filepath.Join(dir, name), damage(name, content))
		}
		p := mustLoad(t, dir)
		if p.StoredFault == nil || !strings.Contains(p.StoredFault.Error(), want) || !strings.Contains(p.StoredFault.Error(), "gavel regen") {
			t.Errorf("got %v, want %q", p.StoredFault, want)
		}
		if _, err := p.Store.Answers(); err != nil || !mustSave(t, p, true, answers...) || !maps.Equal(good, snapshot(t, dir)) {
			t.Errorf("%s: the answers were not restored: %v", want, err)
		}
	}
}

func TestNewerAnswersAreNeverReplaced(t *testing.T) {
	for _, newer := range []string{"# c\nformat = 2\n<new syntax>\n", "format = 1\n[[answer]]\ncase = 'a'\ninput = 'h'\ndraw = 99\ntext = ''\n"} {
		dir := folder(t, "problem.toml", twoCases, answersName, newer)
		p := mustLoad(t, dir)
		_, loadErr := p.Store.Answers()
		_, saveErr := saveAnswers(p, "ref", []spec.StoredAnswer{answer("a", "1")}, true)
		for _, err := range []error{p.StoredFault, loadErr, saveErr} {
			if err == nil || !strings.Contains(err.Error(), "upgrade gavel") {
				t.Errorf("got %v", err)
			}
		}
		if snapshot(t, dir)[answersName] != newer {
			t.Error("the file was replaced")
		}
	}
}

func FuzzAnswers(f *testing.F) {
	f.Add("format = 1\n[[answer]]\ncase = 'a'\ninput = 'h'\nparts = ['1', { hex = 'ff' }]\n")
	f.Add("format = 1\n[[answer]]\ncase = 'a'\ninput = 'h'\nfile = 'answers/00000000000000000000000000000000.txt'\nsize = 1\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data string) {
		var file answerFile
		if file.parse(dir, []byte(data)) != nil {
			return
		}
		for _, e := range file.entries {
			if e.Case == "" || e.File != "" {
				t.Errorf("accepted %+v", e)
			}
		}
	})
}
