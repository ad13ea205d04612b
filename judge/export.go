package judge

import (
	"context"
	"io"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/export"
	"github.com/gavel/gavel/judge/internal/spec"
)

// ExportOptions adjust one call of Export.
type ExportOptions struct {
	// Version is that of the ICPC format: "legacy" or "2025-09". Empty means the latter.
	Version string
	// Submissions go in the package beside the reference. Collect finds a problem's own.
	Submissions []Submission
}

// Export writes a problem as a zipped ICPC package. The same problem gives the same bytes.
// Where the format cannot say all that the verdicts and scores depend on, it writes nothing,
// and the error is ErrInvalid and names each cause. Whatever else is left out gets a warning.
func (j *Judge) Export(ctx context.Context, p *Problem, zip io.Writer, options ExportOptions) error {
	submissions := each.Map(options.Submissions, func(s Submission) spec.Submission { return spec.Submission(s) })
	return export.Write(ctx, j.env, p.spec, submissions, options.Version, zip)
}
