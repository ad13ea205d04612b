package judge

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/check"
)

// The exit codes of the two protocols.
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

// icpcRuling reads the exit of an ICPC validator. Like that of testlibRuling, its
// error goes on from "exited with code N,".
func icpcRuling(exitCode int, feedback, printed string) (ruling, error) {
	if exitCode != icpcAccepted && exitCode != icpcRejected {
		return ruling{}, errors.New("but the ICPC protocol accepts with 42 and rejects with 43")
	}
	message := cmp.Or(feedbackText(feedback, "teammessage.txt"), feedbackText(feedback, "judgemessage.txt"), printed)
	return ruling{accepted: exitCode == icpcAccepted, Mismatch: check.Mismatch{Message: message}}, nil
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

// These lines may follow whatever else a checker has printed.
var (
	testlibPartialLine = regexp.MustCompile(`(?m)^partially correct \((\d+)\)`)
	testlibPointsLine  = regexp.MustCompile(`(?m)^points +(\S+)`)
)

func testlibRuling(exitCode int, message string) (ruling, error) {
	ruled := ruling{Mismatch: check.Mismatch{Message: message}}
	// The exit code of _pc(n) is n, which may be any other code, so only the message tells.
	for _, match := range slices.Backward(testlibPartialLine.FindAllStringSubmatch(message, -1)) {
		if percent, _ := strconv.Atoi(match[1]); exitCode == percent || exitCode == testlibPartialBase+percent {
			if percent > 100 {
				return ruling{}, errors.New("but partial credit is a percentage, from 0 to 100")
			}
			return ruled.withCredit(float64(percent) / 100), nil
		}
	}
	switch exitCode {
	case testlibAccepted:
		return ruled.withCredit(1), nil
	case testlibWrong, testlibPresentation, testlibDirt, testlibUnexpectedEOF:
		return ruled, nil
	case testlibPoints:
		points, _, _ := strings.Cut(oneLine(message), " ")
		if matches := testlibPointsLine.FindAllStringSubmatch(message, -1); matches != nil {
			points = matches[len(matches)-1][1]
		}
		if credit, err := strconv.ParseFloat(points, 64); err == nil && 0 <= credit && credit <= 1 {
			return ruled.withCredit(credit), nil
		}
		return ruling{}, errors.New("but its points are not a share of the case, from 0 to 1")
	case testlibFailed:
		return ruling{}, errors.New("which blames the input, the answer or itself")
	case icpcAccepted, icpcRejected:
		return ruling{}, errors.New(`which needs protocol = "icpc" under [check]`)
	}
	return ruling{}, errors.New("but the testlib protocol accepts with 0 and rejects with 1")
}

func (r ruling) withCredit(credit float64) ruling {
	r.credit, r.accepted = credit, credit == 1
	return r
}
