package judge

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
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
)

// The files in a checker's scratch folder.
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

// checkerFailure says that a checker or interactor gave no verdict. Unlike a fault
// of the sandbox it would only happen again, so it gets no second run.
type checkerFailure struct{ error }

func checkerLimits(dataSize int64) sandbox.Limits {
	limits := authorLimits
	limits.CPU = checkerTime + time.Duration(dataSize/checkerBytesPerSecond)*time.Second
	limits.Wall = limits.CPU + time.Second
	limits.Output = 64 << 20
	return limits
}

func (e *examiner) runChecker(ctx context.Context, s *seat, tc *testCase, got, want blob.Blob) (ruling, error) {
	return e.consult(ctx, s, tc, want, checkerLimits(tc.input.Size+got.Size+want.Size), func(c *sandbox.Command) {
		if e.Check.Protocol == spec.ICPC {
			c.Stdin = content(got)
		} else {
			place(c, outputFile, got)
		}
	})
}

// consult runs the checker or interactor, which connect gives the submission's
// output, and reads its ruling.
func (e *examiner) consult(ctx context.Context, s *seat, tc *testCase, want blob.Blob, limits sandbox.Limits, connect func(*sandbox.Command)) (ruling, error) {
	asked := time.Now()
	checker, err := e.author(ctx, checkerRole, e.Check.Program)
	if err != nil {
		return ruling{}, err
	}
	args, feedback := []string{inputFile, outputFile, answerFile}, tc.pass.feedback
	if e.Check.Protocol == spec.ICPC {
		args = []string{inputFile, answerFile, feedbackFolder + "/"}
	} else if e.Interactive {
		args[1] = feedbackFolder + "/" + outputFile
	}
	if feedback == "" && (e.Check.Protocol == spec.ICPC || e.Interactive) {
		if feedback, err = os.MkdirTemp(e.judge.cache.TempDir(), feedbackFolder); err != nil {
			return ruling{}, err
		}
		defer os.RemoveAll(feedback)
	}
	printed := &blob.Ends{Keep: printedEnds}
	args = slices.Concat(args, e.Check.Program.Args, tc.Package.CheckerArgs)
	r, err := checker.run(ctx, s.checkerSlot, e.validatorLimits(limits), args, func(c *sandbox.Command) {
		c.Stdout = printed
		place(c, inputFile, tc.input)
		place(c, answerFile, want)
		if feedback != "" {
			// A file brings its folder into being.
			place(c, feedbackFolder+"/judgemessage.txt", blob.Blob{})
			placeAll(c, tc.pass.carried)
			c.Keep = &sandbox.Keep{From: feedbackFolder, To: feedback}
		}
		connect(c)
	})
	if err != nil {
		return ruling{}, err
	}
	if !r.exited() {
		return ruling{}, checkerFailure{errors.New(checker.failure(r))}
	}
	var ruled ruling
	if message := cmp.Or(strings.TrimSpace(r.Stderr), string(printed.Bytes())); e.Check.Protocol == spec.ICPC {
		ruled, err = icpcRuling(r.ExitCode, feedback, message)
	} else {
		ruled, err = testlibRuling(r.ExitCode, message)
	}
	if err != nil {
		return ruling{}, checkerFailure{fmt.Errorf("%s %s, %v%s", checker.name, r.ending(), err, checker.quote(r.Stderr))}
	}
	if ruled.time, ruled.delay = r.CPU, time.Since(asked)-r.Wall; !ruled.accepted {
		ruled.Message = cmp.Or(oneLine(ruled.Message), "rejected by the checker")
	} else if e.Interactive && e.Check.Protocol != spec.ICPC {
		if ruled.written, err = os.ReadFile(filepath.Join(feedback, outputFile)); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	return ruled, err
}
