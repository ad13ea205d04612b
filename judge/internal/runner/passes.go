package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/spec"
)

const nextPassFile = "nextpass.in"

// judgePasses judges a case once, and again for as long as the checker asks for
// another pass. Limits bind each pass, and the outcome has the most that one used.
func (r *Runner) judgePasses(ctx context.Context, slots *Slots, s *Solution, c *Case) (Outcome, error) {
	a := r.newAttempt(slots, s, c)
	defer func() { a.output.Close() }()
	if r.setup.Task.Passes == 0 {
		return a.judge(ctx)
	}
	dir, err := os.MkdirTemp(r.env.Cache.TempDir(), "passes")
	if err != nil {
		return Outcome{}, err
	}
	defer os.RemoveAll(dir)
	var last Outcome
	for n := 1; ; n++ {
		if a.feedback, err = os.MkdirTemp(dir, feedbackFolder); err != nil {
			return Outcome{}, err
		}
		o, err := a.judge(ctx)
		if err != nil {
			return Outcome{}, err
		}
		o.CPUMillis, o.WallMillis, o.MemoryKiB = max(o.CPUMillis, last.CPUMillis), max(o.WallMillis, last.WallMillis), max(o.MemoryKiB, last.MemoryKiB)
		last = o
		switch more := files.Exists(filepath.Join(a.feedback, nextPassFile)); {
		case more && o.Verdict == spec.WA:
			return Outcome{}, checkerFailure{errors.New("the output validator rejected the output, but wrote " + nextPassFile)}
		case o.Verdict != spec.AC:
			o.Message = fmt.Sprintf("pass %d: %s", n, o.Message)
			return o, nil
		case !more:
			return o, nil
		case n == r.setup.Task.Passes:
			return Outcome{}, checkerFailure{fmt.Errorf("the output validator asked for more passes than the %d of validation_passes", n)}
		}
		if err := a.nextPass(); err != nil {
			return Outcome{}, err
		}
	}
}

// nextPass makes nextpass.in the input, and carries the other feedback files over.
func (a *attempt) nextPass() error {
	a.output.Close()
	a.output, a.carried = a.env.NewSpool(), nil
	return fs.WalkDir(os.DirFS(a.feedback), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		file := blob.Blob{Path: filepath.Join(a.feedback, name), Size: info.Size()}
		if name == nextPassFile {
			a.input, a.stdin = file, func() (blob.Blob, error) { return file, nil }
		} else {
			a.carried = append(a.carried, File{feedbackFolder + "/" + name, file})
		}
		return nil
	})
}
