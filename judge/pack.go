package judge

import (
	"context"
	"io"

	"github.com/gavel/gavel/judge/internal/flow"
	"github.com/gavel/gavel/judge/internal/pack"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// Shelf keeps pieces of packed problems under the SHA-256, in hex, of their content.
// It is used concurrently.
type Shelf interface {
	// Put stores a piece. It need not read one that it already has.
	Put(ctx context.Context, hash string, content io.Reader) error
	Get(ctx context.Context, hash string, to io.Writer) error
}

// PackOptions adjust one call of Pack.
type PackOptions struct {
	// Input, where set, takes the place of the problem's cases, as it does in Try
	// and with the same errors.
	Input *string
	// Args, where set, goes with Input as TryOptions.Args does.
	Args *[]string
}

func (o PackOptions) argv() []string {
	if o.Args == nil {
		return nil
	}
	return *o.Args
}

// Packed names a problem on a Shelf.
type Packed struct {
	Hash string
	// Languages lists those of the author's programs that grading runs.
	Languages []string
}

// Pack puts a problem on a shelf, for a judge on another machine: its inputs, its
// answers and its checker. Generators and the reference run here, and stay here.
func (j *Judge) Pack(ctx context.Context, p *Problem, shelf Shelf, options PackOptions) (Packed, error) {
	hash, languages, err := pack.Pack(ctx, j.env, p.spec, shelf, flow.Request{Input: options.Input, Custom: suite.Custom{Args: options.argv()}})
	return Packed{Hash: hash, Languages: languages}, err
}

// Unpack calls use with the problem that Pack gave the hash for. It can be graded
// by this judge, until use returns. Only pieces that are not in the cache are taken
// from the shelf, and errors of the shelf are passed on.
func (j *Judge) Unpack(ctx context.Context, hash string, shelf Shelf, use func(*Problem) error) error {
	return pack.Unpack(ctx, j.env.Cache, hash, shelf, func(p *spec.Problem) error { return use(newProblem(p)) })
}
