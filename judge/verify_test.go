package judge_test

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

// soundProblem doubles a digit, and gives verify nothing to remark on. Names with a
// slash are submissions.
var soundProblem = map[string]string{
	"problem.toml": `reference = "double.py"
#top
[limits]
time = "20s"
[[param]]
name = "n"
type = "int"
range = [0, 9]
[[case]]
name = "zero"
input = "0"
[[case]]
name = "nine"
input = "9"
#end
`,
	"double.py":              "print(2 * int(input()))",
	"accepted/add.py":        "n = int(input())\nprint(n + n)",
	"wrong_answer/square.py": "print(int(input()) ** 2)",
}

// verifyEdit changes soundProblem. Top and end are added to its problem.toml.
type verifyEdit struct {
	top, end string
	files    map[string]string
	// late leaves the stored answers as they were before the edit.
	late bool
}

func verifyJudge(t *testing.T) *judge.Judge {
	testenv.Need(t, "python3")
	return openJudge(t, judge.Options{})
}

func (e verifyEdit) verify(t *testing.T, j *judge.Judge) judge.Verification {
	t.Helper()
	dir := t.TempDir()
	save := func(files map[string]string) (*judge.Problem, []judge.Submission) {
		var submissions []judge.Submission
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if folder, base := path.Split(name); folder == "" {
				writeFiles(t, dir, name, files[name])
			} else if files[name] != "" {
				submissions = append(submissions, judge.Submission{Name: name, Folder: path.Clean(folder), Files: []judge.File{{Name: base, Data: []byte(files[name])}}})
			}
		}
		return loadProblem(t, dir), submissions
	}
	edited := maps.Clone(soundProblem)
	maps.Copy(edited, e.files)
	edited["problem.toml"] = strings.NewReplacer("#top", e.top, "#end", e.end).Replace(edited["problem.toml"])
	before := edited
	if e.late {
		before = soundProblem
	}
	p, _ := save(before)
	if _, err := j.Regen(t.Context(), p, judge.RegenOptions{}); err != nil {
		t.Fatal(err)
	}
	stored, _ := os.ReadFile(filepath.Join(dir, "answers.toml"))
	p, submissions := save(edited)
	found, err := j.Verify(t.Context(), p, judge.VerifyOptions{Submissions: submissions})
	if err != nil {
		t.Fatal(err)
	}
	if after, _ := os.ReadFile(filepath.Join(dir, "answers.toml")); string(after) != string(stored) {
		t.Error("Verify changed answers.toml")
	}
	return found
}

func findingText(found judge.Verification, check string) string {
	f := found.Findings[slices.IndexFunc(found.Findings, func(f judge.Finding) bool { return f.Check == check })]
	return strings.Join(slices.Concat([]string{f.Status + ": " + f.Summary}, f.Details, []string{f.Hint}), "\n")
}

func TestVerifySoundProblem(t *testing.T) {
	found := verifyEdit{}.verify(t, verifyJudge(t))
	for _, f := range found.Findings {
		if want := map[bool]string{false: "ok", true: "skipped"}[f.Check == "generators"]; f.Status != want {
			t.Errorf("%+v, want %s", f, want)
		}
	}
	if len(found.Catches) != 1 || found.Catches[0].Submission != "wrong_answer/square.py" || !slices.Equal(found.Catches[0].Cases, []string{"nine"}) {
		t.Errorf("catches: %+v", found.Catches)
	}
	if timing := found.Timing; !found.Fit || timing == nil || timing.SlowestAccepted.Submission != "accepted/add.py" || timing.FastestTooSlow != nil {
		t.Errorf("fit is %v, with timing %+v", found.Fit, timing)
	}
}

func TestVerifyFinds(t *testing.T) {
	j := verifyJudge(t)
	type files = map[string]string
	newCase := func(source string) string { return "[[case]]\nname = 'new'\n" + source }
	const (
		checked = "[check]\nprogram = 'check.py'"
		same    = "import sys\nout, ans = (open(p).read().split() for p in sys.argv[2:4])\n"
	)
	edit := func(old, now string) string { return strings.Replace(soundProblem["problem.toml"], old, now, 1) }
	for name, test := range map[string]struct {
		verifyEdit
		check, want string
	}{
		"an input out of range": {verifyEdit{end: newCase("input_file = 'new.in'"), files: files{"new.in": "10"}, late: true},
			"inputs", `^error.*case "new": line 1: n: is 10, but must be from 0 to 9`},
		"an input that the validator refuses": {verifyEdit{top: "validator = 'v.py'", files: files{"v.py": "import sys\nif input() == '9': sys.exit('too round')"}, late: true},
			"inputs", `^error.*case "nine".*too round`},
		"inputs that nothing checks": {verifyEdit{files: files{"problem.toml": edit("[[param]]\nname = \"n\"\ntype = \"int\"\nrange = [0, 9]", "")}},
			"inputs", `^advice: nothing checks them`},
		"checks that an error blocks": {verifyEdit{end: newCase("input_file = 'new.in'"), files: files{"new.in": "x"}, late: true},
			"submissions", `^skipped`},
		"a generator that fails": {verifyEdit{end: newCase("generate = 'g.py'"), files: files{"g.py": "1 / 0"}, late: true},
			"inputs", `^error.*generator g.py.*ZeroDivisionError`},
		"a deterministic generator": {verifyEdit{end: newCase("generate = 'g.py'"), files: files{"g.py": "print(5)"}},
			"generators", `^ok: 1 input`},
		"a generator seeded with the time": {verifyEdit{end: newCase("generate = 'g.py'"), files: files{"g.py": "import time\nprint(' ' * (int(time.time()) % 3600), 5)"}},
			"generators", `^error.*case "new": a second run gave another input`},
		"a stress generator that ignores its seed": {verifyEdit{top: "generator = 'g.py {seed} {size}'", files: files{"g.py": "import os\nprint(*(' \\t'[b % 2] for b in os.urandom(64)), 5)"}},
			"generators", `^error.*seed 1.*a second run gave another input`},
		"a stress generator of invalid inputs": {verifyEdit{top: "generator = 'g.py {seed} {size}'", files: files{"g.py": "import sys\nprint(sys.argv[2])"}},
			"generators", `^error.*n:? is 30`},
		"a repeat in another spelling": {verifyEdit{end: newCase("input = ' 9 '")},
			"repeats", `^error.*case "new" has the input of case "nine"`},
		"random cases that coincide": {verifyEdit{end: newCase("random = { count = 11, seed = 1 }")},
			"repeats", `^advice.*another seed`},
		"one input in two groups": {verifyEdit{files: files{"problem.toml": "[[group]]\nname = 'a'\npoints = 1\n[[group]]\nname = 'b'\npoints = 1\n" +
			"[[case]]\nname = 'x'\ngroup = 'a'\ninput = '1'\nexpect = 2\n[[case]]\nname = 'y'\ngroup = 'b'\ninput = '1'\nexpect = 2"}},
			"repeats", `^ok`},
		"a bound that no case reaches": {verifyEdit{files: files{"problem.toml": edit("[0, 9]", "[0, 99]")}},
			"bounds", `^advice.*n: range goes up to 99, but the cases only to 9`},
		"a missing answer": {verifyEdit{end: newCase("input = '5'"), late: true},
			"answers", `^error.*case "new": no answer is stored.*gavel regen`},
		"a changed input": {verifyEdit{files: files{"problem.toml": edit(`"9"`, `" 9"`)}, late: true},
			"answers", `^error.*case "nine": the input has changed`},
		"a changed answer": {verifyEdit{files: files{"double.py": "print(3 * int(input()))"}, late: true},
			"answers", `^error.*case "nine": the stored answer is 18, but the reference gives 27`},
		"an edited reference": {verifyEdit{files: files{"double.py": "print(int(input()) * 2)"}, late: true},
			"answers", `^error.*the answers are the same`},
		"a wrong expect": {verifyEdit{end: newCase("input = '5'\nexpect = 11"), late: true},
			"answers", `^error.*case "new": expect is 11, but the reference gives 10`},
		"a reference that fails": {verifyEdit{files: files{"double.py": "print(18 // int(input()))"}, late: true},
			"answers", `^error.*case "zero".*ZeroDivisionError`},
		"a sound checker": {verifyEdit{end: checked, files: files{"check.py": same + "sys.exit(int(out != ans))"}},
			"checker", `^ok.*rejects junk`},
		"a checker that refuses the reference": {verifyEdit{end: checked, files: files{"check.py": same + "sys.exit('no' if out == ['0'] else 0)"}},
			"checker", `^error.*case "zero": the reference gets WA: no`},
		"a checker that accepts anything": {verifyEdit{end: checked, files: files{"check.py": "pass", "wrong_answer/square.py": ""}},
			"checker", `^advice.*accepts an empty output`},
		"a checker that fails on junk": {verifyEdit{end: checked, files: files{"check.py": same + "sys.exit(3 if not out else int(out != ans))"}},
			"checker", `^advice.*case "zero" with an empty output: checker check.py exited with code 3`},
		"an interactor that refuses the reference": {verifyEdit{end: checked + "\ninteractive = true", files: files{"check.py": "import sys\nprint(1, flush=True)\ninput()\nsys.exit(1)"}, late: true},
			"checker", `^error.*the reference gets WA`},
		"a wrong submission that no case catches": {verifyEdit{files: files{"wrong_answer/table.py": "print({0: 0}.get(int(input()), 18))"}},
			"submissions", `^error: 2 of 3.*wrong_answer/table.py got AC: no case catches it`},
		"an accepted submission that is wrong": {verifyEdit{files: files{"accepted/add.py": "print(0)"}},
			"submissions", `^error.*accepted/add.py got WA on case "nine": expected 18, got 0`},
		"no wrong submission": {verifyEdit{files: files{"wrong_answer/square.py": ""}},
			"submissions", `^advice.*none is wrong on purpose`},
		"no submission": {verifyEdit{files: files{"wrong_answer/square.py": "", "accepted/add.py": ""}},
			"submissions", `^advice: there are none`},
		"a submission in no known language": {verifyEdit{files: files{"accepted/add.cob": "STOP RUN."}},
			"submissions", `^advice.*1 could not be run.*add.cob`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found := test.verify(t, j)
			if got := findingText(found, test.check); !regexp.MustCompile("(?s)" + test.want).MatchString(got) {
				t.Errorf("%s:\n%s\nwant a match of %s", test.check, got, test.want)
			}
			if wantFit := !strings.HasPrefix(test.want, "^error") && test.want != "^skipped"; found.Fit != wantFit {
				t.Errorf("fit is %v: %+v", found.Fit, found.Findings)
			}
		})
	}
}

// The submissions spin until they have used a set CPU time, so the load of the
// machine does not matter.
func TestVerifyRunsPastTheLimit(t *testing.T) {
	spin := func(seconds string) string {
		return "import time\nn = int(input())\nwhile n and time.process_time() < " + seconds + ": pass\nprint(2 * n)"
	}
	found := verifyEdit{files: map[string]string{
		"problem.toml":                strings.Replace(soundProblem["problem.toml"], `"20s"`, "'0.15s'\ntime_factor = { python = 2 }", 1),
		"accepted/add.py":             spin("0.5"),
		"time_limit_exceeded/spin.py": spin("99"),
	}}.verify(t, verifyJudge(t))
	timing := cmp.Or(found.Timing, &judge.Timing{})
	accepted, slow := timing.SlowestAccepted, timing.FastestTooSlow
	if accepted == nil || accepted.Stopped || accepted.Case != "nine" || accepted.CPUMillis < 450 || accepted.TimeFactor != 2 {
		t.Errorf("slowest accepted: %+v", accepted)
	}
	if slow == nil || !slow.Stopped || slow.Submission != "time_limit_exceeded/spin.py" {
		t.Errorf("fastest too slow: %+v", slow)
	}
	if got := findingText(found, "time limit"); found.Fit || timing.SuggestedMillis != 1000 || !strings.HasPrefix(got, "advice: 150 ms is too tight") {
		t.Errorf("fit is %v, suggesting %g ms:\n%s", found.Fit, timing.SuggestedMillis, got)
	}
}
