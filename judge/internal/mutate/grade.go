package mutate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/mutate/mutant"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/stress"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// Many mutants loop, and a run cannot be told from a slow one until it ends. So a mutant first
// gets a few times what the original took. One that is only ever stopped there is set aside, and
// all such then share half the time of the search, up to the real limit for each.
const (
	shortFactor = 3
	shortExtra  = 30 * time.Millisecond
	// maxStops is how many cases may stop a mutant, while another might yet kill it.
	maxStops = 2
)

// trial is a mutant on its way to a Result.
type trial struct {
	Result
	original *original
	// file is the index of the one whose place the source takes.
	file   int
	source func() string

	// builds is a cache of its own, in dir, which goes as soon as the mutant has failed.
	builds   *cache.Cache
	dir      string
	solution *runner.Solution
	// left has the cases that it has yet to pass, the one that stopped it first.
	left []timedCase
}

func (m *trial) suspect() stress.Suspect {
	name := fmt.Sprintf("`%s` in place of `%s`", strings.TrimSpace(m.Now), strings.TrimSpace(m.Was))
	if m.Kind == string(mutant.Statement) {
		name = fmt.Sprintf("a statement dropped from `%s`", strings.TrimSpace(m.Was))
	}
	return stress.Suspect{Name: name, Solution: m.solution, Original: &m.original.Suspect}
}

// gradeAll gives each mutant a status, and returns what it has spent of the search's time.
func (r *run) gradeAll(ctx context.Context) (spent time.Duration, err error) {
	err = r.each(ctx, stress.Grading, r.mutants, func(ctx context.Context, m *trial) error {
		if err := r.build(ctx, m); err != nil || m.Status != "" {
			return err
		}
		return r.env.Pool.Do(ctx, func(slots *runner.Slots) error { return r.gradeQuickly(ctx, slots, m) })
	})
	stopped := each.Filter(r.mutants, func(m *trial) bool { return m.Status == "" })
	if err != nil || len(stopped) == 0 {
		return 0, err
	}
	start, jobs := time.Now(), r.env.Pool.Size()
	share := r.searchTime() / 2 / time.Duration((len(stopped)+jobs-1)/jobs)
	err = r.each(ctx, Timing, stopped, func(ctx context.Context, m *trial) error {
		return r.env.Pool.Do(ctx, func(slots *runner.Slots) error { return r.gradeSlowly(ctx, slots, m, share) })
	})
	return time.Since(start), err
}

// Timing is the stage in which mutants that were stopped get longer.
const Timing = "timing"

// each works on as many mutants at a time as there are slots.
func (r *run) each(ctx context.Context, stage string, mutants []*trial, work func(context.Context, *trial) error) error {
	var mu sync.Mutex
	progress := stress.Progress{Stage: stage, Total: len(mutants)}
	r.options.OnProgress(progress)
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(r.env.Pool.Size())
	for _, m := range mutants {
		group.Go(func() error {
			if err := working.Err(); err != nil {
				return err
			}
			err := work(working, m)
			if m.Status == Killed || m.Status == Invalid || m.Equivalent {
				m.discard()
			}
			mu.Lock()
			defer mu.Unlock()
			progress.Done++
			r.options.OnProgress(progress)
			return err
		})
	}
	return group.Wait()
}

func (r *run) build(ctx context.Context, m *trial) (err error) {
	if m.dir, err = os.MkdirTemp(r.env.Cache.TempDir(), "mutant"); err != nil {
		return err
	}
	if m.builds, err = cache.Open(m.dir); err != nil {
		return err
	}
	m.solution = m.original.Solution.WithTime(m.original.Solution.Time)
	request := &m.solution.Request
	request.Files, request.Cache = slices.Clone(request.Files), m.builds
	request.Files[m.file].Data = []byte(m.source())
	if err := m.unlessRefused(r.env.Build(ctx, m.solution)); err != nil || m.Status != "" {
		return err
	}
	// A fault in code that is never called, such as most of a library, leaves the build as it was.
	digest, err := m.solution.Digest()
	if m.Equivalent = digest != "" && digest == m.original.digest; m.Equivalent {
		m.Status = Survived
	}
	return err
}

// unlessRefused passes on any error but that the mutant does not compile.
func (m *trial) unlessRefused(err error) error {
	if _, refused := errors.AsType[*toolchain.CompileError](err); refused {
		m.Status, m.Verdict = Invalid, spec.CE
		return nil
	}
	return err
}

// discard has no error: what it cannot remove goes when the judge is closed.
func (m *trial) discard() {
	if m.builds != nil {
		_ = m.builds.Close()
	}
	_ = os.RemoveAll(m.dir)
	m.builds, m.dir, m.solution = nil, "", nil
}

func (r *run) discardAll() {
	for _, m := range r.mutants {
		m.discard()
	}
}

func shortLimit(c timedCase) time.Duration { return shortFactor*c.took + shortExtra }

// gradeQuickly leaves the mutant without a status if it was stopped, and failed in no other way.
func (r *run) gradeQuickly(ctx context.Context, slots *runner.Slots, m *trial) error {
	for i, c := range m.original.cases {
		stopped, err := r.judge(ctx, slots, m, c, shortLimit(c))
		if err != nil || m.Status != "" {
			return err
		}
		if stopped {
			if m.left = append(m.left, c); len(m.left) == maxStops {
				m.left = append(m.left, m.original.cases[i+1:]...)
				break
			}
		}
	}
	if m.left == nil {
		m.Status = Survived
	}
	return nil
}

// gradeSlowly gives the mutant its share of time on the case that stopped it. If that is enough, it
// is slow and does not loop, and has the real limit on the rest.
func (r *run) gradeSlowly(ctx context.Context, slots *runner.Slots, m *trial, share time.Duration) error {
	limit := max(share, shortLimit(m.left[0]))
	for _, c := range m.left {
		stopped, err := r.judge(ctx, slots, m, c, limit)
		if stopped {
			m.Status, m.Verdict, m.Case, m.StoppedAfter = Killed, spec.TLE, c.Name, limit
		}
		if limit = m.solution.Time; err != nil || m.Status != "" {
			return err
		}
	}
	m.Status = Survived
	return nil
}

// judge gives the mutant a status if it fails the case, unless it was only stopped short of the real limit.
func (r *run) judge(ctx context.Context, slots *runner.Slots, m *trial, c timedCase, limit time.Duration) (stopped bool, _ error) {
	solution := m.solution.WithTime(min(limit, m.solution.Time))
	o, err := r.suite.Runner.Judge(ctx, slots, solution, c.Case.Case)
	switch {
	case err != nil || o.Verdict == spec.AC:
		return false, err
	case o.Verdict == spec.TLE && limit < m.solution.Time:
		return true, nil
	case o.Verdict == spec.JE:
		r.env.Warn("%s: cannot judge a mutant on case %q: %s", r.suite.Problem.File, c.Name, o.Message)
		m.Status, m.Verdict, m.Case = Invalid, o.Verdict, c.Name
		return false, nil
	}
	if err := m.unlessRefused(solution.LateCompileError(ctx, slots, o)); err != nil || m.Status != "" {
		return false, err
	}
	m.Status, m.Verdict, m.Case = Killed, o.Verdict, c.Name
	return false, nil
}
