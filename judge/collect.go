package judge

// CollectOptions adjust one call of Collect.
type CollectOptions struct {
	// Workspace is where languages.toml may be. Empty means ".".
	Workspace string
	// One takes each path as a single multi-file submission.
	One bool
}

// Collect reads the submissions at the paths: source files, or folders and zips
// with one submission per entry. With no path it reads the problem's own.
func Collect(p *Problem, paths []string, options CollectOptions) ([]Submission, error) {
	return nil, errUnwritten
}
