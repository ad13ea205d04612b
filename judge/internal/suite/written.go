package suite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
)

// writtenScratch bounds all the inputs that one run of a generator writes.
const writtenScratch = 1 << 30

// writtenInputs are the files that one run of a generator has left.
type writtenInputs struct {
	mu  sync.Mutex
	dir string
	// failure says how that run failed, so that it is not repeated for each of its cases.
	failure string
	// taken has the cases that have had their input. One that asks again wants a new run.
	taken map[string]bool
}

// takeWritten runs a generator once for all the cases whose inputs it writes.
func (p *Preparer) takeWritten(ctx context.Context, slots *runner.Slots, generator *runner.AuthorProgram, c *spec.Case, keep func(blob.Blob) error) error {
	args := c.Input.Generate.Args
	shared, _ := p.written.LoadOrStore(cache.NewKey(generator, args), new(writtenInputs))
	w := shared.(*writtenInputs)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.taken == nil || w.taken[c.Name] {
		if err := w.run(ctx, p.Env, slots, generator, args); err != nil {
			return err
		}
	}
	if w.taken[c.Name] = true; w.failure != "" {
		return &spec.Fault{Where: p.Problem.File, What: w.failure, Hint: "a generator writes its files and exits with 0"}
	}
	for _, name := range c.Input.Written {
		path := filepath.Join(w.dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return keep(blob.Blob{Path: path, Size: info.Size()})
		}
	}
	return p.Problem.CaseFault(c.Name, fmt.Sprintf("%s wrote no file named %q", generator.Name, c.Input.Written[0]), "it must write one for each of its cases")
}

func (w *writtenInputs) run(ctx context.Context, env *runner.Env, slots *runner.Slots, generator *runner.AuthorProgram, args []string) (err error) {
	w.remove()
	if w.dir, err = os.MkdirTemp(env.Cache.TempDir(), "written"); err != nil {
		return err
	}
	call := runner.Call{Limits: runner.AuthorLimits, Args: args, KeepIn: w.dir}
	call.Limits.Scratch = writtenScratch
	r, err := generator.Run(ctx, slots.Solution, call)
	if err != nil {
		return err
	}
	if w.taken = map[string]bool{}; !r.Succeeded() {
		w.failure = generator.Failure(r)
	}
	return nil
}

func (w *writtenInputs) remove() {
	// What is left goes with the cache's other temporary files.
	_ = os.RemoveAll(w.dir)
	w.dir, w.failure, w.taken = "", "", nil
}
