package judge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

// inOneGroup is scripted for a problem that gives all or nothing.
func inOneGroup(scripts ...string) string {
	return "\n[[group]]\nname = 'all'\npoints = 10" + strings.ReplaceAll(scripted(scripts...), "[[case]]", "[[case]]\ngroup = 'all'")
}

func TestARunThatCannotMatterIsStopped(t *testing.T) {
	t.Parallel()
	// If the second run were not stopped, the test would not end in time.
	p := writeProblem(t, "[limits]\ntime = 600"+inOneGroup("nap 100; say no", "nap 3600000", "say ok"))
	r := gradeOne(t, openJudge(t, judge.Options{Jobs: 2}), p, puppet, judge.GradeOptions{NoCache: true, Until: judge.UntilScore})
	wantSummary(t, r, "WA 0/10: WA SKIP SKIP")
}

func TestCasesThatFailedOthersGoFirst(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{Jobs: 1})
	p := writeProblem(t, inOneGroup("say ok; nap 1", "say ok; nap 2", "say ok; nap 3", "say a trap", "say ok; nap 4"))
	var order []int
	options := judge.GradeOptions{NoCache: true, Until: judge.UntilScore}
	gradeOne(t, j, p, puppet, options)
	options.OnEvent = func(e judge.Event) {
		if e.Kind == judge.CaseJudged {
			order = append(order, e.CaseIndex)
		}
	}
	wantSummary(t, gradeOne(t, j, p, puppet, options), "WA 0/10: AC AC AC WA SKIP")
	if !slices.Equal(order, []int{0, 3, 1, 2}) {
		t.Errorf("the cases ran in the order %v", order)
	}
}

func TestACheckpointKeepsItsCases(t *testing.T) {
	t.Parallel()
	j, p := openJudge(t, judge.Options{}), writeProblem(t, scripted("say ok", "say no", "say ok; nap 1", "exit 3"))
	early := gradeOne(t, j, p, puppet, judge.GradeOptions{NoCache: true, Until: judge.UntilVerdict})
	wantSummary(t, early, "WA null/100: AC WA SKIP SKIP")
	// No case that runs again would print this.
	checkpoint := []byte(strings.ReplaceAll(string(early.Checkpoint), `"Got":"no`, `"Got":"saved`))
	whole := gradeOne(t, j, p, puppet, judge.GradeOptions{NoCache: true, Checkpoint: checkpoint, Priority: judge.Idle})
	wantSummary(t, whole, "WA 50/100: AC WA AC RE")
	if d := whole.Cases[1].Detail; !strings.HasPrefix(d.Got, "saved") || len(d.Input) != 1 || whole.Checkpoint != nil {
		t.Errorf("%+v, %s", d, whole.Checkpoint)
	}
}
