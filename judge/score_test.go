package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

const twoParts = `
	[[part]]
	name = "1"
	pattern = '^len: (\d+)'
	[[part]]
	name = "2"
`

func TestParts(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{})
	for _, test := range []struct{ script, name, part, want, parts, message string }{
		{"say Part 1: 36; say noise; say Part two = 81", "", "", "AC 100/100: AC", "[{1 AC 50 50} {2 AC 50 50}]", ""},
		{"say 36; say 81", "", "", "AC 100/100: AC", "[{1 AC 50 50} {2 AC 50 50}]", ""},
		{"say Part 1: 81; say Part 2: 81", "", "", "WA 50/100: WA", "[{1 WA 0 50} {2 AC 50 50}]", "part 1: expected 36, got 81"},
		{"say len: 5; say len: 36", "", "", "WA 50/100: WA", "[{1 AC 50 50} {2 WA 0 50}]", "Part 2:"},
		{"say len: 36", "", "1", "AC 50/50: AC", "[{1 AC 50 50}]", ""},
		{"say 81", "astar.part2.go", "1", "AC 50/50: AC", "[{2 AC 50 50}]", ""},
		{"say 36; say 81; exit 1", "", "", "RE 0/100: RE", "[{1 RE 0 50} {2 RE 0 50}]", ""},
	} {
		p := writeProblem(t, twoParts+fmt.Sprintf("[[case]]\nname = 'a'\ninput = %q\nexpect = [36, 81]", test.script))
		r := gradeOne(t, j, p, judge.Submission{Name: test.name, Files: puppet.Files}, judge.GradeOptions{NoCache: true, Part: test.part})
		if wantSummary(t, r, test.want); fmt.Sprint(r.Parts) != test.parts || !strings.Contains(r.Cases[0].Message, test.message) {
			t.Errorf("%q: parts %v, message %q", test.script, r.Parts, r.Cases[0].Message)
		}
	}
}

func TestGroups(t *testing.T) {
	t.Parallel()
	toml := `group = [
		{ name = "late", points = 5, needs = ["blocked"] },
		{ name = "whole", points = 10 },
		{ name = "broken", points = 20 },
		{ name = "shared", points = 40, scoring = "each", needs = ["whole"] },
		{ name = "blocked", points = 25, needs = ["broken"] },
	]`
	for i, c := range [][2]string{
		{"whole", "say ok"}, {"broken", "say ok"}, {"broken", "exit 1"},
		{"shared", "say ok"}, {"shared", "say no"}, {"shared", "say no"},
		{"blocked", "say ok"}, {"late", "say ok"},
	} {
		toml += fmt.Sprintf("\n[[case]]\nname = '%[2]s %[1]d'\ngroup = %[2]q\ninput = %[3]q\nexpect = 'ok'", i, c[0], c[1])
	}
	j, p := openJudge(t, judge.Options{}), writeProblem(t, toml)
	r := gradeOne(t, j, p, puppet, noCache)
	wantSummary(t, r, "RE 23.33/100: AC AC RE AC WA WA AC AC")
	if got, want := fmt.Sprint(r.Groups), "[{late RE 0 5} {whole AC 10 10} {broken RE 0 20} {shared WA 13.33 40} {blocked RE 0 25}]"; got != want {
		t.Errorf("groups %s, want %s", got, want)
	}
	wantSummary(t, gradeOne(t, j, p, puppet, judge.GradeOptions{NoCache: true, Case: "blocked*"}), "AC 25/25: AC")
}
