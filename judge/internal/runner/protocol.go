package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/spec"
)

const (
	icpcAccepted = 42
	icpcRejected = 43

	testlibAccepted      = 0
	testlibWrong         = 1
	testlibPresentation  = 2
	testlibFailed        = 3
	testlibDirt          = 4
	testlibPoints        = 7
	testlibUnexpectedEOF = 8
	// testlibPartialBase is added to the exit code of _pc(n) by a build with -DTESTSYS.
	testlibPartialBase = 50
)

const (
	judgeMessageFile = "judgemessage.txt"
	rejectedMessage  = "rejected by the checker"
	maxFeedback      = 64 << 10
)

// icpcResult reads the exit of an ICPC validator. Like that of testlibResult, its
// error goes on from "exited with code N,".
func icpcResult(checker spec.Checker, exitCode int, dir, printed string) (CheckResult, error) {
	if exitCode != icpcAccepted && exitCode != icpcRejected {
		return CheckResult{}, errors.New("but the ICPC protocol accepts with 42 and rejects with 43")
	}
	var errs []error
	// Every feedback file is optional.
	read := func(name string) *string {
		file, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return nil
		}
		defer file.Close()
		data, err := io.ReadAll(io.LimitReader(file, maxFeedback))
		errs = append(errs, err)
		return new(clip.Valid(string(data)))
	}
	toTeam, toJudges := *cmp.Or(read("teammessage.txt"), new("")), *cmp.Or(read(judgeMessageFile), new(""))
	result := CheckResult{Accepted: exitCode == icpcAccepted, feedback: spec.Feedback{Score: read("score.txt"), Multiplier: read("score_multiplier.txt")}}
	if checker.KeepMessage {
		result.feedback.Message = toJudges
	}
	// Judges see all, and contestants only what is meant for them.
	private, public := clip.Line(cmp.Or(strings.TrimSpace(toJudges), printed)), clip.Line(toTeam)
	if result.Message = public; private != "" {
		result.Message = strings.TrimPrefix(public+"; "+private, "; ")
		result.teamMessage = cmp.Or(public, map[bool]string{true: "accepted by the checker", false: rejectedMessage}[result.Accepted])
	}
	return result, errors.Join(errs...)
}

// These lines may follow whatever else a checker has printed.
var (
	testlibPartialLine = lazy.Regexp(`(?m)^partially correct \((\d+)\)`)
	testlibPointsLine  = lazy.Regexp(`(?m)^points +(\S+)`)
)

func testlibResult(scale float64, exitCode int, message string) (CheckResult, error) {
	result := CheckResult{Mismatch: check.Mismatch{Message: message}}
	// The exit code of _pc(n) is n, which may be any other code, so only the message tells.
	for _, match := range slices.Backward(testlibPartialLine().FindAllStringSubmatch(message, -1)) {
		// An exit code has only eight bits.
		if n, _ := strconv.Atoi(match[1]); exitCode == n%256 || exitCode == (testlibPartialBase+n)%256 {
			return result.outOf(float64(n), cmp.Or(scale, 100))
		}
	}
	switch exitCode {
	case testlibAccepted:
		return result.outOf(1, 1)
	case testlibWrong, testlibPresentation, testlibDirt, testlibUnexpectedEOF:
		return result, nil
	case testlibPoints:
		points, _, _ := strings.Cut(clip.Line(message), " ")
		if matches := testlibPointsLine().FindAllStringSubmatch(message, -1); matches != nil {
			points = matches[len(matches)-1][1]
		}
		if n, err := strconv.ParseFloat(points, 64); err == nil {
			return result.outOf(n, cmp.Or(scale, 1))
		}
		return CheckResult{}, errors.New("but its points are not a number")
	case testlibFailed:
		return CheckResult{}, errors.New("which blames the input, the answer or itself")
	case icpcAccepted, icpcRejected:
		return CheckResult{}, errors.New(`which needs protocol = "icpc" under [check]`)
	}
	return CheckResult{}, errors.New("but the testlib protocol accepts with 0 and rejects with 1")
}

func (r CheckResult) outOf(points, scale float64) (CheckResult, error) {
	if !(0 <= points && points <= scale) {
		return CheckResult{}, fmt.Errorf("but it gives %v on a scale from 0 to %v; set scale under [check] to what means full marks, such as 200 for Codeforces", points, scale)
	}
	r.credit, r.Accepted = points/scale, points == scale
	return r, nil
}
