package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// batch is a program that reads stdin and prints its answer. The other tasks embed it
// for what they do in the same way.
type batch struct{}

func (batch) ShowInput(input blob.Blob, size clip.Size) []Field {
	text, _ := size.Blob(input)
	return []Field{{Name: "input", Text: text}}
}

func (batch) ShowAnswer(a Answer, _ int, size clip.Size) (string, error) {
	return showText(a.Text, size)
}

func (batch) InputJSON(input blob.Blob) (json.RawMessage, *string, error) {
	text, err := input.Bytes()
	return nil, new(string(text)), err
}

func (batch) AnswerJSON(a Answer, _ int) (json.RawMessage, error) {
	text, err := a.Text.Bytes()
	return value.EncodeJSON(clip.Valid(string(text))), err
}

func (batch) FreeText() bool { return true }

func (batch) stdin(_ *blob.Store, input blob.Blob) (blob.Blob, error) { return input, nil }

func (batch) run(ctx context.Context, a *attempt) (execution, error) {
	if a.c.Settings.OutputFile != "" {
		return a.runToFile(ctx)
	}
	x, err := a.runAlone(ctx, a.output, nil)
	limit, o := a.solution.Limits.Output, &x.outcome
	if a.setup.Task.CountStderr && a.output.Blob().Size+x.run.stderrSize > limit && (o.Verdict == spec.AC || o.Verdict == spec.RE) {
		o.Verdict, o.Message = spec.OLE, "printed more than "+human.Bytes(limit)+" to stdout and stderr together"
	}
	return x, err
}

// runToFile takes the case's output file for the output.
func (a *attempt) runToFile(ctx context.Context) (execution, error) {
	printed := &blob.Ends{Keep: printedEnds}
	x, err := a.runAlone(ctx, printed, a.output)
	if x.printed = printed.Bytes(); x.outcome.Verdict == spec.AC && x.run.NoResult != "" {
		x.outcome.Verdict, x.outcome.Message = spec.WA, "the output file "+a.c.Settings.OutputFile+" "+x.run.NoResult
	}
	return x, err
}

func (batch) answerIn(a *attempt) (Answer, error) { return Answer{Text: a.output.Blob()}, nil }

func (batch) compare(ctx context.Context, a *attempt, given Answer) (CheckResult, error) {
	return a.check(ctx, given.Text, a.c.Answer.Text, a.compareOutput)
}

// maxPrompted is the size of the largest output in which prompts are looked for.
const maxPrompted = 256 << 10

func (a *attempt) compareOutput(how spec.Check, got, want blob.Blob) (*check.Mismatch, error) {
	if name := a.c.Settings.OutputFile; name != "" {
		mismatch, err := CompareText(how, got, want)
		if mismatch != nil {
			mismatch.Message = name + ": " + mismatch.Message
		}
		return mismatch, err
	} else if !how.Prompts || max(got.Size, want.Size) > maxPrompted {
		return CompareText(how, got, want)
	}
	input, inputErr := a.input.Head(maxPrompted)
	output, outputErr := got.Bytes()
	answer, answerErr := want.Bytes()
	if err := cmp.Or(inputErr, outputErr, answerErr); err != nil {
		return nil, err
	}
	var source strings.Builder
	if a.solution != nil {
		for _, file := range a.solution.Request.Files {
			source.Write(file.Data[:min(len(file.Data), maxPrompted)])
		}
	}
	return check.Prompted(how, source.String(), string(input), string(output), string(answer))
}

func (batch) hint(a *attempt, o Outcome, r Run) string { return a.hint(o, r) }

func (batch) explain(a *attempt, x execution, d *Detail) (err error) {
	if a.c.Settings.OutputFile != "" {
		d.Printed = clip.Ends(string(x.printed))
	} else if d.Got == "" || a.c.Settings.Check.Prompts && x.outcome.Verdict == spec.AC && !a.setup.Whole && !a.shownAsPrinted(d.Got) {
		d.Printed, err = clip.Brief.Blob(a.output.Blob())
	}
	return a.explainExpected(d, err)
}

// shownAsPrinted says that a check has left no prompt out of what it shows.
func (a *attempt) shownAsPrinted(shown string) bool {
	output, _ := a.output.Blob().Head(hintedBytes) // it has just been compared
	return strings.HasPrefix(strings.TrimSpace(shown), strings.TrimSpace(string(output)))
}

// CompareText returns nil where an output is right.
func CompareText(how spec.Check, got, want blob.Blob) (mismatch *check.Mismatch, err error) {
	err = got.Read(func(output *io.SectionReader) error {
		return want.Read(func(answer *io.SectionReader) (err error) {
			mismatch, err = check.Output(how, output, answer)
			return err
		})
	})
	return mismatch, err
}
