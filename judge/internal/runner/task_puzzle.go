package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/spec"
)

// puzzle is a program that prints an answer for each part, among whatever else.
type puzzle struct {
	batch
	names, patterns []string
}

func graded(i, part int) bool { return part == AllParts || part == i }

func (t puzzle) ShowAnswer(a Answer, part int, size clip.Size) (string, error) {
	var lines []string
	for i, given := range a.Parts {
		if graded(i, part) && given.Missing == "" {
			lines = append(lines, fmt.Sprintf("Part %s: %s", t.names[i], given.Text))
		}
	}
	return size.Text(strings.Join(lines, "\n")), nil
}

func (puzzle) AnswerJSON(a Answer, part int) (json.RawMessage, error) {
	parts := make([]*string, len(a.Parts))
	for i, given := range a.Parts {
		if graded(i, part) && given.Missing == "" {
			parts[i] = new(clip.Valid(given.Text))
		}
	}
	return json.Marshal(parts)
}

func (puzzle) FreeText() bool { return false }

func (t puzzle) answerIn(a *attempt) (given Answer, err error) {
	err = a.output.Blob().Read(func(r *io.SectionReader) (err error) {
		given.Parts, err = check.Parts(t.names, t.patterns, a.part, r)
		return err
	})
	return given, err
}

// compare gives SKIP to the parts that are not graded.
func (t puzzle) compare(ctx context.Context, a *attempt, given Answer) (CheckResult, error) {
	verdicts := make([]spec.Verdict, len(t.names))
	var messages []string
	for i, name := range t.names {
		if verdicts[i] = spec.SKIP; !graded(i, a.part) {
			continue
		}
		verdicts[i] = spec.WA
		if missing := given.Parts[i].Missing; missing != "" {
			messages = append(messages, missing)
		} else if r, err := a.check(ctx, partOf(given, i), partOf(a.c.Answer, i), CompareText); err != nil {
			return CheckResult{}, err
		} else if r.Accepted {
			verdicts[i] = spec.AC
		} else {
			messages = append(messages, fmt.Sprintf("part %s: %s", name, r.Message))
		}
	}
	return CheckResult{Accepted: messages == nil, Mismatch: check.Mismatch{Message: strings.Join(messages, "; ")}, parts: verdicts}, nil
}

func partOf(a Answer, i int) blob.Blob {
	if i >= len(a.Parts) {
		return blob.Blob{}
	}
	return blob.Of([]byte(a.Parts[i].Text))
}

func (puzzle) explain(a *attempt, _ execution, d *Detail) (err error) {
	if d.Printed, err = clip.Brief.Blob(a.output.Blob()); d.Printed == d.Got {
		d.Printed = ""
	}
	return a.explainExpected(d, err)
}
