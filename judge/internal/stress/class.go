package stress

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/flow"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/timelimit"
)

const (
	// Besides those that first exposed someone, richInputs of a size from richSize to
	// maxRichSize may be among the fewest: they hold many faults at once.
	richInputs            = 12
	richSize, maxRichSize = 6, 64
)

// The statuses of a submission. Package judge documents them, and the types below.
const (
	Rejected = "rejected"
	Exposed  = "exposed"
	Survived = "survived"
)

type ClassReport struct {
	Runs, Skipped int
	Submissions   []Standing
	Inputs        []Input
}

type Standing struct {
	Name, Status string
	Verdict      spec.Verdict
	Message      string
}

type Input struct {
	// Failure is that of the first that it exposes.
	Failure
	// Exposes has indexes into the submissions.
	Exposes []int
}

// RunClass searches for the faults of the submissions that the cases accept. It returns what
// was found even with an error, if only saving it fails.
func RunClass(ctx context.Context, env *runner.Env, p *spec.Problem, submissions []spec.Submission, options Options) (report ClassReport, err error) {
	if err := CanSaveSeries(p, options.Save); err != nil {
		return report, err
	}
	if p, err = timelimit.Resolve(ctx, env, p, false); err != nil {
		return report, err
	}
	s, err := Open(ctx, env, p, options)
	if err != nil {
		return report, err
	}
	defer s.Close()
	standings, err := s.gradeClass(ctx, p, submissions)
	if err != nil {
		return report, err
	}
	accepted, members, err := s.buildAccepted(ctx, submissions, standings)
	if err == nil && len(accepted) > 0 {
		err = s.findAll(ctx, accepted, 0)
	}
	if err != nil {
		return report, err
	}
	groups, err := s.fewestShrunk(ctx, each.Filter(accepted, (*search).hasFailed))
	if err != nil {
		return report, err
	}
	inputs := make([]Input, len(groups))
	for i, group := range groups {
		if inputs[i].Failure, err = group[0].describe(ctx, group[0].failure); err != nil {
			return report, err
		}
		for _, one := range group {
			o := one.outcomeOf(one.failure)
			for _, at := range members[one] {
				standings[at] = Standing{submissions[at].Name, Exposed, o.Verdict, o.Message}
			}
			inputs[i].Exposes = append(inputs[i].Exposes, members[one]...)
		}
		slices.Sort(inputs[i].Exposes[1:])
	}
	report = ClassReport{Runs: s.Runs, Skipped: s.Skipped, Submissions: standings, Inputs: inputs}
	if options.Save == "" {
		return report, nil
	}
	for i, name := range freeNames(p, options.Save, len(groups)) {
		// It names no student, since others may see the case.
		note := "Found by gavel stress. It exposed " + human.Count(len(inputs[i].Exposes), "accepted submission") + "."
		if inputs[i].Groups, err = s.save(groups[i][0].failure, name, note); err != nil {
			return report, err
		}
		inputs[i].Saved = name
	}
	return report, nil
}

func (s *Session) gradeClass(ctx context.Context, p *spec.Problem, submissions []spec.Submission) ([]Standing, error) {
	standings, done := make([]Standing, len(submissions)), 0
	request := flow.Request{
		Selection: suite.Selection{Part: s.options.Part, Group: s.options.Group},
		Prepare:   suite.Options{InputAs: s.options.InputAs, InputArg: s.options.InputArg},
		Grade:     grade.Options{FailFast: true, Until: grade.UntilVerdict},
	}
	s.tell(Grading, done, len(submissions), nil)
	jobs := each.Map(submissions, func(submission spec.Submission) flow.Job { return flow.Job{Problem: p, Submission: submission} })
	return standings, flow.Grade(ctx, s.env, jobs, request, grade.Observer{Finished: func(job int, r *grade.Result) {
		if standings[job] = (Standing{r.Submission.Name, Rejected, r.Verdict, r.Message}); r.Verdict == spec.AC {
			standings[job] = Standing{Name: r.Submission.Name, Status: Survived}
		} else if r.Verdict == spec.JE {
			s.env.Warn("cannot judge %s: %s", r.Submission.Name, r.Message)
		}
		done++
		s.tell(Grading, done, len(submissions), nil)
	}})
}

// buildAccepted returns one search for each set of identical submissions, and their indexes.
func (s *Session) buildAccepted(ctx context.Context, submissions []spec.Submission, standings []Standing) (accepted []*search, members map[*search][]int, _ error) {
	built := make([]*search, len(submissions))
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(s.env.Pool.Size())
	for i, submission := range submissions {
		if standings[i].Status == Survived {
			built[i] = &search{Session: s}
			group.Go(func() error { return built[i].buildSubmission(working, submission) })
		}
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	members, byKey := map[*search][]int{}, map[cache.Key]*search{}
	for i, one := range built {
		if one == nil {
			continue
		}
		key := s.runner.Key(one.submission)
		if byKey[key] == nil {
			byKey[key] = s.searchFor(Suspect{Name: submissions[i].Name, Solution: one.submission})
			accepted = append(accepted, byKey[key])
		}
		members[byKey[key]] = append(members[byKey[key]], i)
	}
	return accepted, members, nil
}

// fewestShrunk puts the wrong solutions into the fewest groups that one input each exposes,
// the largest first. That input, shrunk, becomes the failure of all in the group.
func (s *Session) fewestShrunk(ctx context.Context, wrong []*search) ([][]*search, error) {
	var pool []*exposure
	for _, one := range wrong {
		_, pool = exposureOf(pool, one)
	}
	if want := len(pool) + richInputs; len(pool) > 1 {
		for a := range s.draws(ctx, func(size int64) bool { return size > maxRichSize }) {
			if a.answered = new(answered); a.size >= richSize {
				pool = append(pool, newExposure(a))
			}
			if len(pool) == want || a.position > restartRuns {
				break
			}
		}
	}
	s.tell(Shrinking, 0, len(pool), wrong)
	if err := cross(ctx, pool, wrong); err != nil {
		return nil, err
	}
	chosen, groups := fewest(pool, wrong)
	for i, group := range groups {
		s.tell(Shrinking, i, len(groups), wrong)
		if err := shrinkForAll(ctx, chosen[i], group); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(groups, func(a, b []*search) int { return len(b) - len(a) })
	return groups, nil
}

// shrinkForAll shrinks an input for one of the group. If another then passes it, it starts
// again for both, and so on: a class has far fewer faults than submissions.
func shrinkForAll(ctx context.Context, e *exposure, group []*search) error {
	take := func(e *exposure) {
		for _, one := range group {
			one.failure = e.failures[one]
		}
	}
	take(e)
	// Only the leader's time is rationed, so it is one that times out, if any does.
	at := max(0, slices.IndexFunc(group, (*search).timesOut))
	group[0], group[at] = group[at], group[0]
	leader := group[0]
	defer func() { leader.others = nil }()
	for {
		if err := leader.shrinkQuickly(ctx); err != nil || leader.failure == e.failures[leader] {
			return err
		}
		shrunk, pool := exposureOf(nil, leader)
		others := leader.others
		leader.others = nil
		if err := cross(ctx, pool, group); err != nil {
			return err
		}
		missed := slices.IndexFunc(group, func(one *search) bool { return shrunk.failures[one] == nil })
		if missed < 0 {
			take(shrunk)
			return nil
		}
		if take(e); group[missed].timesOut() || slices.Contains(others, group[missed]) {
			leader.minimal = false
			return nil
		}
		leader.others = append(others, group[missed])
	}
}
