package judge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// The reference need not be the fastest solution, only a right one.
const (
	referenceTimeFactor = 10
	referenceLeastTime  = 20 * time.Second
)

// reference is the author's solution, built.
type reference struct {
	*author
	contestant *contestant
}

func (e *examiner) buildReference(ctx context.Context) (*reference, error) {
	if e.Reference == nil {
		return nil, &spec.Fault{Where: e.File, What: "there is no reference", Hint: `name a solution with reference = "FILE"`}
	}
	a, err := e.author(ctx, referenceRole, e.Reference)
	if err != nil {
		return nil, err
	}
	c := e.newContestant(a.request.Source)
	c.setTime(max(referenceTimeFactor*c.time, referenceLeastTime))
	c.limits.Memory = max(c.limits.Memory, authorLimits.Memory)
	if _, err := e.buildChecker(ctx); err != nil {
		return nil, err
	}
	err = e.judge.pool.Do(ctx, func(s *seat) (err error) {
		c.program, err = a.build(ctx, s.slot)
		return err
	})
	return &reference{a, c}, err
}

// solve returns the reference's answer. That the reference failed is ErrInvalid.
// For an interactive problem the interactor must accept, and the answer, where one
// is needed, is its output file.
func (e *examiner) solve(ctx context.Context, s *seat, ref *reference, tc *testCase) (answer, error) {
	output := e.newSpool()
	defer output.Close()
	solved, err := e.solveInto(ctx, s, ref, tc, output)
	if err == nil && e.needsAnswers() {
		solved.text, err = e.store.Snapshot(ctx, solved.text, blob.Raw)
	}
	return solved, err
}

// overrun is the failure of an author's program that broke a limit.
type overrun struct{ error }

func (o overrun) Unwrap() error { return o.error }

// solveInto is solve for an answer that need only last as long as the spool.
func (e *examiner) solveInto(ctx context.Context, s *seat, ref *reference, tc *testCase, output *blob.Spool) (answer, error) {
	fault := func(what string) error {
		return e.caseFault(tc.Name, what, "mend the reference, or the input if that is what is wrong")
	}
	if e.Interactive {
		o, written, err := e.converse(ctx, s, ref.contestant, tc)
		if failed, ok := errors.AsType[checkerFailure](err); ok {
			return answer{}, e.caseFault(tc.Name, failed.Error(), "mend the interactor, or the input if that is what is wrong")
		}
		switch {
		case err != nil:
			return answer{}, err
		case o.Verdict != AC:
			return answer{}, fault(fmt.Sprintf("%s got %s: %s%s", ref.name, o.Verdict, o.Message, ref.quote(o.Detail.Stderr)))
		case e.needsAnswers():
			return answer{text: blob.Of(written)}, nil
		}
		return tc.answer, nil
	}
	r, _, err := e.runOn(ctx, s, ref.contestant, tc, output)
	if err != nil {
		return answer{}, err
	}
	if r.Broke != "" {
		return answer{}, overrun{fault(ref.failure(r))}
	} else if !r.succeeded() {
		return answer{}, fault(ref.failure(r))
	}
	solved, err := e.answerIn(output.Blob(), allParts)
	if bad, ok := errors.AsType[badResult](err); ok {
		if errors.Is(bad.error, value.ErrNoResult) {
			return answer{}, fault(ref.name + " exited before the function returned")
		}
		return answer{}, fault(ref.name + " " + bad.Error())
	} else if err != nil {
		return answer{}, err
	}
	for _, part := range solved.parts {
		if part.Missing != "" {
			return answer{}, fault(ref.name + ": " + part.Missing)
		}
	}
	return solved, nil
}
