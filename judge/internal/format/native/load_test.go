package native

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

const everyKey = `format = 1
title = "Sum"
reference = "../ref dir"
difficulty = "Adept"
tags = ["a b"]
xp = 320
date = 2026-11-05
layout = ["n k", "a"]
validator = "my check.py"
generator = "gen.py {seed} --size={size}"
input_as = ["input.txt", "input"]

[limits]
time = "1.5 s"
memory = "1g"
output = 8
time_factor = { python = 3 }

[check]
kind = "lines"
ignore_case = true
tolerance = 0

[[param]]
name = "n"
type = "int"
range = [1, 1e5]

[[param]]
name = "k"
type = "string"
len = 1
alphabet = "-a-c_"

[[param]]
name = "a"
type = "list<long>"
len = "n"
range = ["n", 1e18]
sorted = true
distinct = true

[[group]]
name = "small"
points = 30

[[group]]
name = "large"
points = 70.5
scoring = "each"
needs = ["small"]

[[case]]
name = "text"
input = """
1 a
7"""
expect = 0.50
sample = true
note = "é"

[[case]]
name = "values"
args = { n = 2, k = "-", a = [2, 9007199254740993] }
expect = 9007199254740993
group = "small"

[[case]]
input_file = "in/*.in"
binary = true
group = "large"

[[case]]
name = "made"
generate = '''gen.py 'a b' "c\"d" e\ f ""'''
expect = "x"
group = "large"

[[case]]
name = "drawn"
random = { count = 2, seed = -4, size = "max" }
group = "large"
`

func everyKeyFolder(t testing.TB) string {
	return folder(t, "problem.toml", everyKey, "statement.md", "\ufeffAdd.\r\n", "gen.py", "", "my check.py", "",
		"in/10.in", "", "in/2.in", "", "in/._2.in", "", "in/folder.in/x", "")
}

func TestEveryKey(t *testing.T) {
	dir := everyKeyFolder(t)
	at := func(name string) string { return filepath.Join(dir, name) }
	n, one := problem.Bound{Param: "n"}, problem.Bound{Int: 1}
	large := func(name string) problem.Case { return problem.Case{Name: name, Group: "large"} }
	want := &spec.Problem{
		Problem: problem.Problem{
			Slug: "sum", Title: "Sum", Statement: "Add.\n", Difficulty: "Adept", Tags: []string{"a b"}, XP: 320,
			Date:   time.Date(2026, 11, 5, 0, 0, 0, 0, time.UTC),
			Limits: problem.Limits{Time: 1500 * time.Millisecond, Memory: 1 << 30, Output: 8 << 20, TimeFactor: map[string]float64{"python": 3}},
			Layout: [][]string{{"n", "k"}, {"a"}},
			Params: []problem.Param{
				{Name: "n", Type: "int", Range: &problem.Span{Lo: one, Hi: problem.Bound{Int: 1e5}}},
				{Name: "k", Type: "string", Len: &problem.Span{Lo: one, Hi: one}, Alphabet: "-abc_"},
				{Name: "a", Type: "list<long>", Len: &problem.Span{Lo: n, Hi: n}, Range: &problem.Span{Lo: n, Hi: problem.Bound{Int: 1e18}}, Sorted: true, Distinct: true},
			},
		},
		Dir: dir, File: at("problem.toml"),
		Reference:  &spec.Program{Path: at("../ref dir")},
		Validators: []spec.Validator{{Program: spec.Program{Path: at("my check.py"), Args: []string{}}, Valid: []int{0, 42}}},
		Generator:  &spec.Program{Path: at("gen.py"), Args: []string{"{seed}", "--size={size}"}},
		Task:       spec.Task{InputAs: []string{"input.txt", "input"}},
		Cases: []spec.Case{
			{Case: problem.Case{Name: "text", Sample: true, Note: "é"}, Input: spec.Input{Text: "1 a\n7\n"}, Expect: &spec.Answer{Text: "0.50\n"}},
			{Case: problem.Case{Name: "values", Group: "small"}, Input: spec.Input{Text: "2 -\n2 9007199254740993\n"}, Expect: &spec.Answer{Text: "9007199254740993\n"}},
			{Case: large("in/2.in"), Input: spec.Input{File: at("in/2.in"), Binary: true}},
			{Case: large("in/10.in"), Input: spec.Input{File: at("in/10.in"), Binary: true}},
			{Case: large("made"), Input: spec.Input{Generate: &spec.Program{Path: at("gen.py"), Args: []string{"a b", `c"d`, "e f", ""}}}, Expect: &spec.Answer{Text: "x"}},
			{Case: large("drawn-1"), Input: spec.Input{Random: &value.Draw{Version: 1, Seed: -4, Max: true}}},
			{Case: large("drawn-2"), Input: spec.Input{Random: &value.Draw{Version: 1, Seed: -4, Index: 1, Max: true}}},
		},
	}
	for i, c := range want.Cases[1:] {
		want.Cases[1+i].Groups = []string{c.Group}
	}
	schema, _ := value.Lines(want.Params, want.Layout)
	want.Inputs = schema
	l := loader{p: want, task: programTask{schema}, settings: spec.Settings{Check: spec.Check{Kind: spec.Lines, IgnoreCase: true, Numeric: true}},
		groups: []spec.Subtask{{Name: "small", Points: 30}, {Name: "large", Points: 70.5, Each: true, Needs: []string{"small"}}}}
	for i := range want.Cases {
		want.Cases[i].Settings = l.settings
	}
	l.complete()
	for name, save := range savedForms {
		write(t, at("problem.toml"), save(everyKey))
		if got := mustLoad(t, dir); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got\n%+v\nwant\n%+v", name, got, want)
		}
	}
}

func crlf(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

func inUTF16(s string, low, high int) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
		b = append(b, byte(unit>>low), byte(unit>>high))
	}
	return string(b)
}

var savedForms = map[string]func(string) string{
	"clean":        func(s string) string { return s },
	"BOM and CRLF": func(s string) string { return "\ufeff" + crlf(s) },
	"UTF-16 LE":    func(s string) string { return inUTF16(crlf(s), 0, 8) },
	"UTF-16 BE":    func(s string) string { return inUTF16(s, 8, 0) },
}

const oneCase = "\n[[case]]\nname = 'a'\ninput = '1'\n"

func loadString(t testing.TB, content string) (*spec.Problem, error) {
	dir := folder(t, "problem.toml", content, "gen.py", "", "data/1.in", "")
	return Load(filepath.Join(dir, "problem.toml"))
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	limits := func(p *spec.Problem) any { return fmt.Sprint(p.Limits.Time, p.Limits.Memory>>10, p.Limits.Output) }
	date := func(p *spec.Problem) any { return p.Date.Format(time.RFC3339) }
	expect := func(p *spec.Problem) any { return *p.Cases[0].Expect }
	function := "[function]\nname = 'f'\nreturns = '%s'\n[[case]]\nname = 'a'\nargs = {}\nexpect = %s"
	for _, test := range []struct {
		content string
		get     func(*spec.Problem) any
		want    any
	}{
		{oneCase, limits, "2s 262144 67108864"},
		{"limits = { time = 0.3, memory = '512 MB', output = '100B' }" + oneCase, limits, "300ms 524288 100"},
		{"limits = { time = '250MS', memory = '1.5GiB', output = '4k' }" + oneCase, limits, "250ms 1572864 4096"},
		{"limits = { time = '1m30s', memory = '64m', output = '1' }" + oneCase, limits, "1m30s 65536 1048576"},
		{"limits.time = '2 seconds'" + oneCase, limits, "2s 262144 67108864"},
		{"date = '2026-11-05'" + oneCase, date, "2026-11-05T00:00:00Z"},
		{"date = 2026-11-05T18:00:00+01:00" + oneCase, date, "2026-11-05T17:00:00Z"},
		{oneCase + "expect = ''", expect, spec.Answer{}},
		{oneCase + "expect = [36, 'x', 1.10]\n[[part]]\nname = 1\n[[part]]\nname = 2\n[[part]]\nname = 3", expect, spec.Answer{Parts: []string{"36", "x", "1.10"}}},
		{fmt.Sprintf(function, "long", "-9223372036854775808"), expect, spec.Answer{Text: "-9223372036854775808"}},
		{fmt.Sprintf(function, "list<float>", "[1, 0.1, inf]"), expect, spec.Answer{Text: `[1,0.1,"Infinity"]`}},
		{fmt.Sprintf(function, "bool", "false"), expect, spec.Answer{Text: "false"}},
		{fmt.Sprintf(function, "grid", "['a b']"), expect, spec.Answer{Text: `["a b"]`}},
	} {
		p, err := loadString(t, test.content)
		if err != nil {
			t.Errorf("%s: %v", test.content, err)
		} else if got := test.get(p); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", test.content, got, test.want)
		}
	}
}

// testdata/faults.txt holds files, each followed by "=>" and its error.
func TestFaults(t *testing.T) {
	data, err := os.ReadFile("testdata/faults.txt")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder(t, "gen.py", "", "data/1.in", ""))
	for entry := range strings.SplitSeq(string(data), "\n====\n") {
		content, want, _ := strings.Cut(entry, "=>")
		write(t, "problem.toml", content)
		_, err := Load("problem.toml")
		if _, isFault := errors.AsType[*spec.Fault](err); !isFault || err.Error() != strings.TrimSpace(want) {
			t.Errorf("%s=>\n%v\n====", content, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, content := range map[string]string{
		"nest deeper than the limit of 32":    "a = " + strings.Repeat("[", 1e6),
		"line 2: lists, tables or dotted key": "\n" + strings.Repeat("a.", 1e5) + "a = 1",
		"line 1: lists, tables or dotted key": "a = " + strings.Repeat("{a=", 1e5),
		"more cases than the limit of 200000": "[[param]]\nname='n'\ntype='int'\n[[case]]\nname='a'\ninput='1'\n[[case]]\nrandom.count=200000",
		"and 50 more mistakes":                strings.Repeat("[[case]]\nname='a'\ninput='1'\n", 251),
		"line 2: invalid UTF-8":               "\ntitle = 'caf\xe9'",
		"UTF-16 without a byte order mark":    inUTF16(oneCase, 0, 8)[2:],
		"CR alone":                            strings.ReplaceAll(oneCase, "\n", "\r"),
	} {
		if _, err := loadString(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want %s", err, want)
		}
	}
	path := filepath.Join(folder(t, "problem.toml", ""), "problem.toml")
	if err := os.Truncate(path, maxProblemSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "limit of 32 MiB") {
		t.Errorf("got %v", err)
	}
	deep := strings.Repeat("[{.", 100)
	if _, err := loadString(t, "title = \"\\\""+deep+"\" # "+deep+"\ndifficulty = '''\n''"+deep+"''''"+oneCase); err != nil {
		t.Errorf("brackets in strings and comments count: %v", err)
	}
}

func TestGlobBelowAFolderWithGlobCharacters(t *testing.T) {
	dir := folder(t, "[x]/problem.toml", "[[case]]\nname = 't'\ninput_file = '*/?.in'", "[x]/a/1.in", "", "[x]/b/1.in", "")
	var names []string
	for _, c := range mustLoad(t, filepath.Join(dir, "[x]")).Cases {
		names = append(names, c.Name)
	}
	if !slices.Equal(names, []string{"t-a/1.in", "t-b/1.in"}) {
		t.Errorf("got %q", names)
	}
}

func FuzzLoad(f *testing.F) {
	faults, err := os.ReadFile("testdata/faults.txt")
	if err != nil {
		f.Fatal(err)
	}
	for entry := range strings.SplitSeq(string(faults), "\n====\n") {
		content, _, _ := strings.Cut(entry, "=>")
		f.Add(content)
	}
	f.Add(everyKey)
	path := filepath.Join(everyKeyFolder(f), "problem.toml")
	f.Fuzz(func(t *testing.T, content string) {
		p, err := loadText(path, []byte(content))
		if _, isFault := errors.AsType[*spec.Fault](err); !isFault && (err != nil || len(p.Cases) == 0) {
			t.Errorf("got %+v, %v", p, err)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var content strings.Builder
			answers := make([]spec.StoredAnswer, count)
			for i := range answers {
				fmt.Fprintf(&content, "[[case]]\nname = \"%d\"\ninput = \"%d 1\"\n\n", i, i)
				answers[i] = spec.StoredAnswer{Case: fmt.Sprint(i), Answer: spec.Answer{Text: fmt.Sprintln(i + 1), InputHash: fmt.Sprintf("%064x", i)}}
			}
			dir := folder(b, "problem.toml", content.String())
			mustSave(b, mustLoad(b, dir), true, answers...)
			for b.Loop() {
				mustLoad(b, dir)
			}
		})
	}
}

func TestTooManyCasesAreRefusedBeforeAnyIsMade(t *testing.T) {
	text := []byte("[[param]]\nname='n'\ntype='int'\n" + strings.Repeat("[[case]]\nrandom.count=199999\n", 2))
	path := filepath.Join(t.TempDir(), "problem.toml")
	var err error
	if allocations := testing.AllocsPerRun(1, func() { _, err = loadText(path, text) }); allocations > 1000 || !strings.Contains(fmt.Sprint(err), "more cases than") {
		t.Errorf("%v after %v allocations", err, allocations)
	}
}

func TestLongNamesAreCutShortAndKeepTheirAnswers(t *testing.T) {
	dir, long := t.TempDir(), strings.Repeat("é", 100_000)
	write(t, filepath.Join(dir, "problem.toml"), "[[param]]\nname='n'\ntype='int'\n[[case]]\nrandom.count=2\nname='"+long+"'")
	write(t, filepath.Join(dir, "answers.toml"), "format = 1\n[[answer]]\ninput = '0'\ntext = '7'\ncase = '"+long+"-2'")
	cases := mustLoad(t, dir).Cases
	if name := cases[1].Name; len(name) > 220 || !strings.HasPrefix(name, long[:200]) || cases[0].Stored != nil || cases[1].Stored == nil {
		t.Errorf("%.300q has the answer %v, and the first case %v", name, cases[1].Stored, cases[0].Stored)
	}
}
