package judge

import (
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/collect"
	"github.com/gavel/gavel/judge/internal/spec"
)

// CollectOptions adjust one call of Collect.
type CollectOptions struct {
	// Workspace is where submissions and languages.toml may be. Empty means ".".
	Workspace string
	// One takes each path as a single multi-file submission.
	One bool
}

// Collect reads the submissions at the paths: source files, or folders and zips
// with one submission per entry, as Canvas and Moodle export them too. An entry that
// cannot be graded is returned with the reason in NotGraded. Paths that hold nothing
// are ErrInvalid.
//
// With no path it reads the problem's own submissions, of which there may be none.
func Collect(p *Problem, paths []string, options CollectOptions) ([]Submission, error) {
	found, err := collect.Read(p.spec, paths, collect.Options(options))
	return each.Map(found, func(s spec.Submission) Submission { return Submission(s) }), err
}
