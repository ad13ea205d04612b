package judge

import (
	"context"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/mutate"
	"github.com/gavel/gavel/judge/internal/runner"
)

// MutateOptions adjust one call of Mutate.
type MutateOptions struct {
	// Seed, Time, Runs, MaxSize, Group, Generator, Save and OnProgress are as for StressAll.
	Seed       int64
	Time       time.Duration
	Runs       int
	MaxSize    int64
	Group      string
	Generator  string
	Save       string
	OnProgress func(StressProgress)
	// MaxMutants, where positive, has the seed choose that many if there are more.
	MaxMutants int
}

// Mutated is what Mutate found. Its JSON form is the report of gavel mutate.
type Mutated struct {
	// Found says that a mutant passes the cases, and an input exposes it.
	Found bool `json:"found"`
	// Runs and Skipped count inputs, as in Stressed.
	Runs    int `json:"runs"`
	Skipped int `json:"skipped"`
	// NoSearch, where set, says why no input could be made.
	NoSearch string `json:"no_search,omitempty"`
	// Unused counts the mutants that MaxMutants left out.
	Unused  int      `json:"unused,omitempty"`
	Mutants []Mutant `json:"mutants"`
}

// Mutant is a right solution with one fault planted in it.
type Mutant struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Was and Now are the whole of that line.
	Was string `json:"was"`
	Now string `json:"now"`
	// MoreLines counts the other lines that changed, where a type is narrowed throughout a file.
	MoreLines int `json:"more_lines,omitempty"`
	// Kind is "comparison", "bound", "constant", "operator", "narrowing" or "statement".
	Kind string `json:"kind"`
	// Status is "killed" where a case rejects it, "exposed" where none does and an input shows it
	// wrong, "survived" where nothing does, and "invalid" where it cannot be built or judged.
	Status  string  `json:"status"`
	Verdict Verdict `json:"verdict,omitempty"`
	Message string  `json:"message,omitempty"`
	// Equivalent says that it survived because it compiles to the very same program.
	Equivalent bool `json:"equivalent,omitempty"`
	// Case is the one that killed it.
	Case string `json:"case,omitempty"`
	// StoppedMillis, where set, is the CPU time after which it was taken for an endless loop and
	// counted as killed. That is short of the time limit, so it may only be slow.
	StoppedMillis float64 `json:"stopped_ms,omitempty"`
	// Counterexample is what exposed it. Saved may name a case of another input, which does so too.
	Counterexample
}

// Mutate tests a problem's cases. It plants one fault at a time in the solutions that the cases
// accept, or with none given in the reference, and grades each mutant. For those that pass it
// searches as StressAll does. Nothing of a mutant stays in the cache.
//
// If only saving fails, the error comes with what was found.
func (j *Judge) Mutate(ctx context.Context, p *Problem, solutions []Submission, o MutateOptions) (Mutated, error) {
	search := StressOptions{Seed: o.Seed, Time: o.Time, Runs: o.Runs, MaxSize: o.MaxSize, Group: o.Group, Generator: o.Generator, Save: o.Save, OnProgress: o.OnProgress}
	r, err := mutate.Run(ctx, j.env, p.spec, specsOf(solutions), mutate.Options{Options: search.internal(), MaxMutants: o.MaxMutants})
	found := Mutated{Runs: r.Runs, Skipped: r.Skipped, NoSearch: r.NoSearch, Unused: r.Unused}
	found.Mutants = each.Map(r.Mutants, func(m mutate.Result) Mutant {
		found.Found = found.Found || m.Status == mutate.Exposed
		return Mutant{
			File: m.File, Line: m.Line, Was: m.Was, Now: m.Now, MoreLines: m.MoreLines, Kind: m.Kind, Status: m.Status, Verdict: m.Verdict,
			Message: m.Message, Case: m.Case, Equivalent: m.Equivalent, StoppedMillis: runner.Millis(m.StoppedAfter), Counterexample: counterexampleOf(m.Failure),
		}
	})
	return found, err
}
