package icpc

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/expect"
	"github.com/gavel/gavel/judge/internal/score"
	"github.com/gavel/gavel/judge/internal/spec"
)

// runsOf reads verdicts such as "AC WA -": "-" was not selected, AC=3 has a
// score.txt, AC*0.5 a multiplier, and WA:text a message.
func runsOf(text string) (runs []score.Mark) {
	for _, word := range strings.Fields(text) {
		var run score.Mark
		word, run.Feedback.Message, _ = strings.Cut(word, ":")
		word, multiplier, multiplied := strings.Cut(word, "*")
		word, score, scored := strings.Cut(word, "=")
		if multiplied {
			run.Feedback.Multiplier = &multiplier
		}
		if scored {
			run.Feedback.Score = &score
		}
		run.Verdict = spec.Verdict(strings.Trim(word, "-"))
		runs = append(runs, run)
	}
	return runs
}

// twoGroups loads a package with a sample and two groups of two cases.
func twoGroups(t *testing.T, more files) *spec.Problem {
	t.Helper()
	all := files{"data/sample/1.*": "", "data/secret/a/1.*": "", "data/secret/a/2.*": "", "data/secret/b/1.*": "", "data/secret/b/2.*": ""}
	maps.Copy(all, more)
	return load(t, all)
}

func checkScores(t *testing.T, p *spec.Problem, cases map[string]string) {
	t.Helper()
	for runs, want := range cases {
		total, err := score.Of(p, runsOf(runs), -1, nil)
		if err != nil {
			equal(t, runs, err, want)
		} else {
			equal(t, runs, fmt.Sprintf("%s %v/%v", total.Verdict, total.Score, total.MaxScore), want)
		}
	}
}

var subtasks = files{
	"problem.yaml":                "type: scoring",
	"data/testdata.yaml":          "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
	"data/secret/testdata.yaml":   "grader_flags: first_error accept_if_any_accepted",
	"data/secret/a/testdata.yaml": "on_reject: break\naccept_score: 30\ngrader_flags: min",
	"data/secret/b/testdata.yaml": "on_reject: break\naccept_score: 70\ngrader_flags: min",
}

func TestLegacyScores(t *testing.T) {
	checkScores(t, twoGroups(t, subtasks), map[string]string{
		"AC AC AC AC AC":      "AC 100/100",
		"WA AC AC AC AC":      "AC 100/100",
		"AC AC TLE AC AC":     "AC 70/100",
		"AC WA RE MLE SKIP":   "WA 0/100",
		"- AC AC - -":         "AC 30/100",
		"AC AC=20 AC AC WA":   "AC 20/100",
		"AC AC=99 AC=99 AC -": "secret scores 169, above its range, which ends at 100",
		"AC AC=x AC AC AC":    `on secret/a/1 the output validator wrote "x" to score.txt, which is not a number`,
	})
	checkScores(t, twoGroups(t, files{"problem.yaml": "type: scoring"}), map[string]string{
		"AC AC AC AC AC": "AC 5/5",
		"AC AC WA RE AC": "WA 2/5",
	})
	checkScores(t, twoGroups(t, files{"problem.yaml": "type: scoring", "data/testdata.yaml": "on_reject: continue\nreject_score: -1\ngrader_flags: max avg"}), map[string]string{
		"AC WA TLE OLE MLE": "MLE 0/1",
		"AC AC WA AC AC":    "WA 0.75/1",
	})
}

func TestCustomGraderSeesTheFormatsVerdicts(t *testing.T) {
	p := twoGroups(t, files{"problem.yaml": "type: scoring", "graders/g.py": "", "data/secret/b/testdata.yaml": "grading: custom\ngrader_flags: x y\non_reject: continue"})
	total, err := score.Of(p, runsOf("AC AC AC MLE AC=2.5"), -1, func(args []string, stdin string) (string, error) {
		equal(t, "call", fmt.Sprintf("%v %q", args, stdin), `[x y] "RTE 0\nAC 2.5\n"`)
		return "AC 40\n", nil
	})
	equal(t, "total", []any{total.Verdict, total.Score, err}, "[AC 43 <nil>]")
	_, err = score.Of(p, runsOf("AC AC AC AC AC"), -1, func([]string, string) (string, error) { return "fine", nil })
	equal(t, "bad grader", err, `for secret/b the grader printed "fine", not a verdict and a score`)
}

func TestAggregatedScores(t *testing.T) {
	groups := func(a, b string) *spec.Problem {
		return twoGroups(t, files{"problem.yaml": modern + "type: scoring", "data/secret/a/test_group.yaml": a, "data/secret/b/test_group.yaml": b})
	}
	const on = "on secret/b/1 the output validator "
	checkScores(t, groups("max_score: 30", "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/a"), map[string]string{
		"WA=5 AC AC AC AC":      "WA 100/100",
		"AC AC AC AC TLE":       "TLE 65/100",
		"AC AC WA AC AC":        "WA 0/100",
		"AC AC AC AC*0.2 AC=10": "AC 47/100",
		"AC AC AC AC=36 AC":     on + `wrote "36" to score.txt, which is not a number from 0 to 35`,
		"AC AC AC AC*nan AC":    on + `wrote "nan" to score_multiplier.txt, which is not a number from 0 to 1`,
		"AC AC AC AC=1*1 AC":    on + "wrote both score.txt and score_multiplier.txt",
		"AC AC AC WA=0 AC":      on + "gave a score to an output that it rejected",
		"AC AC=1 AC AC AC":      "on secret/a/1 the output validator gave a score in a pass-fail group",
	})
	checkScores(t, groups("scoring: {score: 30, aggregation: min}", "max_score: 80"), map[string]string{
		"AC AC*0.5 AC=20 WA AC": "WA 15/100",
		"AC AC AC AC AC":        "secret scores 110, above its max_score of 100",
	})
	checkScores(t, twoGroups(t, files{"problem.yaml": modern + "type: scoring"}), map[string]string{"AC AC WA AC AC": "WA 75/100"})
	checkScores(t, twoGroups(t, files{"problem.yaml": modern + "type: scoring", "data/secret/test_group.yaml": "max_score: unbounded"}), map[string]string{
		"AC AC=500 AC=1 WA AC=2": "WA 503/0",
		"AC AC=1 AC=1 AC AC":     on + "wrote no score.txt, which a group with no max_score needs",
	})
}

func own(name string) spec.Submission {
	folder, _, _ := strings.Cut(name, "/")
	return spec.Submission{Name: name, Folder: folder}
}

func check(p *spec.Problem, name, runs string) (met bool, remark string, err error) {
	r := expect.Result{Marks: runsOf(runs), Selection: strings.Contains(runs, "-")}
	for _, mark := range r.Marks {
		r.Verdict = r.Verdict.Then(mark.Verdict)
	}
	r.Total, err = score.Of(p, r.Marks, -1, nil)
	met, remark = expect.Check(p, own(name), r)
	return met, remark, err
}

// bounds returns the globs of cases on which a submission must be in time, and too slow.
func bounds(p *spec.Problem, name string) string {
	globs := map[spec.Bound][]string{}
	for _, rule := range p.Expectations.For(own(name)) {
		globs[rule.Bound] = append(globs[rule.Bound], rule.Cases)
	}
	return fmt.Sprintf("%q %q", globs[spec.InTime], globs[spec.TooSlow])
}

func checkExpectations(t *testing.T, all files, cases map[string]bool) {
	t.Helper()
	all = maps.Clone(all)
	for key := range cases {
		name, _, _ := strings.Cut(key, " ")
		all["submissions/"+name+"/main.py"] = ""
	}
	p := twoGroups(t, all)
	for key, want := range cases {
		name, text, _ := strings.Cut(key, " ")
		if met, remark, err := check(p, name, text); met != want || err != nil || name != "" && !met && remark == "" {
			t.Errorf("%s: %v %q, %v", key, met, remark, err)
		}
	}
}

func TestLegacyExpectations(t *testing.T) {
	checkExpectations(t, files{"problem.yaml": ""}, map[string]bool{
		" AC AC AC AC AC":                           true,
		" AC AC AC AC WA":                           false,
		"accepted/a AC AC AC AC TLE":                false,
		"wrong_answer/a AC AC AC AC AC":             false,
		"wrong_answer/a AC OLE AC AC AC":            true,
		"wrong_answer/a AC WA TLE AC AC":            true,
		"wrong_answer/a AC TLE WA AC AC":            false,
		"time_limit/a AC WA TLE AC AC":              true,
		"time_limit/a AC OLE AC AC AC":              true,
		"time_limit/a AC RE TLE AC AC":              false,
		"time_limit/a AC WA SKIP SKIP SKIP":         false,
		"run_time_exception/a AC WA MLE AC AC":      true,
		"compiler_error/a AC AC AC AC AC":           false,
		"partially_accepted/a AC AC WA AC AC":       false,
		"slow_do_not_use_for_tle/a AC TLE AC AC AC": true,
	})
	checkExpectations(t, subtasks, map[string]bool{
		"accepted/a WA AC AC AC AC":           true,
		"accepted/a AC AC AC WA AC":           false,
		"partially_accepted/a AC AC AC RE AC": true,
		"partially_accepted/a AC AC AC AC AC": false,
		"partially_accepted/a AC WA AC WA AC": false,
		"wrong_answer/a AC AC AC WA AC":       true,
	})
}

const submissionRules = `
time_limit_exceeded: {permitted: [AC, WA, TLE]}
run_time_error/*: {permitted: [AC, WA, RTE]}
other/{easy,small}*:
  secret/a: {permitted: [AC], score: 30}
  secret/b/*: {required: [TLE]}
other/half: {score: [20, 40], message: odd, language: python3, entrypoint: main.py}
accepted/slow: {use_for_time_limit: lower}
wrong_answer: {use_for_time_limit: false}
`

var ruled = files{
	"problem.yaml": modern + "type: scoring", "submissions/submissions.yaml": submissionRules,
	"data/secret/a/test_group.yaml": "max_score: 30", "data/secret/b/test_group.yaml": "max_score: 70",
}

func TestExpectations(t *testing.T) {
	checkExpectations(t, ruled, map[string]bool{
		"wrong_answer/a AC WA TLE AC AC":        false,
		"time_limit_exceeded/a AC WA TLE AC AC": true,
		"time_limit_exceeded/a AC WA AC AC AC":  false,
		"time_limit_exceeded/a AC OLE AC AC AC": false,
		"run_time_error/a AC WA RE AC AC":       false,
		"run_time_error/a AC AC MLE AC AC":      true,
		"brute_force/a AC TLE RE AC AC":         true,
		"brute_force/a AC TLE WA AC AC":         false,
		"rejected/a AC AC AC AC AC":             false,
		"rejected/a AC - - - -":                 true,
		"other/easy1 WA AC AC WA TLE":           true,
		"other/small AC AC TLE AC TLE":          false,
		"other/small AC AC AC AC WA":            false,
		"other/half AC AC AC WA:too_odd AC":     true,
		"other/half AC AC AC WA:even AC":        false,
		"other/half AC WA:odd AC AC AC":         false,
		"partially_accepted/a AC AC AC WA AC":   true,
	})
}

func TestTimeLimit(t *testing.T) {
	all := maps.Clone(ruled)
	for _, folder := range []string{"accepted", "wrong_answer", "run_time_error", "time_limit_exceeded", "brute_force"} {
		all["submissions/"+folder+"/a"] = ""
	}
	p := twoGroups(t, all)
	legacy := twoGroups(t, files{"problem.yaml": "", "submissions/wrong_answer/a": ""})
	for name, want := range map[string]string{
		"accepted/a": `[""] []`, "wrong_answer/a": "[] []", "run_time_error/a": `["" ""] []`, "brute_force/a": "[] []",
		"time_limit_exceeded/a": `[] [""]`, "other/easy": `["secret/a"] ["secret/b/*"]`,
	} {
		equal(t, name, bounds(p, name), want)
	}
	equal(t, "legacy bounds", bounds(legacy, "wrong_answer/a"), "[] []")
	equal(t, "multipliers", []any{p.Timing.Multiplier, legacy.Timing.Multiplier, legacy.Timing.Steps}, "[2 5 [1s]]")
}
