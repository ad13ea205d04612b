package icpc

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
)

// files maps names to contents. A content of "-> target" makes a link, and a name
// that ends in ".*" makes an empty .in and .ans.
type files map[string]string

const modern = "problem_format_version: 2025-09\n"

func write(t testing.TB, all files) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "p")
	for name, content := range all {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			err = errors.Join(err, os.Symlink(target, path))
		} else if stem, ok := strings.CutSuffix(path, ".*"); ok {
			err = errors.Join(err, os.WriteFile(stem+".in", nil, 0o644), os.WriteFile(stem+".ans", nil, 0o644))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t *testing.T, all files) *spec.Problem {
	t.Helper()
	p, err := Load(write(t, all), "p")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func equal(t *testing.T, what string, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("%s:\n got %s\nwant %s", what, text, want)
	}
}

func caseNames(p *spec.Problem) (names []string) {
	for _, c := range p.Cases {
		names = append(names, c.Name)
	}
	return names
}

func TestCasesAndWhatIsNotRun(t *testing.T) {
	p := load(t, files{
		"problem.yaml":    modern + "name: {sv: Summa, en: Sum}\ncolour: red\n",
		"data/sample/1.*": "", "data/sample/2.interaction": "",
		"data/secret/2.*": "", "data/secret/10.*": "", "data/secret/a.*": "", "data/secret/a-1.*": "", "data/secret/more/1.*": "",
		"data/secret/.hidden.*": "", "data/secret/-x.*": "", "data/secret/odd name.*": "", "data/secret/lost.ans": "",
		"data/secret/z.in": "-> ../sample/1.in", "data/secret/z.ans": "-> ../sample/1.ans",
		"data/invalid_input/big.in": "", "data/extra/1.*": "",
		"input_validators/v.viva": "", "input_validators/v.py": "", "input_validators/v.py.bak": "",
		"static_validator/s.py": "", "problem.pdf": "-> ../../unused",
	})
	equal(t, "title", p.Title, "Sum")
	equal(t, "cases", caseNames(p), "[sample/1 secret/10 secret/2 secret/a secret/a-1 secret/more/1 secret/z]")
	equal(t, "tests", []any{len(p.ValidatorTests), p.ValidatorTests[0].Case.Name, p.ValidatorTests[1].Case.Name}, "[2 sample/1 invalid_input/big]")
	equal(t, "validators", len(p.Validators), "1")
	equal(t, "warnings", p.Warnings, `[p/problem.yaml: unknown key "colour" is ignored]`)
	equal(t, "not run", strings.Join(p.NotRun, "\n"), `static_validator (static validators are not supported)
input_validators/v.viva (VIVA is not supported)
data/extra (it is in neither sample nor secret)
data/secret/lost (it has no .in file)
data/secret/odd name.in (the format does not allow its name)`)
}

func TestLimits(t *testing.T) {
	for _, test := range []struct {
		files files
		want  time.Duration
	}{
		{files{"problem.yaml": ""}, 0},
		{files{"problem.yaml": "", ".timelimit": "\ufeff0.5\r\n"}, 500 * time.Millisecond},
		{files{"problem.yaml": "", "domjudge-problem.ini": "color='red'\ntimelimit = '3'\n"}, 3 * time.Second},
		{files{"problem.yaml": modern + "limits:\r\n  time_limit: 1.1\r\n", ".timelimit": "9"}, 1100 * time.Millisecond},
	} {
		test.files["data/secret/1.*"] = ""
		if got := load(t, test.files).Limits; got.Time != test.want || got.Memory != 2048<<20 || got.Output != 8<<20 {
			t.Errorf("%v: got %+v", test.files, got)
		}
	}
}

func TestSettingsAreInheritedKeyByKey(t *testing.T) {
	p := load(t, files{
		"problem.yaml":                "validation: custom\nvalidator_flags: first\n",
		"output_validators/check.cpp": "", "output_validators/check.h": "", "output_validators/check.exe": "",
		"input_format_validators/one.py": "", "input_format_validators/two/main.py": "",
		"data/testdata.yaml":          "output_validator_flags: second third\ninput_validator_flags: n=5\n",
		"data/secret/b/testdata.yaml": "input_validator_flags: {name: two, flags: n=9}\n",
		"data/secret/a.*":             "", "data/secret/b/c/1.*": "",
	})
	equal(t, "validator's files", len(p.Task.Checkers[0].Program.Files), "2")
	equal(t, "checker", p.Cases[1].Settings.CheckerArgs[0], "[first second third]")
	equal(t, "top", p.Cases[0].ValidatorArgs, "[[n=5] [n=5]]")
	equal(t, "below", p.Cases[1].ValidatorArgs, "[[] [n=9]]")
}

func TestTheLastOfARepeatedKeyWins(t *testing.T) {
	p := load(t, files{
		"problem.yaml": "limits:\n  memory: 1\n  output: 3\n  memory: 2\n", "input_validators/v.py": "",
		"data/secret/testdata.yaml": "input_validator_flags: n=1\ninput_validator_flags: n=2\n", "data/secret/1.*": "",
	})
	equal(t, "values", []any{p.Limits.Memory >> 20, p.Limits.Output >> 20, p.Cases[0].ValidatorArgs}, "[2 3 [[n=2]]]")
	equal(t, "warning", p.Warnings[0], `p/problem.yaml: line 2: "memory" is ignored, because line 4 sets it again`)
}

func TestEmbargo(t *testing.T) {
	for typed, want := range map[string]string{"2030-01-31": "00:00", `"2030-01-31"`: "00:00", "'2030-01-31T10:30:00Z'": "10:30"} {
		p := load(t, files{"problem.yaml": modern + "embargo_until: " + typed, "data/secret/1.*": ""})
		equal(t, typed, p.Date.Format("2006-01-02 15:04"), "2030-01-31 "+want)
	}
}

func TestBrokenYAMLGetsAHint(t *testing.T) {
	for source, want := range map[string]string{"limits:\n\tmemory: 5": "not tabs", "name: Part 2: Sums": "quotes", "author: Bj\xf6rn": "UTF-8"} {
		_, err := Load(write(t, files{"problem.yaml": source}), "p")
		if fault, ok := errors.AsType[*spec.Fault](err); !ok || !strings.Contains(fault.Hint, want) {
			t.Errorf("%q: got %#v", source, err)
		}
	}
}

func TestStatementIsChosen(t *testing.T) {
	for want, statements := range map[string]files{
		"**English** ![](<map.png>)": {"statement/problem.sv.md": "Svenska", "statement/problem.en.tex": `\textbf{English} \includegraphics{../map}`, "map.png": ""},
		"Markdown":                   {"statement/problem.en.md": "Markdown", "statement/problem.en.tex": "LaTeX"},
		"Svenska 5":                  {"statement/problem.sv.tex": `Svenska \constant{n}`, "statement/problem.en.pdf": ""},
		"![The statement is a PDF.](<problem.en.pdf>)": {"statement/problem.en.pdf": ""},
	} {
		statements["problem.yaml"], statements["data/secret/1.*"] = modern+"constants: {n: 5}\n", ""
		equal(t, "statement", load(t, statements).Statement, want)
	}
}

func TestConstants(t *testing.T) {
	p := load(t, files{
		"problem.yaml":                modern + "constants: {n: 5, eps: {value: 1.0e-3, tex: tiny}}\n",
		"statement/problem.en.md":     "{{n}} {{eps.tex}} {{other}}{{nextsample}}",
		"data/secret/test_group.yaml": "args: [{{n}}]\noutput_validator_args: [float_tolerance, '{{eps}}']\n",
		"data/secret/1.*":             "", "data/secret/2.*": "", "data/secret/2.yaml": "args: [a b, 7]\n",
		"include/python3/n.py": "{{n.value}}", "include/default/n.txt": "{{n}}!",
		"submissions/accepted/a.py": "print({{n}})",
	})
	equal(t, "statement", p.Statement, "5 tiny {{other}}")
	equal(t, "args", fmt.Sprintf("%q %q", p.Cases[0].Settings.Args, p.Cases[1].Settings.Args), `["5"] ["a b" "7"]`)
	equal(t, "tolerance", p.Cases[1].Settings.Check.Relative, "0.001")
	equal(t, "included", fmt.Sprintf("%s %s", p.Admission.Provided["python"].Files, p.Admission.Provided[""].Files), "[{n.py 5}] [{n.txt 5!}]")
	own, err := p.Submissions()
	equal(t, "submissions", fmt.Sprintf("%s %s %s %v", own[0].Name, own[0].Folder, own[0].Files, err), "accepted/a.py accepted [{a.py print(5)}] <nil>")
}

func TestFaults(t *testing.T) {
	const scoring = modern + "type: scoring\n"
	for want, all := range map[string]files{
		`p/problem.yaml: unknown problem_format_version "1999"`:  {"problem.yaml": "problem_format_version: 1999"},
		"line 2: found the text `big`, where a number is needed": {"problem.yaml": "limits:\n  memory: big"},
		"line 1: found the value `5`, where a map is needed":     {"problem.yaml": "limits: 5"},
		"line 1: found a list, where text is needed":             {"problem.yaml": "keywords: [[a]]"},
		`line 1: "soon" is not a date`:                           {"problem.yaml": "embargo_until: soon"},
		"p/problem.yaml: limits: memory is -1":                   {"problem.yaml": "limits: {memory: -1}"},
		"p/problem.yaml: limits: time_limit is NaN":              {"problem.yaml": "limits: {time_limit: .nan}"},
		"neither interactive nor multi-pass":                     {"problem.yaml": modern + "type: [submit-answer, interactive]"},
		"needs an output validator":                              {"problem.yaml": "validation: custom"},
		`has no flag "case_sensitiv"`:                            {"problem.yaml": "validator_flags: case_sensitiv"},
		`p/.timelimit: "1s" is not a time limit`:                 {".timelimit": "1s"},
		"p/data/secret/2.in: has no 2.ans":                       {"data/secret/2.in": ""},
		"p/data/secret/2.in: is a link to nothing":               {"data/secret/2.in": "-> gone", "data/secret/2.ans": ""},
		"p/data/secret/2.ans: is a link that leads out":          {"data/secret/2.in": "", "data/secret/2.ans": "-> ../../../outside/1.ans"},
		"p/data/sample: is a link that leads out":                {"data/sample": "-> ../../outside"},
		"p/input_validators/v/v.h: is a link that leads out":     {"input_validators/v/v.h": "-> ../../../outside/1.in"},
		"p/include/c: is a link that leads out":                  {"include/c": "-> ../../outside"},
		"p/data/secret/1.files/x: is a link that leads out":      {"data/secret/1.files/x": "-> ../../../../outside/1.in"},
		"too many files or levels":                               {"data/secret/again": "-> ."},
		"p/data/testdata.yaml: grading is custom":                {"data/testdata.yaml": "grading: custom"},
		"p/data/secret/1.yaml: float_relative_tolerance repeats": {
			"problem.yaml": modern, "data/secret/1.yaml": "output_validator_args: [float_tolerance, 1, float_relative_tolerance, 1]"},
		"must say what it is worth": {"problem.yaml": scoring, "data/secret/g/1.*": "", "data/secret/g/test_group.yaml": ""},
		"groups and loose cases":    {"problem.yaml": scoring, "data/secret/g/1.*": "", "data/secret/g/test_group.yaml": "max_score: 1"},
		"no earlier group":          {"problem.yaml": scoring, "data/secret/test_group.yaml": "require_pass: secret/g"},
		"MLE is not one of":         {"submissions/submissions.yaml": "a: {permitted: [MLE]}"},
		`"secrt" matches no case`:   {"submissions/submissions.yaml": "a: {secrt: {permitted: [AC]}}"},
	} {
		if _, ok := all["problem.yaml"]; !ok {
			all["problem.yaml"] = ""
		}
		all["data/secret/1.*"], all["../outside/1.*"] = "", ""
		_, err := Load(write(t, all), "p")
		if _, ok := errors.AsType[*spec.Fault](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNoSubmissionLeadsOut(t *testing.T) {
	p := load(t, files{"problem.yaml": "", "data/secret/1.*": "", "../private.py": "", "submissions/accepted/a.py": "-> ../../../private.py"})
	if _, err := p.Submissions(); err == nil || !strings.Contains(err.Error(), "leads out") {
		t.Errorf("got %v", err)
	}
}

func TestPython2IsRecognised(t *testing.T) {
	for source, want := range map[string]string{
		"#!/usr/bin/env python2\nprint(1)":       "python2",
		"n = int(raw_input())":                   "python2",
		"if x: print 'no'":                       "python2",
		"#!/usr/bin/python3\nxrange(3)":          "",
		"print (1) # print x":                    "",
		"raw_input = input\nprint(raw_input())":  "",
		"print('usage: print it with xrange()')": "",
	} {
		equal(t, source, spec.Admission{Dialects: dialects}.DialectOf([]spec.File{{Name: "a.py", Data: []byte(source)}}, true), want)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add("type: scoring", "range: 0 inf\ngrader_flags: min", "accepted: {score: [1, 2], 'secret/{1,2}': {required: [AC]}}")
	f.Add(modern+"type: scoring", "max_score: unbounded", "'*': {use_for_time_limit: lower}")
	f.Fuzz(func(t *testing.T, metadata, group, rules string) {
		p, err := Load(write(t, files{
			"problem.yaml": "\n" + metadata, "data/secret/testdata.yaml": "\n" + group, "submissions/submissions.yaml": "\n" + rules, "data/secret/1.*": "",
		}), "p")
		if err != nil {
			return
		}
		if _, err := json.Marshal([]any{p.Scoring, p.Expectations, p.Task, p.Cases}); err != nil {
			t.Fatal(err)
		}
		_, _, _ = check(p, "accepted/a.py", "AC")
	})
}
