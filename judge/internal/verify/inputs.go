package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/value"
)

func (v *verifier) checkInputs(ctx context.Context) (Finding, error) {
	p := v.problem
	cases, err := v.preparer.Inputs(ctx, p.Cases, nil)
	if err != nil {
		return Finding{}, err
	}
	validators, notRun, err := v.preparer.Validators(ctx)
	if err != nil {
		return Finding{}, err
	}
	running := len(validators) - len(notRun)
	// A validator that is not run may be the one that rejects an invalid input.
	if err := v.testValidators(ctx, running > 0 && notRun == nil && !p.MoreValidators); err != nil {
		return Finding{}, err
	}
	if v.problem, err = v.preparer.Grouped(cases); err != nil {
		return Finding{}, err
	}
	v.cases, v.generated = cases, time.Now()
	var judges []string
	if p.Inputs.HasParams() {
		judges = append(judges, "the parameters")
	}
	if running > 0 {
		judges = append(judges, human.Count(running, "validator"))
	}
	f := Finding{Status: findingOK, Summary: human.Count(len(cases), "case") + " valid by " + human.List(judges, "and")}
	for _, item := range each.Distinct(slices.Concat(notRun, p.NotRun)) {
		f.Status, f.Details = findingAdvice, append(f.Details, "not run: "+item)
	}
	if judges == nil && !slices.ContainsFunc(cases, func(c *suite.Case) bool { return c.Input.Size > 0 }) {
		f.Status, f.Summary = findingSkipped, "no case has anything on stdin"
	} else if judges == nil {
		f.Status, f.Summary, f.Hint = findingAdvice, "nothing checks them", p.Hints.AddValidator
	}
	return f, nil
}

// eachTest makes the input and reads the answer of each of the problem's ValidatorTests.
func (v *verifier) eachTest(ctx context.Context, try func(context.Context, *runner.Slots, *spec.ValidatorTest, *suite.Case) error) error {
	return v.preparer.Each(ctx, len(v.problem.ValidatorTests), func(ctx context.Context, slots *runner.Slots, i int) error {
		test := &v.problem.ValidatorTests[i]
		c, err := v.preparer.Input(ctx, slots, &test.Case)
		if err == nil {
			err = v.preparer.Answers(ctx, []*suite.Case{c})
		}
		if err != nil {
			return err
		}
		return try(ctx, slots, test, c)
	})
}

func (v *verifier) testValidators(ctx context.Context, mustReject bool) error {
	return v.eachTest(ctx, func(ctx context.Context, slots *runner.Slots, test *spec.ValidatorTest, c *suite.Case) error {
		invalid, err := v.preparer.Validate(ctx, slots, c)
		switch {
		case invalid != nil && test.Kind != spec.InvalidInput && !test.AnyInput:
			return v.problem.CaseFault(c.Name, invalid.Reason, v.problem.Hints.InvalidInput)
		case err == nil && invalid == nil && test.Kind == spec.InvalidInput && mustReject:
			return v.problem.CaseFault(c.Name, "every input validator accepts it", "make a validator reject it, or move it out of the invalid inputs")
		}
		return err
	})
}

// checkBounds also notes each input in one spelling, while it has the values at hand.
func (v *verifier) checkBounds(ctx context.Context) (Finding, error) {
	tracker := v.problem.Inputs.Coverage()
	for _, c := range v.cases {
		spelled := *c.Case
		if v.preparer.HasValues(c) {
			args, err := v.preparer.Values(c)
			if err != nil {
				return Finding{}, err
			}
			tracker.Add(args)
			spelled.Input = blob.Of(v.problem.Inputs.Format(args))
		}
		// Cases may look at one output in different ways.
		key := spelled.InputHash()
		if c.Settings.OwnCheck {
			key += string(runner.CaseKey(c.Case))
		}
		v.inputKeys = append(v.inputKeys, key)
		if err := ctx.Err(); err != nil {
			return Finding{}, err
		}
	}
	missed, declared := tracker.Missed()
	for _, g := range v.problem.Scoring.Root.Subgroups() {
		limits, err := v.missedLimits(g)
		if err != nil {
			return Finding{}, err
		}
		missed, declared = append(missed, limits...), declared+len(limits)
	}
	switch {
	case declared == 0:
		return Finding{Status: findingSkipped, Summary: "none are declared"}, nil
	case missed == nil:
		return Finding{Status: findingOK, Summary: "the cases reach every declared bound"}, nil
	}
	return Finding{
		Status: findingAdvice, Summary: fmt.Sprintf("no case reaches %d of the %d declared", len(missed), declared), Details: missed,
		Hint: `add a case for each; random with size = "max" draws the largest sizes`,
	}, nil
}

// missedLimits lists the bounds of a group's own that none of its cases reaches.
func (v *verifier) missedLimits(g *spec.Group) ([]string, error) {
	if g.Limits == nil {
		return nil, nil
	}
	var missed [2][]string
	for i, inputs := range []value.Inputs{g.Limits, v.problem.Inputs} {
		tracker := inputs.Coverage()
		for _, member := range g.Cases() {
			data, err := v.cases[member].Input.Bytes()
			if err != nil {
				return nil, err
			}
			args, err := inputs.Parse(data)
			if err != nil {
				return nil, err
			}
			tracker.Add(args)
		}
		missed[i], _ = tracker.Missed()
	}
	own := each.Filter(missed[0], func(bound string) bool { return !slices.Contains(missed[1], bound) })
	return each.Map(own, func(bound string) string { return fmt.Sprintf("group %q: %s", g.Name, bound) }), nil
}

// checkRepeats lets two groups each have a case of one input.
func (v *verifier) checkRepeats(context.Context) (Finding, error) {
	if v.problem.SharedCases {
		return Finding{Status: findingSkipped, Summary: "the cases of this problem may repeat"}, nil
	}
	type question struct{ group, input string }
	first := map[question]*suite.Case{}
	f := Finding{Status: findingOK, Summary: "no case repeats another"}
	for i, c := range v.cases {
		q := question{c.Spec.Group, v.inputKeys[i]}
		earlier, repeated := first[q]
		if !repeated {
			first[q] = c
			continue
		}
		f.Details = append(f.Details, fmt.Sprintf("case %q has the input of case %q", c.Name, earlier.Name))
		// Small draws coincide by no fault of the author's.
		if c.Spec.Input.Random == nil && earlier.Spec.Input.Random == nil {
			f.Status, f.Hint = findingError, "remove or change one case of each pair"
		} else if f.Status == findingOK {
			f.Status, f.Hint = findingAdvice, "give random another seed or a lower count"
		}
	}
	if f.Details != nil {
		f.Summary = "found " + human.Count(len(f.Details), "repeat")
	}
	return f, nil
}

// generatorTrials are the seeds and sizes that the generator for stress is tried with.
var generatorTrials = []struct{ seed, size int64 }{{1, 3}, {2, 10}, {3, 30}}

func (v *verifier) checkGenerators(ctx context.Context) (Finding, error) {
	made, err := v.tryGenerator(ctx)
	if err != nil {
		return Finding{}, err
	}
	made = append(made, each.Filter(v.cases, func(c *suite.Case) bool { return c.Spec.Input.Generate != nil })...)
	if len(made) == 0 {
		return Finding{Status: findingSkipped, Summary: "there are none"}, nil
	}
	// A generator that is seeded with the time would repeat itself within a second.
	select {
	case <-time.After(time.Until(v.generated.Truncate(time.Second).Add(time.Second + 20*time.Millisecond))):
	case <-ctx.Done():
	}
	err = v.preparer.Each(ctx, len(made), func(ctx context.Context, slots *runner.Slots, i int) error {
		again, err := v.preparer.Input(ctx, slots, made[i].Spec)
		if err == nil && again.Input.Hash != made[i].Input.Hash {
			return v.problem.CaseFault(made[i].Name, "a second run gave another input", "seed the generator from its arguments, and print nothing in a hash table's order")
		}
		return err
	})
	return Finding{Status: findingOK, Summary: human.Count(len(made), "input") + " came out the same a second time"}, err
}

// tryGenerator makes a few inputs as stress would, and validates them.
func (v *verifier) tryGenerator(ctx context.Context) ([]*suite.Case, error) {
	if v.problem.Generator == nil {
		return nil, nil
	}
	var trials []spec.Case
	for _, trial := range generatorTrials {
		c := spec.Case{Input: spec.Input{Generate: v.problem.Generator.With(trial.seed, trial.size)}}
		c.Name = fmt.Sprintf("generator with seed %d and size %d", trial.seed, trial.size)
		trials = append(trials, c)
	}
	defer func() { v.generated = time.Now() }()
	return v.preparer.Inputs(ctx, trials, nil)
}
