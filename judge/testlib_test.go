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
		wantSummary(t, gradeOne(t, j, p, puppet, noCache), "AC 100/100: AC")
		if strings.Contains(notices, "nothing checks") != warns {
			t.Errorf("%q: the notices are %q", script, notices)
		}
	}
}

func TestInteractorsOutputFileIsCompared(t *testing.T) {
	t.Parallel()
	const toml = "[check]\nprogram = 'puppet.go'\ninteractive = true\ncompare_output_file = true\n"
	gradeRows(t, toml, []row{
		{"say exit; save feedback/case.out ok", judge.AC, ""},
		{"say exit; save feedback/case.out no", judge.WA, "no"},
		{"say exit", judge.WA, "ok"},
		{"say exit; save feedback/case.out ok; exit 1", judge.WA, "rejected"},
	})

	j := openJudge(t, judge.Options{})
	p := writeProblem(t, "reference = 'puppet.go'\n"+toml+"[[case]]\nname = 'a'\ninput = 'say exit; save feedback/case.out 7'")
	found, err := j.Regen(t.Context(), p, judge.RegenOptions{})
	if err != nil || len(found.Changes) != 1 || found.Changes[0].New != "7" {
		t.Fatalf("regen: %+v, %v", found, err)
	}
	wantSummary(t, gradeOne(t, j, loadProblem(t, p.Dir()), puppet, noCache), "AC 100/100: AC")
}
