package judge

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// ErrInvalid matches, with errors.Is, every error that is a mistake in a problem
// or in what was asked. Any other error means that the judge could not judge.
var ErrInvalid = spec.ErrInvalid

const maxJobs = 1024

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
	// Hide lists more folders that no program may see, such as those of problems
	// and submissions outside the workspace.
	Hide []string
	// Notify, where set, is called one notice at a time. No warning comes twice.
	Notify func(Notice)
}

// Notice is something for the user that is no part of a report.
type Notice struct {
	// Warning is false for progress, such as a toolchain being prepared.
	Warning bool
	Text    string
}

// Judge is a sandbox, a cache and a pool. It is safe for concurrent use.
type Judge struct {
	env *runner.Env
}

// Open starts a judge at the strongest sandbox level that works, and fails where
// there is none: it runs nothing uncontained unless Options.Sandbox says "off".
func Open(options Options) (*Judge, error) {
	level, err := sandboxLevel(options.Sandbox)
	if err != nil {
		return nil, err
	}
	if options.Jobs < 0 || options.Jobs > maxJobs {
		return nil, &spec.Fault{What: fmt.Sprintf("%d jobs", options.Jobs), Hint: fmt.Sprintf("ask for 1 to %d", maxJobs)}
	}
	languages, err := toolchain.LoadTable(options.Workspace)
	if err != nil {
		return nil, err
	}
	c, err := cache.Open(options.CacheDir)
	if err != nil {
		return nil, err
	}
	box, err := sandbox.Open(sandbox.Config{Level: level, Hidden: hidden(options, c), TempDir: c.TempDir()})
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	env := runner.NewEnv(c, box, languages, cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)), func(warning bool, text string) {
		if options.Notify != nil {
			options.Notify(Notice{Warning: warning, Text: text})
		}
	})
	if level == sandbox.Off {
		env.Warn("the sandbox is off: programs can do whatever you can")
	}
	return &Judge{env}, nil
}

// Close ends the sandbox and removes all temporary files. No call may be under way.
func (j *Judge) Close() error {
	return errors.Join(j.env.Sandbox.Close(), j.env.Cache.Close())
}

// Sandbox returns the level in force.
func (j *Judge) Sandbox() string { return string(j.env.Sandbox.Level()) }

func sandboxLevel(name string) (sandbox.Level, error) {
	level := sandbox.Level(cmp.Or(name, os.Getenv("GAVEL_SANDBOX"), "auto"))
	if level == "auto" {
		return "", nil
	}
	if slices.Contains([]sandbox.Level{sandbox.NamespacesCgroup, sandbox.Namespaces, sandbox.Landlock, sandbox.Off}, level) {
		return level, nil
	}
	return "", &spec.Fault{
		What: fmt.Sprintf("unknown sandbox level %q", level),
		Hint: "use auto, namespaces+cgroup, namespaces, landlock or off",
	}
}

func hidden(options Options, c *cache.Cache) []string {
	folders := append([]string{options.Workspace, c.Dir()}, options.Hide...)
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, home)
	}
	return folders
}

const modulePath = "github.com/gavel/gavel"

// version is set by the linker in release archives.
var version string

// Version returns gavel's version, or "devel" where the build records none.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
}
