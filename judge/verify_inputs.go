package judge

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/spec"
)

func (v *verifier) checkInputs(ctx context.Context) (Finding, error) {
	cases, err := v.loadInputs(ctx, v.allCases())
	if err != nil {
		return Finding{}, err
	}
	v.cases, v.generated = cases, time.Now()
	var judges []string
	if len(v.Params) > 0 {
		judges = append(judges, "the parameters")
	}
	if n := len(v.Validators); n > 0 {
		judges = append(judges, counted(n, "validator"))
	}
	if judges == nil {
		return Finding{
			Status: findingAdvice, Summary: "nothing checks them",
			Hint: "declare each value as a [[param]], or name a validator",
		}, nil
	}
	return Finding{Status: findingOK, Summary: counted(len(cases), "case") + " valid by " + strings.Join(judges, " and ")}, nil
}

// checkBounds also notes each input in one spelling, while it has the values at hand.
func (v *verifier) checkBounds(ctx context.Context) (Finding, error) {
	tracker := v.Inputs.Coverage()
	for _, tc := range v.cases {
		key := tc.input.Hash
		if v.Function != nil || len(v.Params) > 0 && !tc.Input.Binary && tc.input.Size <= maxCheckedInput {
			args, err := v.parseInput(tc.input)
			if err != nil {
				return Finding{}, err
			}
			tracker.Add(args)
			key = blob.Of(v.Inputs.Format(args)).Hash
		}
		v.inputKeys = append(v.inputKeys, key)
		if err := ctx.Err(); err != nil {
			return Finding{}, err
		}
	}
	missed, declared := tracker.Missed()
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

// checkRepeats lets two groups share an input, since a case can join only one.
func (v *verifier) checkRepeats(context.Context) (Finding, error) {
	type question struct{ group, input string }
	first := map[question]*testCase{}
	f := Finding{Status: findingOK, Summary: "no case repeats another"}
	for i, tc := range v.cases {
		q := question{tc.Group, v.inputKeys[i]}
		earlier, repeated := first[q]
		if !repeated {
			first[q] = tc
			continue
		}
		f.Details = append(f.Details, fmt.Sprintf("case %q has the input of case %q", tc.Name, earlier.Name))
		// Small draws coincide by no fault of the author's.
		if tc.Input.Random == nil && earlier.Input.Random == nil {
			f.Status, f.Hint = findingError, "remove or change one case of each pair"
		} else if f.Status == findingOK {
			f.Status, f.Hint = findingAdvice, "give random another seed or a lower count"
		}
	}
	if f.Details != nil {
		f.Summary = "found " + counted(len(f.Details), "repeat")
	}
	return f, nil
}

// generatorTrials are the seeds and sizes that the generator for stress is tried with.
var generatorTrials = []struct{ seed, size string }{{"1", "3"}, {"2", "10"}, {"3", "30"}}

func (v *verifier) checkGenerators(ctx context.Context) (Finding, error) {
	made, err := v.tryGenerator(ctx)
	if err != nil {
		return Finding{}, err
	}
	for _, tc := range v.cases {
		if tc.Input.Generate != nil {
			made = append(made, tc)
		}
	}
	if len(made) == 0 {
		return Finding{Status: findingSkipped, Summary: "there are none"}, nil
	}
	// A generator that is seeded with the time would repeat itself within a second.
	select {
	case <-time.After(time.Until(v.generated.Truncate(time.Second).Add(time.Second + 20*time.Millisecond))):
	case <-ctx.Done():
	}
	err = v.eachCase(ctx, len(made), func(ctx context.Context, s *seat, i int) error {
		again, err := v.loadInput(ctx, s, made[i].Case)
		if err == nil && again.input.Hash != made[i].input.Hash {
			return v.caseFault(made[i].Name, "a second run gave another input", "seed the generator from its arguments, and print nothing in a hash table's order")
		}
		return err
	})
	return Finding{Status: findingOK, Summary: counted(len(made), "input") + " came out the same a second time"}, err
}

// tryGenerator makes a few inputs as stress would, and validates them.
func (v *verifier) tryGenerator(ctx context.Context) ([]*testCase, error) {
	if v.Generator == nil {
		return nil, nil
	}
	var trials []*spec.Case
	for _, trial := range generatorTrials {
		call := &spec.Program{Path: v.Generator.Path}
		for _, arg := range v.Generator.Args {
			call.Args = append(call.Args, strings.NewReplacer("{seed}", trial.seed, "{size}", trial.size).Replace(arg))
		}
		c := &spec.Case{Input: spec.Input{Generate: call}}
		c.Name = fmt.Sprintf("generator with seed %s and size %s", trial.seed, trial.size)
		trials = append(trials, c)
	}
	defer func() { v.generated = time.Now() }()
	return v.loadInputs(ctx, trials)
}
