package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
)

const (
	inputFile      = "case.in"
	outputFile     = "case.out"
	answerFile     = "case.ans"
	feedbackFolder = "feedback"
)

const (
	checkerTime = 10 * time.Second
	// checkerBytesPerSecond adds time for large cases, at the pace of a slow checker.
	checkerBytesPerSecond = 2 << 20
)

// CheckResult is what a check made of one answer.
type CheckResult struct {
	Accepted bool
	check.Mismatch

	// credit is the share of the case that an answer short of accepted earns.
	credit      float64
	teamMessage string
	parts       []spec.Verdict
	feedback    spec.Feedback
	// time is the CPU time of the checker, and delay what it lost to the machine, in
	// starting and in waiting for a CPU.
	time, delay time.Duration
	// written is what a testlib interactor that accepts has left in its output file.
	written []byte
}

// checkerFailure says that a checker or interactor gave no verdict. Unlike a fault
// of the sandbox it would only happen again, so it gets no second run.
type checkerFailure struct{ error }

func IsCheckerFailure(err error) bool {
	_, is := errors.AsType[checkerFailure](err)
	return is
}

// CheckerLimits are for a program that reads that much.
func CheckerLimits(dataSize int64) sandbox.Limits {
	limits := AuthorLimits
	limits.CPU = checkerTime + time.Duration(dataSize/checkerBytesPerSecond)*time.Second
	limits.Wall = limits.CPU + time.Second
	limits.Output = 64 << 20
	return limits
}

// check asks each checker until one rejects, or where there is none, compare.
func (a *attempt) check(ctx context.Context, got, want blob.Blob, compare func(how spec.Check, got, want blob.Blob) (*check.Mismatch, error)) (result CheckResult, err error) {
	if len(a.setup.Checkers) == 0 || a.c.Settings.OwnCheck {
		mismatch, err := compare(a.c.Settings.Check, got, want)
		if mismatch != nil {
			return CheckResult{Mismatch: *mismatch}, err
		}
		return CheckResult{Accepted: true}, err
	}
	for i, checker := range a.setup.Task.Checkers {
		call := Call{Limits: CheckerLimits(a.input.Size + got.Size + want.Size)}
		if checker.Protocol == spec.ICPC {
			call.Stdin = got
		} else {
			call.Files = []File{{outputFile, got}}
		}
		earlier := result.feedback
		result, err = a.runChecker(ctx, len(a.setup.Task.Programs())-len(a.setup.Checkers)+i, a.setup.Checkers[i], want, call)
		if err != nil || !result.Accepted {
			break
		}
		result.feedback.Score = cmp.Or(result.feedback.Score, earlier.Score)
	}
	return result, err
}

// runChecker completes a call that has the solution's output, or pipes to the solution.
// The index is the program's among the task's.
func (a *attempt) runChecker(ctx context.Context, index int, program *AuthorProgram, want blob.Blob, call Call) (result CheckResult, err error) {
	checker := *a.setup.Task.Programs()[index]
	started, interactive := time.Now(), call.pipes != nil
	args := []string{inputFile, outputFile, answerFile}
	if checker.Protocol == spec.ICPC {
		args = []string{inputFile, answerFile, feedbackFolder + "/"}
	} else if interactive {
		args[1] = feedbackFolder + "/" + outputFile
	}
	if call.Args = append(args, checker.Program.Args...); index < len(a.c.Settings.CheckerArgs) {
		call.Args = append(call.Args, a.c.Settings.CheckerArgs[index]...)
	}
	call.Limits.CPU, call.Limits.Memory = max(call.Limits.CPU, checker.MinTime), max(call.Limits.Memory, checker.MinMemory)
	call.Limits.Wall = max(call.Limits.Wall, call.Limits.CPU)
	call.Files = append(call.Files, File{inputFile, a.input}, File{answerFile, want})
	printed, feedback := &blob.Ends{Keep: printedEnds}, a.feedback
	if !interactive {
		call.Stdout = printed
	}
	if checker.Protocol == spec.ICPC || interactive {
		if feedback == "" {
			if feedback, err = os.MkdirTemp(a.env.Cache.TempDir(), feedbackFolder); err != nil {
				return result, err
			}
			defer os.RemoveAll(feedback)
		}
		// A file brings its folder into being.
		call.Files = slices.Concat(call.Files, []File{{Name: feedbackFolder + "/" + judgeMessageFile}}, a.carried)
		call.keep = &sandbox.Keep{From: feedbackFolder, To: feedback}
	}
	r, err := program.Run(ctx, a.slots.Checker, call)
	if err != nil {
		return result, err
	}
	if !r.Exited() {
		return result, checkerFailure{errors.New(program.Failure(r))}
	}
	if message := cmp.Or(strings.TrimSpace(r.Stderr), string(printed.Bytes())); checker.Protocol == spec.ICPC {
		result, err = icpcResult(checker, r.ExitCode, feedback, message)
	} else {
		result, err = testlibResult(cmp.Or(a.c.Settings.Scale, checker.Scale), r.ExitCode, message)
	}
	if err != nil {
		return result, checkerFailure{fmt.Errorf("%s %s, %v%s", program.Name, r.ending(), err, program.quote(r.Stderr))}
	}
	if result.time, result.delay = r.CPU, time.Since(started)-r.Wall; !result.Accepted {
		result.Message = cmp.Or(clip.Line(result.Message), rejectedMessage)
	} else if interactive && checker.Protocol == spec.Testlib {
		if result.written, err = os.ReadFile(filepath.Join(feedback, outputFile)); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	return result, err
}
