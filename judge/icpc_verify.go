package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/icpc"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

type verifyCheck = func(context.Context) (Finding, error)

// packageCheck returns what an ICPC package has in place of a check, or else the check.
func (v *verifier) packageCheck(name string, usual verifyCheck) verifyCheck {
	if v.Package == nil {
		return usual
	}
	switch name {
	case "inputs":
		return v.checkPackageInputs
	case "repeats":
		return func(context.Context) (Finding, error) {
			return Finding{Status: findingSkipped, Summary: "the cases of a package may repeat"}, nil
		}
	case "checker":
		return v.checkOutputValidator
	case "submissions":
		return v.checkPackageSubmissions
	case "time limit":
		return v.checkPackageTimeLimit
	}
	return usual
}

func (v *verifier) checkPackageInputs(ctx context.Context) (Finding, error) {
	cases, err := v.loadInputs(ctx, v.allCases())
	if err != nil {
		return Finding{}, err
	}
	validators, notRun, err := v.inputValidators(ctx)
	if err != nil {
		return Finding{}, err
	}
	running := len(validators) - len(notRun)
	for _, item := range v.Package.NotRun {
		notRun = append(notRun, "not run: "+item)
	}
	probes, err := v.loadProbes(ctx)
	if err != nil {
		return Finding{}, err
	}
	// A validator that is not run may be the one that rejects an invalid input.
	complete := running > 0 && running == len(validators) && !slices.ContainsFunc(v.Package.NotRun, func(item string) bool { return strings.HasPrefix(item, "input_") })
	all := slices.Concat(cases, probes)
	var done sync.Map
	err = v.eachCase(ctx, len(all), func(ctx context.Context, s *seat, i int) error {
		tc, invalid := all[i], i >= len(cases) && v.Package.Probes[i-len(cases)].Kind == spec.InvalidInput
		if _, repeated := done.LoadOrStore(cache.StableKey(tc.input.Hash, tc.Package.ValidatorArgs, v.packageKey(tc), invalid), true); repeated {
			return nil
		}
		objection, err := packageObjection(ctx, s, validators, tc)
		switch {
		case err == nil && objection != "" && !invalid:
			return v.caseFault(tc.Name, "invalid input: "+objection, "an input validator exits with 42 for a valid input")
		case err == nil && objection == "" && invalid && complete:
			return v.caseFault(tc.Name, "every input validator accepts it", "make a validator reject it, or move it out of invalid_input")
		}
		return err
	})
	if err != nil {
		return Finding{}, err
	}
	v.cases = cases
	f := Finding{Status: findingOK, Summary: counted(len(cases), "case") + " valid by " + counted(running, "validator"), Details: notRun}
	if running == 0 {
		f.Summary, f.Hint = "nothing that gavel runs checks them", "put a program in input_validators/"
	}
	if running == 0 || notRun != nil {
		f.Status = findingAdvice
	}
	return f, nil
}

// inputValidators has a nil, and a line in notRun, for each that cannot be run here.
func (v *verifier) inputValidators(ctx context.Context) (validators []*author, notRun []string, err error) {
	for i := range v.Package.InputValidators {
		validator, err := v.author(ctx, validatorRole, &v.Package.InputValidators[i])
		_, missing := errors.AsType[*toolchain.MissingError](err)
		if _, unsupported := errors.AsType[unsupportedProgram](err); unsupported || missing {
			notRun = append(notRun, "not run: "+oneLine(strings.TrimPrefix(err.Error(), v.File+": ")))
		} else if err != nil {
			return nil, nil, err
		}
		validators = append(validators, validator)
	}
	return validators, notRun, nil
}

func packageObjection(ctx context.Context, s *seat, validators []*author, tc *testCase) (string, error) {
	for i, validator := range validators {
		if validator == nil {
			continue
		}
		r, err := validator.run(ctx, s.checkerSlot, authorLimits, tc.Package.ValidatorArgs[i], func(c *sandbox.Command) {
			c.Stdin = content(tc.input)
			placeAll(c, tc.files)
		})
		if err != nil {
			return "", err
		}
		if !r.exited() || r.ExitCode != icpcAccepted {
			return validator.failure(r), nil
		}
	}
	return "", nil
}

func (v *verifier) loadProbes(ctx context.Context) ([]*testCase, error) {
	var cases []*spec.Case
	for i := range v.Package.Probes {
		cases = append(cases, &v.Package.Probes[i].Case)
	}
	probes, err := v.loadInputs(ctx, cases)
	if err == nil {
		err = v.loadAnswers(ctx, probes)
	}
	return probes, err
}

func (v *verifier) checkOutputValidator(ctx context.Context) (Finding, error) {
	if v.Interactive || v.Package.Passes > 0 {
		return Finding{Status: findingSkipped, Summary: "only the submissions can test it"}, nil
	}
	probes, err := v.loadProbes(ctx)
	if err != nil {
		return Finding{}, err
	}
	err = v.eachCase(ctx, len(probes), func(ctx context.Context, s *seat, i int) error {
		return v.tryOutput(ctx, s, probes[i], v.Package.Probes[i])
	})
	if err != nil {
		return Finding{}, err
	}
	f := Finding{Status: findingOK, Summary: "the default validator"}
	if v.Check.Program != nil {
		f.Summary = "rejects junk"
		if f.Details, err = v.feedJunk(ctx); f.Details != nil {
			f.Status, f.Summary = findingAdvice, "it mishandles output that makes no sense"
			f.Hint = "exit with 43 for anything malformed, or contestants will get JE or AC for it"
		}
	}
	if outputs := slices.DeleteFunc(slices.Clone(v.Package.Probes), func(p spec.Probe) bool { return p.Output == "" }); len(outputs) > 0 {
		f.Summary += "; right on " + counted(len(outputs), "given output")
	}
	return f, err
}

func (v *verifier) tryOutput(ctx context.Context, s *seat, tc *testCase, probe spec.Probe) error {
	if probe.Kind == spec.InvalidInput {
		return nil
	}
	output, err := v.store.File(ctx, probe.Output, blob.Raw)
	if err != nil {
		return err
	}
	const hint = "mend the output validator, or the .out file"
	ruled, err := v.compareText(ctx, s, tc, output, tc.answer.text)
	_, failed := errors.AsType[checkerFailure](err)
	switch {
	case failed:
		return v.caseFault(tc.Name, err.Error(), hint)
	case err == nil && ruled.accepted && probe.Kind == spec.InvalidOutput:
		return v.caseFault(tc.Name, "the output is accepted", hint)
	case err == nil && !ruled.accepted && probe.Kind == spec.ValidOutput:
		return v.caseFault(tc.Name, "the output is rejected: "+ruled.Message, hint)
	}
	return err
}

func (v *verifier) checkPackageSubmissions(ctx context.Context) (Finding, error) {
	timed, err := v.judge.deriveTimeLimit(ctx, newProblem(v.Problem), true)
	if err != nil {
		return Finding{}, err
	}
	v.Problem = timed.spec
	f, err := v.checkSubmissions(ctx)
	if f.Hint = ""; f.Status == findingError {
		f.Hint = "`gavel grade` shows the runs"
	}
	return f, err
}

// checkPackageTimeLimit holds the limit against the submissions that bound it on all cases.
func (v *verifier) checkPackageTimeLimit(ctx context.Context) (Finding, error) {
	if v.Limits.Time == 0 {
		return Finding{Status: findingSkipped, Summary: "mend the errors above first"}, nil
	}
	timing := v.Package.Timing
	bounds := func(r Result) (lower, upper bool) {
		fast, slow := icpc.Bounds(v.Package, ownName(Submission{Name: r.Submission, Folder: r.Folder}))
		ran := r.Score != nil && r.Verdict != CE
		return ran && slices.Contains(fast, ""), ran && slices.Contains(slow, "")
	}
	f, err := v.holdTimeLimit(ctx, timeRule{timing.Multiplier, timing.Margin, []float64{milliseconds(timing.Resolution)}},
		func(r Result) bool { lower, _ := bounds(r); return lower },
		func(r Result) bool { _, upper := bounds(r); return upper })
	if f.Hint != "" {
		f.Hint = "speed up the slowest accepted submission, or add a larger case"
	}
	if t := v.found.Timing; f.Hint != "" && t.SuggestedMillis > 0 {
		f.Hint = fmt.Sprintf("state a time limit of %g seconds", t.SuggestedMillis/1000)
	}
	if timing.Origin != "" {
		f.Details = append(f.Details, newProblem(v.Problem).Notes()[0])
	}
	return f, err
}
