package runner

import (
	"fmt"
	"sync"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/pool"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// Env is what all the work of one judge shares. It is safe for concurrent use.
type Env struct {
	Cache     *cache.Cache
	Sandbox   *sandbox.Sandbox
	Languages *toolchain.Table
	Builder   *toolchain.Builder
	Pool      *pool.Pool[*Slots]

	mu     sync.Mutex
	notify func(warning bool, text string)
	warned map[string]bool
}

// Slots are where one case is judged. Answers enter only the checker's.
type Slots struct {
	Solution, Checker *sandbox.Slot
}

// NewEnv allows that many builds and runs at a time. It calls notify one notice at a time.
func NewEnv(c *cache.Cache, box *sandbox.Sandbox, languages *toolchain.Table, jobs int, notify func(warning bool, text string)) *Env {
	e := &Env{Cache: c, Sandbox: box, Languages: languages, notify: notify, warned: map[string]bool{}}
	e.Builder = toolchain.New(languages, c, e.Progress)
	e.Pool = pool.New(jobs, func() *Slots { return &Slots{Solution: box.NewSlot(), Checker: box.NewSlot()} })
	return e
}

// Warn gives a warning, unless it has been given before.
func (e *Env) Warn(format string, args ...any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if text := fmt.Sprintf(format, args...); !e.warned[text] {
		e.warned[text] = true
		e.notify(true, text)
	}
}

func (e *Env) Progress(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.notify(false, text)
}

// NewSpool returns a place for a program's output. The caller closes it.
func (e *Env) NewSpool() *blob.Spool { return &blob.Spool{Dir: e.Cache.TempDir()} }
