package judge

import (
	"context"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/flow"
	"github.com/gavel/gavel/judge/problem"
)

// Sample is a case that contestants may see. Each text is clipped at 64 KiB.
type Sample struct {
	problem.Case
	// Input is shown to people; Raw is the same input as Try takes it.
	Input  []Field
	Raw    string
	Answer string
}

// Samples returns the problem's samples.
func (j *Judge) Samples(ctx context.Context, p *Problem) ([]Sample, error) {
	samples, err := flow.Samples(ctx, j.env, p.spec)
	return each.Map(samples, func(s flow.Sample) Sample {
		return Sample{Case: s.Case, Input: each.Map(s.Input, fieldOf), Raw: s.Raw, Answer: s.Answer}
	}), err
}
