package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// stderrEnds is enough for the top and the bottom of a long stack trace.
const stderrEnds = 16 << 10

// Run is how a program ended, and what its language makes of that.
type Run struct {
	sandbox.Outcome
	toolchain.Diagnosis

	limits     sandbox.Limits
	stderrSize int64
	resultFile string
	// rightExit is the exit code that means success.
	rightExit int
}

// execute is the one place where a built program runs.
func execute(ctx context.Context, slot *sandbox.Slot, program *toolchain.Program, command sandbox.Command) (Run, error) {
	stderr := &blob.Ends{Keep: stderrEnds}
	command.Stderr = stderr
	outcome, err := slot.Run(ctx, command)
	if err != nil {
		return Run{}, err
	}
	return Run{Outcome: outcome, Diagnosis: program.Diagnose(outcome, stderr.Bytes()), limits: command.Limits, stderrSize: stderr.Size(), resultFile: command.ResultFile}, nil
}

// Succeeded says that the program ended well.
func (r Run) Succeeded() bool {
	return r.Exited() && (r.ExitCode == r.rightExit || r.rightExit == spec.NonZero && r.ExitCode != 0)
}

// Exited says that the program chose its exit code, which a protocol may then read.
func (r Run) Exited() bool {
	return r.Broke == "" && r.Signal == 0 && !r.Failed && !r.Crashed && !r.OutOfMemory && !r.CompileError
}

// ending completes a sentence that starts with the program.
func (r Run) ending() string {
	switch {
	case r.Broke == sandbox.MemoryLimit || r.OutOfMemory:
		return "needed more than " + human.Bytes(r.limits.Memory) + " of memory"
	case r.ResultTooLarge:
		return "wrote more than " + human.Bytes(r.limits.Output) + " to " + r.resultFile
	case r.Broke == sandbox.OutputLimit:
		return "printed more than " + human.Bytes(r.limits.Output)
	case r.Broke == sandbox.CPULimit:
		return "used more than " + human.Seconds(r.limits.CPU) + " of CPU time"
	case r.Broke == sandbox.WallLimit:
		return fmt.Sprintf("was idle: it used %s of CPU time in %s of wall time", human.Seconds(r.CPU), human.Seconds(r.Wall))
	case r.Signal != 0:
		return fmt.Sprintf("was killed by %s (%v)", cmp.Or(unix.SignalName(r.Signal), "a signal"), r.Signal)
	case r.ExitCode == 0 && r.Failed:
		return "failed"
	case r.rightExit == spec.NonZero && r.ExitCode == 0:
		return "exited with code 0, and should exit with another"
	case r.rightExit > 0 && r.rightExit != r.ExitCode:
		return fmt.Sprintf("exited with code %d, and should exit with %d", r.ExitCode, r.rightExit)
	case r.rightExit != 0:
		return "crashed"
	}
	return fmt.Sprintf("exited with code %d", r.ExitCode)
}

func content(b blob.Blob) sandbox.Content {
	return sandbox.Content{Path: b.Path, Data: b.Data}
}

type File struct {
	Name    string
	Content blob.Blob
}

// place puts files in the command's working folder, replacing any of the same name.
func place(command *sandbox.Command, files ...File) {
	for _, file := range files {
		others := slices.DeleteFunc(command.Files, func(f sandbox.File) bool {
			return strings.HasPrefix(f.Name+"/", file.Name+"/") || strings.HasPrefix(file.Name, f.Name+"/")
		})
		command.Files = append(others, sandbox.File{Name: file.Name, Content: content(file.Content)})
	}
}
