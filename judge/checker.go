package judge

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
)

// The exit codes of the two protocols.
const (
	icpcAccepted = 42
	icpcRejected = 43

	testlibAccepted      = 0
	testlibWrong         = 1
	testlibPresentation  = 2
	testlibDirt          = 4
	testlibPoints        = 7
	testlibUnexpectedEOF = 8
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
	var ruled ruling
	var ok bool
	if message := cmp.Or(strings.TrimSpace(r.Stderr), string(printed.Bytes())); e.Check.Protocol != spec.ICPC {
		ruled, ok = testlibRuling(r.ExitCode, message)
	} else {
		ruled, ok = icpcRuling(r.ExitCode, feedback, message)
	}
	if !ok || !r.exited() {
		return ruling{}, checkerFailure{errors.New(checker.failure(r))}
	}
	if ruled.accepted && e.Interactive && e.Check.Protocol != spec.ICPC && feedbackText(feedback, outputFile) != "" {
		// Elsewhere such an interactor accepts anything well-formed, and a checker follows.
		e.judge.warn("%s: the interactor writes to its output file, which nothing checks: it must reject a wrong answer itself", e.File)
	}
	if ruled.time = r.CPU; !ruled.accepted {
		ruled.Message = cmp.Or(oneLine(ruled.Message), "rejected by the checker")
	}
	return ruled, nil
}

func icpcRuling(exitCode int, feedback, printed string) (ruling, bool) {
	message := cmp.Or(feedbackText(feedback, "teammessage.txt"), feedbackText(feedback, "judgemessage.txt"), printed)
	return ruling{accepted: exitCode == icpcAccepted, Mismatch: check.Mismatch{Message: message}},
		exitCode == icpcAccepted || exitCode == icpcRejected
}

// feedbackText returns the start of a feedback file, all of which are optional.
func feedbackText(dir, name string) string {
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, printedEnds)
	n, _ := file.Read(head)
	return strings.TrimSpace(string(head[:n]))
}

// The exit code of testlib's _pc(n) is n, which may be any other code, so only the
// message tells.
var testlibPartial = regexp.MustCompile(`^partially correct \((\d+)\)`)

func testlibRuling(exitCode int, message string) (ruled ruling, ok bool) {
	ruled.Message = message
	if match := testlibPartial.FindStringSubmatch(message); match != nil {
		percent, err := strconv.ParseFloat(match[1], 64)
		return ruled.withCredit(percent/100, err)
	}
	switch exitCode {
	case testlibAccepted:
		ruled.accepted = true
	case testlibPoints:
		points, _, _ := strings.Cut(oneLine(strings.TrimPrefix(message, "points")), " ")
		return ruled.withCredit(strconv.ParseFloat(points, 64))
	case testlibWrong, testlibPresentation, testlibDirt, testlibUnexpectedEOF:
	default:
		return ruling{}, false
	}
	return ruled, true
}

func (r ruling) withCredit(credit float64, err error) (ruling, bool) {
	r.credit, r.accepted = credit, credit == 1
	return r, err == nil && credit >= 0 && credit <= 1
}
