package judge

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/spec"
)

// examiner runs programs on one problem, for the length of one call. Every command
// goes through it. Nothing that it has read outlives it, so nothing goes stale.
type examiner struct {
	*spec.Problem
	examination

	judge   *Judge
	store   *blob.Store
	release func()
	// validated records the inputs that have passed the problem's constraints.
	validated *cache.Log

	mu      sync.Mutex
	authors map[authorID]func() (*author, error)
}

// examination is what a call chooses.
type examination struct {
	// afresh runs generators and validators again, whatever is cached.
	afresh bool
	// verbose gives passed cases a Detail too, and interactions a transcript.
	verbose bool
	// inputAs adds to the problem's.
	inputAs []string
}

func (j *Judge) examine(p *Problem, how examination) *examiner {
	how.inputAs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.spec.InputAs, how.inputAs))))
	for _, warning := range p.spec.Warnings {
		j.warn("%s", warning)
	}
	for id := range p.Limits.TimeFactor {
		if _, ok := j.languages.Lookup(id); !ok {
			j.warn("%s: limits.time_factor: there is no language %q", p.spec.File, id)
		}
	}
	return &examiner{
		Problem:     p.spec,
		examination: how,
		judge:       j,
		store:       &blob.Store{Cache: j.cache},
		release:     j.cache.Hold(),
		validated:   j.cache.Log(cache.NewKey("validated", p.spec.Inputs)),
		authors:     map[authorID]func() (*author, error){},
	}
}

func (e *examiner) close() {
	e.validated.Close()
	e.release()
}

func (e *examiner) newSpool() *blob.Spool {
	return &blob.Spool{Dir: e.judge.cache.TempDir()}
}

func (e *examiner) caseFault(name, what, hint string) *spec.Fault {
	return &spec.Fault{Where: fmt.Sprintf("%s: case %q", e.File, name), What: what, Hint: hint}
}
