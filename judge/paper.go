package judge

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/spec"
)

// paper is what submissions are graded on: cases with their inputs and answers.
type paper struct {
	*examiner

	cases []*testCase
	// caseKeys name each case's input and answer, and rulesKey all else of the
	// problem that can change an outcome, but for the limits.
	caseKeys []cache.Key
	rulesKey cache.Key
}

// setPaper makes the selected cases ready, or says all that is wrong with them.
func (e *examiner) setPaper(ctx context.Context, selected []*spec.Case) (*paper, error) {
	cases, err := e.loadInputs(ctx, selected)
	if err != nil {
		return nil, err
	}
	if err := e.loadAnswers(ctx, cases); err != nil {
		return nil, err
	}
	if e.referenceChanged() {
		e.judge.warn("%s: the reference has changed since the answers were made; run %s", e.Slug, e.Command("regen"))
	}
	return e.newPaper(ctx, cases)
}

// newPaper takes cases that have their answers.
func (e *examiner) newPaper(ctx context.Context, cases []*testCase) (*paper, error) {
	checker, err := e.buildChecker(ctx)
	if err != nil {
		return nil, err
	}
	// Where the checker lies changes nothing.
	check := e.Check
	if check.Program != nil {
		check.Program = &spec.Program{Args: check.Program.Args}
	}
	p := &paper{
		examiner: e,
		cases:    cases,
		caseKeys: make([]cache.Key, len(cases)),
		rulesKey: cache.NewKey(e.judge.Sandbox(), check, checker, e.Interactive, e.Parts, e.PartPatterns, e.inputAs, e.verbose),
	}
	for i, tc := range cases {
		// A sample keeps a fuller Detail, which is not worth a second run to a package that repeats it.
		p.caseKeys[i] = cache.StableKey(tc.input.Hash, tc.answer.text.Hash, tc.answer.parts, tc.Sample && e.Package == nil, e.packageKey(tc))
	}
	return p, nil
}

// buildChecker returns the key of the checker or interactor, if there is one. Built
// ahead, it cannot use up a submission's wall time, or fail once for each.
func (e *examiner) buildChecker(ctx context.Context) (cache.Key, error) {
	if e.Check.Program == nil {
		return "", nil
	}
	checker, err := e.author(ctx, checkerRole, e.Check.Program)
	if err != nil {
		return "", err
	}
	return checker.key, e.judge.pool.Do(ctx, func(s *seat) error {
		_, err := checker.build(ctx, s.slot)
		return err
	})
}

func selectCases(p *spec.Problem, options GradeOptions) []*spec.Case {
	var selected []*spec.Case
	for i := range p.Cases {
		c := &p.Cases[i]
		if options.trial != nil && !options.trial.selects(c.Name) {
			continue
		}
		if (c.Sample || !options.SamplesOnly) && (options.Case == "" || matches(options.Case, c.Name)) {
			selected = append(selected, c)
		}
	}
	return selected
}

// matches lets * span slashes: a case's name is text, not a path.
func matches(glob, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched || glob == name
}

// checkOptions refuses a selection that fits none of the problems. Where it fits
// only some, the others' submissions are skipped.
func checkOptions(jobs []Job, options GradeOptions) error {
	for _, name := range options.InputAs {
		if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, "/\\\x00") {
			return &spec.Fault{What: fmt.Sprintf("the input cannot be called %q", name), Hint: "give a plain file name, such as input.txt"}
		}
	}
	var fault error
	seen := map[*Problem]bool{}
	for _, job := range jobs {
		if !seen[job.Problem] {
			seen[job.Problem] = true
			if fault = checkSelection(job.Problem.spec, options); fault == nil {
				break
			}
		}
	}
	return fault
}

func checkSelection(p *spec.Problem, options GradeOptions) error {
	switch {
	case options.Part != "" && !slices.Contains(p.Parts, options.Part):
		return noSuchPart(p, options.Part)
	case len(selectCases(p, options)) > 0:
		return nil
	case options.Case != "" && len(p.Cases) > 0:
		return &spec.Fault{Where: p.File, What: fmt.Sprintf("no case matches %q", options.Case), Hint: fmt.Sprintf("the pattern must match a whole name, such as %q; * stands for any text", p.Cases[0].Name)}
	}
	return &spec.Fault{Where: p.File, What: "there are no samples", Hint: "set sample = true on a case"}
}

func noSuchPart(p *spec.Problem, name string) *spec.Fault {
	fault := &spec.Fault{Where: p.File, What: fmt.Sprintf("there is no part %q", name), Hint: "this problem is not a puzzle in parts"}
	if len(p.Parts) > 0 {
		fault.Hint = "the parts are " + strings.Join(p.Parts, ", ")
	}
	return fault
}
