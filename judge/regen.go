package judge

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/internal/native"
	"github.com/gavel/gavel/judge/internal/spec"
)

// RegenOptions adjust one call of Regen.
type RegenOptions struct {
	// Check writes nothing.
	Check bool
	// OnProgress, where set, is called as each case ends, one call at a time.
	OnProgress func(done, total int)
}

// Regenerated is what Regen found.
type Regenerated struct {
	Cases int `json:"cases"`
	// Changes lists the stored answers that are new, different, stale or no longer needed.
	Changes []Change `json:"changes"`
	// Conflicts lists the cases where the reference (New) disagrees with an expect
	// (Old). Where there is one, nothing is written.
	Conflicts []Change `json:"conflicts"`
	// Differs says that the files on disk were not what Regen writes. That may be so
	// with no Changes, as after an edit to the reference.
	Differs bool `json:"differs"`
}

// Change is the old and the new answer of a case, clipped around the difference.
type Change struct {
	Case string `json:"case"`
	// Kind is "added", "changed", "removed", "input changed" (the answer is the
	// same), or "conflict".
	Kind string `json:"kind"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// Regen makes every input and runs the reference on it, whatever is cached, and
// replaces the stored answers at one stroke: after any failure the old ones are
// intact. Load the problem again to grade with the new ones.
func (j *Judge) Regen(ctx context.Context, p *Problem, options RegenOptions) (Regenerated, error) {
	e := j.examine(p, examination{afresh: true})
	defer e.close()
	cases, err := e.loadInputs(ctx, e.allCases())
	if err != nil {
		return Regenerated{}, err
	}
	return e.regen(ctx, cases, options)
}

// regen leaves each case with its expect, or else the reference's answer.
func (e *examiner) regen(ctx context.Context, cases []*testCase, options RegenOptions) (Regenerated, error) {
	found := Regenerated{Cases: len(cases), Changes: []Change{}, Conflicts: []Change{}}
	if e.Package != nil {
		// A package brings its answers, and nothing is ever written into it.
		return found, e.loadAnswers(ctx, cases)
	}
	referenceHash := ""
	if e.Reference != nil {
		ref, err := e.buildReference(ctx)
		if err != nil {
			return found, err
		}
		referenceHash = ref.request.Hash()
		if found.Conflicts, err = e.solveAll(ctx, ref, cases, options.OnProgress); err != nil {
			return found, err
		}
	} else if err := e.loadAnswers(ctx, cases); err != nil {
		return found, err
	}
	toStore := slices.DeleteFunc(slices.Clone(cases), func(tc *testCase) bool { return tc.Expect != nil || !e.needsAnswers() })
	var err error
	if found.Changes, err = e.changes(ctx, toStore); err != nil {
		return found, err
	}
	if err := ctx.Err(); err != nil {
		return found, err
	}
	found.Differs, err = native.SaveAnswers(e.Problem, referenceHash, storedForm(toStore), !options.Check && len(found.Conflicts) == 0)
	return found, err
}

func (e *examiner) solveAll(ctx context.Context, ref *reference, cases []*testCase, onProgress func(done, total int)) ([]Change, error) {
	conflicts := make([]Change, len(cases))
	var mu sync.Mutex
	done := 0
	err := e.eachCase(ctx, len(cases), func(ctx context.Context, s *seat, i int) (err error) {
		conflicts[i], err = e.solveAgainstExpect(ctx, s, ref, cases[i])
		mu.Lock()
		defer mu.Unlock()
		if done++; onProgress != nil {
			onProgress(done, len(cases))
		}
		return err
	})
	return slices.DeleteFunc(conflicts, func(c Change) bool { return c.Kind == "" }), err
}

func (e *examiner) solveAgainstExpect(ctx context.Context, s *seat, ref *reference, tc *testCase) (conflict Change, err error) {
	if tc.Expect == nil {
		tc.answer, err = e.solve(ctx, s, ref, tc)
		return Change{}, err
	}
	if tc.answer, err = e.readAnswer(ctx, tc.Expect); err != nil {
		return Change{}, err
	}
	solved, err := e.solve(ctx, s, ref, tc)
	if err != nil || !e.needsAnswers() {
		return Change{}, err
	}
	ruled, _, err := e.compare(ctx, s, tc, solved, allParts)
	if err != nil || ruled.accepted {
		return Change{}, err
	}
	return e.describeChange(tc.Name, "conflict", tc.answer, solved)
}

func (e *examiner) changes(ctx context.Context, cases []*testCase) ([]Change, error) {
	stored, err := native.LoadStored(e.Problem)
	if err != nil {
		return nil, err
	}
	old := map[string]*spec.Answer{}
	for i := range stored {
		old[stored[i].Case] = &stored[i].Answer
	}
	changes := []Change{}
	note := func(name string, was *spec.Answer, now *testCase) error {
		change, err := e.change(ctx, name, was, now)
		if change.Kind != "" {
			changes = append(changes, change)
		}
		delete(old, name)
		return err
	}
	for _, tc := range cases {
		if err := note(tc.Name, old[tc.Name], tc); err != nil {
			return nil, err
		}
	}
	for _, left := range stored {
		if err := note(left.Case, old[left.Case], nil); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// change has no Kind where the stored answer is the case's, or both are nil.
func (e *examiner) change(ctx context.Context, name string, was *spec.Answer, now *testCase) (Change, error) {
	if was == nil && now == nil {
		return Change{}, nil
	} else if was == nil {
		return e.describeChange(name, "added", answer{}, now.answer)
	}
	old, err := e.readAnswer(ctx, was)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Change{}, err
	case now == nil:
		return e.describeChange(name, "removed", old, answer{})
	case old.text.Hash != now.answer.text.Hash || !slices.Equal(old.parts, now.answer.parts):
		return e.describeChange(name, "changed", old, now.answer)
	case was.InputHash != now.input.Hash:
		return e.describeChange(name, "input changed", old, now.answer)
	}
	return Change{}, nil
}

func (e *examiner) describeChange(name, kind string, old, now answer) (change Change, err error) {
	change = Change{Case: name, Kind: kind}
	if change.Old, err = e.showAnswer(old, allParts, briefly); err != nil {
		return change, err
	}
	if change.New, err = e.showAnswer(now, allParts, briefly); err != nil {
		return change, err
	}
	const shortAnswer = 200
	if change.Old != change.New && min(old.text.Size, now.text.Size) <= shortAnswer {
		return change, nil
	}
	// The starts may not show the difference.
	mismatch, err := compareOutput(spec.Check{Kind: spec.Exact}, now.text, old.text)
	if mismatch != nil && old.text.Size > 0 && now.text.Size > 0 {
		change.Old, change.New = mismatch.Expected, mismatch.Got
	}
	return change, err
}

func storedForm(cases []*testCase) []native.StoredAnswer {
	stored := make([]native.StoredAnswer, len(cases))
	for i, tc := range cases {
		text := tc.answer.text
		stored[i] = native.StoredAnswer{Case: tc.Name, Answer: spec.Answer{Text: string(text.Data), File: text.Path, InputHash: tc.input.Hash}}
		for _, part := range tc.answer.parts {
			stored[i].Parts = append(stored[i].Parts, part.Text)
		}
	}
	return stored
}
