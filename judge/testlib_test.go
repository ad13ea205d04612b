package judge_test

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

func TestInteractorThatExpectsACheckerIsPointedOut(t *testing.T) {
	for script, warns := range map[string]bool{"say exit; save feedback/case.out 7": true, "say exit": false} {
		var notices string
		j := openJudge(t, judge.Options{Notify: func(n judge.Notice) { notices += n.Text }})
		p := writeProblem(t, "[check]\nprogram = 'puppet.go'\ninteractive = true\n"+scripted(script))
		wantSummary(t, gradeOne(t, j, p, puppet, afresh), "AC 100/100: AC")
		if strings.Contains(notices, "nothing checks") != warns {
			t.Errorf("%q: the notices are %q", script, notices)
		}
	}
}
