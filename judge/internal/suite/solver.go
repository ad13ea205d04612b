package suite

import (
	"context"

	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Solver returns the reference. For a problem that names none, it is the first that builds
// of the problem's accepted submissions and the others given.
func (p *Preparer) Solver(ctx context.Context, others ...spec.Submission) (*runner.Reference, error) {
	if p.Problem.Reference == nil {
		accepted, err := acceptedSubmissions(p.Problem)
		if err != nil {
			return nil, err
		}
		for _, s := range append(accepted, others...) {
			if ref, err := p.asReference(ctx, s); err == nil || ctx.Err() != nil {
				return ref, ctx.Err()
			}
		}
	}
	return p.Reference(ctx)
}
