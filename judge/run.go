package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// stderrEnds is enough for the top and the bottom of a long stack trace.
const stderrEnds = 16 << 10

// run is how a program ended, and what its language makes of that.
type run struct {
	sandbox.Outcome
	toolchain.Diagnosis

	limits     sandbox.Limits
	stderrSize int64
}

// execute is the one place where a built program runs.
func execute(ctx context.Context, slot *sandbox.Slot, program *toolchain.Program, command sandbox.Command) (run, error) {
	stderr := &blob.Ends{Keep: stderrEnds}
	command.Stderr = stderr
	outcome, err := slot.Run(ctx, command)
	if err != nil {
		return run{}, err
	}
	return run{Outcome: outcome, Diagnosis: program.Diagnose(outcome, stderr.Bytes()), limits: command.Limits, stderrSize: stderr.Size()}, nil
}

func (r run) succeeded() bool { return r.OK() && !r.Failed }

// exited says that the program chose its exit code, which a protocol may then read.
func (r run) exited() bool {
	return r.Broke == "" && r.Signal == 0 && !r.Failed && !r.Crashed && !r.OutOfMemory && !r.CompileError
}

// ending completes a sentence that starts with the program.
func (r run) ending() string {
	switch {
	case r.Broke == sandbox.MemoryLimit || r.OutOfMemory:
		return "needed more than " + mebibytes(r.limits.Memory) + " of memory"
	case r.Broke == sandbox.OutputLimit:
		return "printed more than " + mebibytes(r.limits.Output)
	case r.Broke == sandbox.CPULimit:
		return "used more than " + seconds(r.limits.CPU) + " of CPU time"
	case r.Broke == sandbox.WallLimit:
		return fmt.Sprintf("was idle: it used %s of CPU time in %s of wall time", seconds(r.CPU), seconds(r.Wall))
	case r.Signal != 0:
		return fmt.Sprintf("was killed by %s (%v)", cmp.Or(unix.SignalName(r.Signal), "a signal"), r.Signal)
	case r.ExitCode == 0 && r.Failed:
		return "failed"
	}
	return fmt.Sprintf("exited with code %d", r.ExitCode)
}

func seconds(d time.Duration) string {
	return strconv.FormatFloat(float64(d.Milliseconds())/1000, 'f', -1, 64) + " s"
}

func mebibytes(n int64) string {
	if n < 1<<20 {
		return strconv.FormatFloat(float64(n)/(1<<10), 'g', 4, 64) + " KiB"
	}
	return strconv.FormatFloat(float64(n)/(1<<20), 'g', 6, 64) + " MiB"
}

func content(b blob.Blob) sandbox.Content {
	return sandbox.Content{Path: b.Path, Data: b.Data}
}

// place puts a file in the command's scratch folder, in place of one of that name
// among the program's own.
func place(command *sandbox.Command, name string, b blob.Blob) {
	others := slices.DeleteFunc(slices.Clone(command.Files), func(f sandbox.File) bool { return f.Name == name })
	command.Files = append(others, sandbox.File{Name: name, Content: content(b)})
}
