// Package judge grades programs.
package judge

import (
	"context"
	"errors"

	"github.com/gavel/gavel/judge/problem"
)

var errUnwritten = errors.New("unwritten")

// ErrInvalid matches, with errors.Is, every error that is a mistake in a problem
// or in what was asked. Any other error means that the judge could not judge.
var ErrInvalid = errors.New("invalid problem or request")

// Version returns gavel's version.
func Version() string { return "" }

// Problem is a loaded problem. It may be graded from many goroutines at once.
type Problem struct {
	*problem.Problem
}

// Find returns the paths of the problems under the workspace's cases folder.
func Find(workspace string) ([]string, error) { return nil, errUnwritten }

// Load reads the problem at path: its folder, its problem.toml, or an ICPC package.
func Load(path string) (*Problem, error) { return nil, errUnwritten }

// Dir returns the problem's folder.
func (*Problem) Dir() string { return "" }

// Cases returns the problem's cases in order.
func (*Problem) Cases() []problem.Case { return nil }

// Options configure a Judge. The zero value is ready to use.
type Options struct {
	// Workspace holds cases, submissions and languages.toml. Empty means ".".
	Workspace string
	// CacheDir defaults to $GAVEL_CACHE, or else gavel in the user's cache folder.
	CacheDir string
	// Sandbox is a level to insist on. Empty means $GAVEL_SANDBOX, or else "auto".
	Sandbox string
	// Jobs bounds the builds and runs under way, over all calls. 0 means the usable CPUs.
	Jobs int
	// Hide lists more folders that no program may see.
	Hide []string
	// Notify, where set, is called one notice at a time.
	Notify func(Notice)
}

// Judge is a sandbox, a cache and a pool. It is safe for concurrent use.
type Judge struct{}

// Open starts a judge.
func Open(Options) (*Judge, error) { return nil, errUnwritten }

// Close ends it.
func (*Judge) Close() error { return nil }

// Sandbox returns the level in force.
func (*Judge) Sandbox() string { return "" }

// Job asks for one submission to be graded on one problem.
type Job struct {
	Problem    *Problem
	Submission Submission
}

// GradeOptions adjust one call of Grade.
type GradeOptions struct {
	// Case is a glob that selects cases by name.
	Case string
	// SamplesOnly selects the samples.
	SamplesOnly bool
	// Part grades that part alone, for submissions that name none themselves.
	Part string
	// InputAs adds to the names under which a run finds its input.
	InputAs  []string
	FailFast bool
	// NoCache runs every case again. Builds stay cached.
	NoCache bool
	// Verbose gives every case a Detail, and interactions a transcript.
	Verbose bool
	// OnEvent, where set, is called one event at a time.
	OnEvent func(Event)
}

// Grade returns a result for each job, in order.
func (*Judge) Grade(context.Context, []Job, GradeOptions) ([]Result, error) {
	return nil, errUnwritten
}

// Try grades the job on one input that is not among the problem's cases, with the
// reference's answer. For a function, input is a JSON object of the arguments. An
// input that breaks the problem's constraints is ErrInvalid. The case has a Detail.
func (*Judge) Try(ctx context.Context, job Job, input string) (Result, error) {
	return Result{}, errUnwritten
}

// Sample is a case that contestants may see.
type Sample struct {
	problem.Case
	// Input is shown to people; Raw is the same input as Try takes it.
	Input  []Field
	Raw    string
	Answer string
}

// Samples returns the problem's samples.
func (*Judge) Samples(context.Context, *Problem) ([]Sample, error) { return nil, errUnwritten }

// RegenOptions adjust one call of Regen.
type RegenOptions struct {
	// Check writes nothing.
	Check bool
	// OnProgress, where set, is called as each case ends.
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

// Regen runs the reference on every case and replaces the stored answers.
func (*Judge) Regen(context.Context, *Problem, RegenOptions) (Regenerated, error) {
	return Regenerated{}, errUnwritten
}

// Language is a row of the language table.
type Language struct {
	ID, Name   string
	Extensions []string
	// Functions says that it has a driver for function-style problems.
	Functions bool
}

// Languages returns the language table of a workspace, installed or not.
func Languages(workspace string) ([]Language, error) { return nil, errUnwritten }

// Starter returns the code that a contestant starts from, under its usual name.
func Starter(workspace string, p *Problem, language string) (File, error) {
	return File{}, errUnwritten
}

// Toolchain says whether a language can be used on this machine.
type Toolchain struct {
	Installed bool
	Version   string
	// Hint says what to install.
	Hint string
}

// Toolchain looks for the language's programs.
func (*Judge) Toolchain(ctx context.Context, language string) Toolchain { return Toolchain{} }

// SelfTest builds and runs a tiny program in the language.
func (*Judge) SelfTest(ctx context.Context, language string) error { return errUnwritten }

// SandboxLevel says whether a level works on this machine, and how to get it.
type SandboxLevel struct {
	Name      string
	Available bool
	Reason    string
	Hint      string
}

// SandboxLevels tries every level, strongest first.
func SandboxLevels() []SandboxLevel { return nil }

// CacheUsage is what a cache folder holds.
type CacheUsage struct {
	Dir string
	// Limit is the size, in bytes, above which the least recently used entries go.
	Limit int64
	Kinds []CacheKind
}

// CacheKind is what a cache holds of one kind of entry, such as builds.
type CacheKind struct {
	Name    string
	Entries int
	Bytes   int64
}

// MeasureCache sizes the cache in dir, which defaults as Options.CacheDir does.
func MeasureCache(dir string) (CacheUsage, error) { return CacheUsage{}, errUnwritten }

// ClearCache empties the cache in dir. It refuses while a judge is using it.
func ClearCache(dir string) error { return errUnwritten }
