package judge

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/pool"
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

// Judge is a sandbox, a cache and a pool. It is safe for concurrent use.
type Judge struct {
	cache     *cache.Cache
	sandbox   *sandbox.Sandbox
	languages *toolchain.Table
	builder   *toolchain.Builder
	pool      *pool.Pool[*seat]

	noticeMu sync.Mutex
	onNotice func(Notice)
	warned   map[string]bool
}

// seat is one place in the pool. Answers enter only its second slot, where
// checkers and interactors run.
type seat struct {
	slot, checkerSlot *sandbox.Slot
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
	j := &Judge{onNotice: options.Notify, warned: map[string]bool{}}
	if j.languages, err = loadLanguages(options.Workspace); err != nil {
		return nil, err
	}
	if j.cache, err = openCache(options.CacheDir); err != nil {
		return nil, err
	}
	j.sandbox, err = sandbox.Open(sandbox.Config{Level: level, Hidden: j.hidden(options), TempDir: j.cache.TempDir()})
	if err != nil {
		return nil, errors.Join(err, j.cache.Close())
	}
	if level == sandbox.Off {
		j.warn("the sandbox is off: programs can do whatever you can")
	}
	j.builder = toolchain.New(j.languages, j.cache, func(text string) { j.notify(Notice{Text: text}) })
	j.pool = pool.New(cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)), func() *seat {
		return &seat{slot: j.sandbox.NewSlot(), checkerSlot: j.sandbox.NewSlot()}
	})
	return j, nil
}

// Close ends the sandbox and removes all temporary files. No call may be under way.
func (j *Judge) Close() error {
	return errors.Join(j.sandbox.Close(), j.cache.Close())
}

// Sandbox returns the level in force.
func (j *Judge) Sandbox() string { return string(j.sandbox.Level()) }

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

func (j *Judge) hidden(options Options) []string {
	folders := append([]string{options.Workspace, j.cache.Dir()}, options.Hide...)
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, home)
	}
	for i, folder := range folders {
		if absolute, err := filepath.Abs(folder); err == nil {
			folders[i] = absolute
		}
	}
	return folders
}

func (j *Judge) warn(format string, args ...any) {
	j.notify(Notice{Warning: true, Text: fmt.Sprintf(format, args...)})
}

func (j *Judge) notify(notice Notice) {
	j.noticeMu.Lock()
	defer j.noticeMu.Unlock()
	if j.onNotice == nil || j.warned[notice.Text] {
		return
	}
	if notice.Warning {
		j.warned[notice.Text] = true
	}
	j.onNotice(notice)
}
