package judge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// answer is what a program gave, or should give: parts for a puzzle in parts, and
// otherwise text, which for a function is JSON.
type answer struct {
	text  blob.Blob
	parts []check.PartAnswer
}

// loadAnswers gives each case the author's answer or the stored one. Its error
// names the cases that have neither, or a stored one for another input.
func (e *examiner) loadAnswers(ctx context.Context, cases []*testCase) error {
	var missing, stale []string
	generated := false
	for _, tc := range cases {
		source := tc.Expect
		switch {
		case source != nil:
		case !e.needsAnswers():
			continue
		case tc.Stored == nil && e.StoredFault != nil:
			return e.StoredFault
		case tc.Stored == nil:
			missing = append(missing, tc.Name)
			continue
		case tc.Stored.InputHash != tc.input.Hash:
			stale, generated = append(stale, tc.Name), generated || tc.Input.Generate != nil
			continue
		default:
			source = tc.Stored
		}
		var err error
		if tc.answer, err = e.readAnswer(ctx, source); err != nil {
			return err
		}
	}
	whyStale := "stale answer for %s: the input has changed"
	if generated {
		whyStale += ", or a generator prints another each time"
	}
	return errors.Join(e.regenFault("no answer for %s", missing), e.regenFault(whyStale, stale))
}

// needsAnswers is false where the author's program judges with no answer to go by.
func (e *examiner) needsAnswers() bool {
	return e.Check.CompareOutputFile || !e.Interactive && (e.Check.Program == nil || e.Reference != nil)
}

func (e *examiner) readAnswer(ctx context.Context, source *spec.Answer) (read answer, err error) {
	for _, part := range source.Parts {
		read.parts = append(read.parts, check.PartAnswer{Text: part})
	}
	if source.File == "" {
		read.text = blob.Of([]byte(source.Text))
	} else {
		read.text, err = e.store.File(ctx, source.File, blob.Raw)
	}
	return read, err
}

func (e *examiner) regenFault(format string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	const shown = 5
	var quoted []string
	for _, name := range names[:min(shown, len(names))] {
		quoted = append(quoted, fmt.Sprintf("case %q", name))
	}
	list := strings.Join(quoted, ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	what, regen := fmt.Sprintf(format, list), "run "+e.Command("regen")
	if e.Reference == nil {
		return &spec.Fault{Where: e.File, What: what, Hint: `give each an expect, or name a solution with reference = "FILE" and ` + regen}
	}
	return &spec.Fault{Where: filepath.Join(filepath.Dir(e.File), "answers.toml"), What: what, Hint: regen}
}

// referenceChanged says that the reference's sources are here, and are not those
// that made the stored answers.
func (e *examiner) referenceChanged() bool {
	if e.Reference == nil || e.ReferenceHash == "" {
		return false
	}
	source, err := e.judge.languages.ReadProgram(e.Reference.Path)
	return err == nil && source.Hash() != e.ReferenceHash
}

// badResult is why what a function returned is not a value of its type.
type badResult struct{ error }

// answerIn finds the answer in the output of a run that succeeded. For a function
// the error may be a badResult, which wraps value.ErrNoResult if it never returned.
func (e *examiner) answerIn(output blob.Blob, part int) (given answer, err error) {
	switch {
	case e.Function != nil:
		wire, err := output.Bytes()
		if err != nil {
			return answer{}, err
		}
		result, err := e.Signature.Returns.DecodeResult(wire)
		if err != nil {
			return answer{}, badResult{err}
		}
		given.text = blob.Of(value.EncodeJSON(result))
	case len(e.Parts) > 0:
		err = output.Read(func(r *io.SectionReader) (err error) {
			given.parts, err = check.Parts(e.Parts, e.PartPatterns, part, r)
			return err
		})
	default:
		given.text = output
	}
	return given, err
}
