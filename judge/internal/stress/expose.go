package stress

import (
	"context"
	"slices"
	"time"

	"github.com/gavel/gavel/internal/each"
)

// Expose returns for each mutant a failure that is shrunk for it, or nil. What has been spent
// on them already comes off the time. Where Options.Save names a series, it saves the fewest of
// those inputs that expose them all. With an error, there are failures if only that fails.
func (s *Session) Expose(ctx context.Context, mutants []Suspect, spent time.Duration) (failures []*Failure, err error) {
	all := each.Map(mutants, s.searchFor)
	var pool, chosen []*exposure
	var exposed [][]*search
	for left := all; len(left) > 0; spent = 0 {
		if err := s.findAll(ctx, all, spent); err != nil {
			return nil, err
		}
		before := len(left)
		if pool, left, err = s.shrinkEach(ctx, pool, left, all); err != nil {
			return nil, err
		}
		if s.options.Save == "" || len(left) == before {
			break
		}
		// New cases change what is drawn. The next run's search comes now, so that it finds nothing.
		failed := each.Filter(all, (*search).hasFailed)
		if err := cross(ctx, pool, failed); err != nil {
			return nil, err
		}
		chosen, exposed = fewest(pool, failed)
		s.toSave = each.Map(chosen, func(e *exposure) *answered { return e.answered })
	}
	failures = make([]*Failure, len(all))
	for i, one := range all {
		if one.hasFailed() {
			f, err := one.describe(ctx, one.failure)
			if failures[i] = &f; err != nil {
				return nil, err
			}
		}
	}
	for i, name := range freeNames(s.problem, s.options.Save, len(chosen)) {
		groups, err := s.save(chosen[i].failures[exposed[i][0]], name, note(exposed[i]))
		if err != nil {
			return failures, err
		}
		for _, one := range exposed[i] {
			f := failures[slices.Index(all, one)]
			f.Saved, f.Groups = name, groups
		}
	}
	return failures, nil
}

// shrinkEach shrinks the failures among the mutants, and adds them to the pool. Each new input
// is tried on the rest: it may expose one, or spare it most of its shrinking. It returns those
// that nothing has exposed.
func (s *Session) shrinkEach(ctx context.Context, pool []*exposure, mutants, all []*search) (_ []*exposure, left []*search, _ error) {
	left = slices.Clone(mutants)
	for done := 0; ; done++ {
		at := slices.IndexFunc(left, (*search).hasFailed)
		if at < 0 {
			return pool, left, nil
		}
		s.tell(Shrinking, done, done+each.Count(left, (*search).hasFailed), all)
		one := left[at]
		left = slices.Delete(left, at, at+1)
		// What is too slow on a large input needs a large input, and each step costs the limit.
		if !one.timesOut() || one.failure.inputBytes <= loopInput && !one.minimal {
			if err := one.shrinkQuickly(ctx); err != nil {
				return nil, nil, err
			}
		}
		known := len(pool)
		var e *exposure
		if e, pool = exposureOf(pool, one); len(pool) == known {
			continue
		}
		if err := cross(ctx, pool[known:], left); err != nil {
			return nil, nil, err
		}
		for _, other := range left {
			if t := e.failures[other]; t != nil && (other.failure == nil || t.inputBytes <= other.failure.inputBytes) {
				other.failure, other.minimal = t, one.minimal && one.timesOut()
			}
		}
	}
}
