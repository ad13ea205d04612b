package judge_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

const verifiedPackage = `
-- problem.yaml --
problem_format_version: 2025-09
-- input_validators/range.py --
import sys
sys.exit(42 if int(input()) <= int(sys.argv[1]) else 0)
-- data/secret/test_group.yaml --
input_validator_args: {range: ["5"]}
-- data/secret/1.in --
5
-- data/secret/1.ans --
ok
-- data/secret/2.in --
-> 1.in
-- data/secret/2.ans --
ok
-- data/invalid_input/big.in --
6
-- data/invalid_input/big.yaml --
input_validator_args: ["5"]
-- data/valid_output/test_group.yaml --
input_validator_args: ["5"]
-- data/valid_output/loud.in --
1
-- data/valid_output/loud.ans --
ok
-- data/valid_output/loud.out --
OK
-- submissions/accepted/ok.py --
print("ok")
-- submissions/wrong_answer/no.py --
print("no")
`

func TestVerifyPackage(t *testing.T) {
	testenv.Need(t, "python3")
	j := openJudge(t, judge.Options{})
	for _, test := range []struct {
		file, content string
		want          []string
	}{
		{"README", "", []string{
			"inputs ok: 2 cases valid by 1 validator", "checker ok: the default validator; right on 1 given output",
			"submissions ok: 2 of 2", "rounded up to a multiple of 1s",
		}},
		{"input_validators/more.nim", "", []string{"inputs advice", "not run: validator input_validators/more.nim"}},
		{"data/secret/1.in", "6\n", []string{"inputs error", "invalid input: validator input_validators/range.py exited with code 0"}},
		{"data/invalid_input/big.in", "2\n", []string{"inputs error", "every input validator accepts it"}},
		{"input_validators/more.ctd", "\ufeffINT(1, 5) NEWLINE\r\n", []string{"inputs ok: 2 cases valid by 2 validators"}},
		{"input_validators/more.ctd", "INT(1, 4) NEWLINE", []string{"inputs error", `validator more.ctd: line 1: expected an integer from 1 to 4, found "5"`}},
		{"input_validators/more.ctd", "INT(1, n)", []string{"inputs error", "validator more.ctd: line 1 of the script: n has no value"}},
		{"input_validators/more.ctd", "INT(1", []string{"inputs advice", "not run: input_validators/more.ctd (line 1 of the script"}},
		{"data/valid_output/loud.out", "no\n", []string{"checker error", "the output is rejected"}},
	} {
		dir := writePackage(t, txtar.Parse([]byte(verifiedPackage)))
		writeFiles(t, dir, test.file, test.content)
		p := loadProblem(t, dir)
		var options judge.VerifyOptions
		if test.file == "README" {
			options.Submissions, _ = judge.Collect(p, nil, judge.CollectOptions{})
		} else {
			p = p.WithTimeLimit(1e9)
		}
		found, err := j.Verify(t.Context(), p, options)
		if err != nil {
			t.Fatal(err)
		}
		var text string
		for _, f := range found.Findings {
			text += fmt.Sprintf("%s %s: %s %s\n", f.Check, f.Status, f.Summary, f.Details)
		}
		if found.Fit == strings.Contains(test.want[0], "error") || slices.ContainsFunc(test.want, func(piece string) bool { return !strings.Contains(text, piece) }) {
			t.Errorf("with %s, want %q in:\n%s", test.file, test.want, text)
		}
	}
}

func TestVerifyNamesTheSlowestAccepted(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "gcc")
	dir := puppetPackage(t, "problem_format_version: 2025-09\nlimits: {time_limit: 5}", "burn 100; say no", "wrong_answer")
	writeFiles(t, dir, "submissions/accepted/ok.c", "int puts(const char *); int main(void) { puts(\"ok\"); }")
	p := loadProblem(t, dir)
	own, _ := judge.Collect(p, nil, judge.CollectOptions{})
	found, err := openJudge(t, judge.Options{}).Verify(t.Context(), p, judge.VerifyOptions{Submissions: own})
	if err != nil {
		t.Fatal(err)
	}
	details := strings.Join(found.Findings[7].Details, "\n")
	if timing := found.Timing; timing.SlowestAccepted.Submission != "accepted/ok.c" || timing.SlowestInTime.Submission != "wrong_answer/puppet.go" ||
		!regexp.MustCompile(`^slowest accepted: .*accepted/ok.c.*\nslowest that must be in time: .*wrong_answer/puppet.go`).MatchString(details) {
		t.Errorf("got %+v\n%s", timing, details)
	}
}
