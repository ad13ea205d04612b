package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/human"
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
	var messages, unanswered []string
	for i, name := range t.names {
		if verdicts[i] = spec.SKIP; !graded(i, a.part) {
			continue
		}
		verdicts[i] = spec.WA
		if given.Parts[i].Missing != "" {
			unanswered = append(unanswered, name)
		} else if r, err := a.check(ctx, partOf(given, i), partOf(a.c.Answer, i), CompareText); err != nil {
			return CheckResult{}, err
		} else if r.Accepted {
			verdicts[i] = spec.AC
		} else {
			messages = append(messages, fmt.Sprintf("part %s: %s", name, r.Message))
		}
	}
	if unanswered != nil {
		messages = append(messages, fmt.Sprintf(`found no answer for part %s: print a line such as "Part %d: 42" for each part`,
			human.List(unanswered, "or"), slices.Index(t.names, unanswered[0])+1))
	}
	return CheckResult{Accepted: messages == nil, Mismatch: check.Mismatch{Message: strings.Join(messages, "; ")}, parts: verdicts}, nil
}

func partOf(a Answer, i int) blob.Blob {
	if i >= len(a.Parts) {
		return blob.Blob{}
	}
	return blob.Of([]byte(a.Parts[i].Text))
}

// hint tells of the part that the output would pass alone.
func (t puzzle) hint(a *attempt, o Outcome, r Run) string {
	if hint := a.hint(o, r); hint != "" || o.Parts == nil || a.part != AllParts {
		return hint
	}
	given, err := t.answerIn(a)
	for i := range given.Parts {
		alone := *a
		alone.part = i
		read, _ := t.answerIn(&alone) // it has just been read without an error
		others := slices.Delete(slices.Clone(given.Parts), i, i+1)
		if err != nil || read.Parts[i].Missing != "" || slices.ContainsFunc(others, func(p check.PartAnswer) bool { return p.Missing == "" }) {
			continue
		}
		if mismatch, err := CompareText(a.c.Settings.Check, partOf(read, i), partOf(a.c.Answer, i)); mismatch == nil && err == nil {
			return fmt.Sprintf("%.40q is the answer to part %s, which --part %[2]s grades alone", read.Parts[i].Text, t.names[i])
		}
	}
	return ""
}

// explain shows what was printed, where that is not how it was read.
func (puzzle) explain(a *attempt, x execution, d *Detail) (err error) {
	if d.Printed, err = clip.Brief.Blob(a.output.Blob()); d.Printed == d.Got {
		d.Printed = ""
	}
	d.Parsed = d.Printed != "" && x.outcome.Verdict == spec.AC
	return a.explainExpected(d, err)
}
