package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

const (
	compileScratch = 512 << 20
	// messageLimit is how much of a compiler's output is kept: the first errors
	// are the ones that matter.
	messageLimit = 16 << 10
	maxWarnings  = 10
)

// errStalled is a compiler that waited instead of working. That is a compile
// error, but it may depend on the machine, so it is never cached.
var errStalled = errors.New("the compiler was stopped")

// stopped says that the compiler reached a limit, so that a second try would only cost time.
func (e *CompileError) stopped() bool { return strings.HasPrefix(e.Message, errStalled.Error()) }

func compileLimits(seconds float64, mib int64) sandbox.Limits {
	cpu := time.Duration(seconds * float64(time.Second))
	return sandbox.Limits{
		CPU: cpu, Wall: 2*cpu + 10*time.Second, Memory: mib << 20, Output: 64 << 20,
		Scratch: compileScratch, Processes: 512, Children: true, SmallStack: true,
	}
}

// runTool runs a command of the toolchain and keeps its outFolder in out.
func (j *job) runTool(ctx context.Context, cmd sandbox.Command, out string) (sandbox.Outcome, string, error) {
	var printed head
	cmd.Stdout, cmd.Stderr = &printed, &printed
	cmd.Readable = slices.Concat(j.install.Readable, cmd.Readable)
	marker := sandbox.File{Name: outFolder + "/.folder"}
	cmd.Files = append(slices.Clip(cmd.Files), marker)
	cmd.Keep = &sandbox.Keep{From: outFolder, To: out}
	outcome, err := j.runner.Run(ctx, cmd)
	os.Remove(filepath.Join(out, ".folder"))
	return outcome, printed.String(), err
}

func (j *job) runCompiler(ctx context.Context, cmd sandbox.Command) error {
	return j.runStep(ctx, j.out, cmd)
}

// runStep runs one step of a build, and tells the source's faults from the judge's.
func (j *job) runStep(ctx context.Context, out string, cmd sandbox.Command) error {
	cmd.Limits = compileLimits(j.lang.CompileSeconds, j.lang.CompileMiB)
	outcome, printed, err := j.runTool(ctx, cmd, out)
	switch {
	case err != nil:
		return err
	case outcome.OK():
		j.Warnings += j.warningsIn(printed, cmd.Readable)
		return nil
	case outcome.Broke == sandbox.WallLimit:
		return fmt.Errorf("%w at its limit of %v of wall time", errStalled, cmd.Limits.Wall)
	case outcome.Broke == "" && outcome.Signal == syscall.SIGKILL:
		return errors.New("the compiler was killed from outside")
	case diskIsFull(j.builder.cache.TempDir(), printed, compileScratch):
		return errDiskFull
	}
	message := strings.TrimSpace(j.scrubber(cmd.Readable).scrub(printed))
	switch outcome.Broke {
	case sandbox.CPULimit:
		message = fmt.Sprintf("the compiler was stopped at its limit of %v of CPU time\n%s", cmd.Limits.CPU, message)
	case sandbox.MemoryLimit:
		message = fmt.Sprintf("the compiler was stopped at its limit of %d MiB of memory\n%s", j.lang.CompileMiB, message)
	}
	return &CompileError{cmp.Or(strings.TrimSpace(message+"\n"+outcome.Note), "the compiler failed without a message")}
}

// warningsIn returns the compiler's warnings about the author's own files.
func (j *job) warningsIn(printed string, private []string) (warnings string) {
	if printed == "" {
		return ""
	}
	s := j.scrubber(private)
	for _, warning := range j.lang.Warning.regexp().FindAllString(s.scrub(printed), maxWarnings) {
		if first, _, _ := strings.Cut(warning, "\n"); s.place().MatchString(first) {
			warnings += warning
		}
	}
	return warnings
}

var errDiskFull = errors.New("the disk is full")

// diskIsFull believes a compiler's complaint only if the disk confirms it: a
// source can fill its own scratch folder, or merely print the words.
func diskIsFull(dir, printed string, needed int) bool {
	if !compiled(`(?i)no space left on device|disk quota exceeded`).MatchString(printed) {
		return false
	}
	// Writing, unlike asking for the free space, also finds a quota.
	probe, err := os.CreateTemp(dir, "room")
	if err != nil {
		return true
	}
	defer os.Remove(probe.Name())
	block := make([]byte, 1<<20)
	for written := 0; err == nil && written < needed; written += len(block) {
		_, err = probe.Write(block)
	}
	return errors.Join(err, probe.Close()) != nil
}

// prepare returns a folder that depends on the toolchain and the parts alone,
// never on a submission, so that all builds can share it.
func (j *job) prepare(ctx context.Context, what string, fill func(dir string) error, parts ...any) (string, error) {
	key := cache.StableKey(what, j.install.Program, j.install.Banner, j.install.Stamps, parts)
	return j.builder.cache.Entry(ctx, cache.Toolchains, key, func(dir string) error {
		j.builder.notify("preparing " + what + " (once)")
		return fill(dir)
	})
}

// workFolder makes a folder that later steps can read. The caller removes it.
func (j *job) workFolder() (string, error) {
	dir, err := os.MkdirTemp(j.builder.cache.TempDir(), "work")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o755)
}

// errPreparing is a toolchain that ran but could not make what was asked of it.
var errPreparing = errors.New("preparation failed")

// prepareOptional prepares a folder for a file that only adds speed, and returns
// the file's path. Where the toolchain cannot make it the path is empty, and the
// folder is stored without it so that nobody tries again.
func (j *job) prepareOptional(ctx context.Context, what, name string, fill func(dir string) error, parts ...any) (string, error) {
	dir, err := j.prepare(ctx, what, func(dir string) error {
		if err := fill(dir); !errors.Is(err, errPreparing) {
			return err
		}
		return os.RemoveAll(filepath.Join(dir, name))
	}, parts...)
	if file := filepath.Join(dir, name); err == nil && files.Exists(file) {
		return file, nil
	}
	return "", err
}

// runPreparation runs a command that fills a folder for prepare.
func (j *job) runPreparation(ctx context.Context, cmd sandbox.Command, dir string) error {
	cmd.Limits = compileLimits(120, 2048)
	outcome, printed, err := j.runTool(ctx, cmd, dir)
	switch {
	case err != nil || outcome.OK():
		return err
	case outcome.Broke == sandbox.WallLimit || outcome.Broke == "" && outcome.Signal == syscall.SIGKILL:
		return fmt.Errorf("%s was interrupted", filepath.Base(cmd.Args[0]))
	case diskIsFull(dir, printed, compileScratch):
		return errDiskFull
	}
	return fmt.Errorf("%w: %s: %s %s", errPreparing, filepath.Base(cmd.Args[0]), outcome.Broke, printed)
}

// head keeps the start of what is written to it.
type head struct {
	kept    []byte
	clipped bool
}

func (h *head) Write(data []byte) (int, error) {
	room := messageLimit - len(h.kept)
	h.clipped = h.clipped || len(data) > room
	h.kept = append(h.kept, data[:min(len(data), room)]...)
	return len(data), nil
}

func (h *head) String() string {
	if !h.clipped {
		return string(h.kept)
	}
	kept := h.kept
	if end := bytes.LastIndexByte(kept, '\n'); end > 0 {
		kept = kept[:end]
	}
	return string(kept) + "\n[the rest is left out]"
}
