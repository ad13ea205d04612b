package judge

import (
	"context"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/regen"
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
	found, err := regen.Run(ctx, j.env, p.spec, regen.Options(options))
	listed := func(changes []regen.Change) []Change {
		return append([]Change{}, each.Map(changes, func(c regen.Change) Change { return Change(c) })...)
	}
	return Regenerated{Cases: found.Cases, Changes: listed(found.Changes), Conflicts: listed(found.Conflicts), Differs: found.Differs}, err
}
