package runner

import (
	"context"
	"path"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

// answerFiles is an output-only task: a submission is no program, but a file for each case.
type answerFiles struct{ batch }

func (answerFiles) hint(*attempt, Outcome, Run) string { return "" }

// run takes the file whose name, less its extension, ends the case's name best.
func (answerFiles) run(_ context.Context, a *attempt) (execution, error) {
	var found *spec.File
	wanted, best := a.c.Settings.AnswerName, 0
	for i, file := range a.solution.Answers {
		stem := strings.TrimSuffix(file.Name, path.Ext(file.Name))
		fit := 0
		for _, name := range []string{path.Base(stem), stem, file.Name} {
			if strings.HasSuffix("/"+wanted, "/"+name) {
				fit = max(fit, len(name))
			}
		}
		if wanted == "" && len(a.solution.Answers) == 1 {
			fit = 1
		}
		if fit > best && path.Ext(file.Name) != ".in" {
			found, best = &a.solution.Answers[i], fit
		}
	}
	switch limit := a.solution.Limits.Output; {
	case found == nil && wanted == "":
		return execution{outcome: Outcome{Verdict: spec.WA, Message: "the answer is one file, and there are " + human.Count(len(a.solution.Answers), "file")}}, nil
	case found == nil:
		return execution{outcome: Outcome{Verdict: spec.WA, Message: "there is no file for this case: name it " + path.Base(wanted) + ".out"}}, nil
	case int64(len(found.Data)) > limit:
		return execution{outcome: Outcome{Verdict: spec.OLE, Message: "the answer takes more than " + human.Bytes(limit)}}, nil
	}
	_, err := a.output.Write(text.Clean(found.Data))
	return execution{outcome: Outcome{Verdict: spec.AC}}, err
}
