package judge_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

// thirds has a validator that needs the answer and a flag, and groups with their own constraints.
const thirds = `
-- problem.yaml --
type: scoring
validation: custom
limits: {time_limit: 5}
-- output_validators/near.py --
import sys
sys.exit(42 if abs(float(input()) - float(open(sys.argv[2]).read())) <= float(sys.argv[4]) else 43)
-- input_validators/range.py --
import sys
if int(input()) > int(sys.argv[1]):
    print("n is too large", file=sys.stderr)
    sys.exit(43)
sys.exit(42)
-- data/testdata.yaml --
output_validator_flags: "0.01"
-- data/secret/a/testdata.yaml --
input_validator_flags: "5"
-- data/secret/b/testdata.yaml --
input_validator_flags: "50"
-- data/secret/a/1.in --
3
-- data/secret/a/1.ans --
1
-- data/secret/b/1.in --
30
-- data/secret/b/1.ans --
10
-- submissions/accepted/a-stale.py --
from fractions import no_such_name
-- submissions/accepted/b.py --
print(int(input()) / 3)
-- submissions/wrong_answer/0.py --
print(0)
`

func python(source string) judge.Submission {
	return judge.Submission{Name: "a.py", Files: []judge.File{{Name: "a.py", Data: []byte(source)}}}
}

type memoryShelf map[string][]byte

func (s memoryShelf) Put(_ context.Context, hash string, content io.Reader) (err error) {
	s[hash], err = io.ReadAll(content)
	return err
}

func (s memoryShelf) Get(_ context.Context, hash string, to io.Writer) error {
	_, err := to.Write(s[hash])
	return err
}

func gradePacked(t *testing.T, j *judge.Judge, hash string, shelf memoryShelf, s judge.Submission, options judge.GradeOptions) (r judge.Result) {
	t.Helper()
	err := j.Unpack(t.Context(), hash, shelf, func(p *judge.Problem) error {
		r = gradeOne(t, j, p, s, options)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCustomInputForAPackage(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	j, p := openJudge(t, judge.Options{}), loadProblem(t, writePackage(t, txtar.Parse([]byte(thirds))))
	right, wrong := python("print(round(int(input()) / 3, 2))"), python("print(int(input()) // 3)")
	for want, s := range map[string]judge.Submission{"AC 100/100: AC": right, "WA 0/100: WA": wrong} {
		r, err := j.Try(t.Context(), judge.Job{Problem: p, Submission: s}, "20")
		if err != nil {
			t.Fatal(err)
		}
		if wantSummary(t, r, want); !strings.HasPrefix(r.Cases[0].Detail.Expected, "6.666") {
			t.Errorf("expected %q", r.Cases[0].Detail.Expected)
		}
		shelf := memoryShelf{}
		packed, err := j.Pack(t.Context(), p, shelf, judge.PackOptions{Input: new("20")})
		if err != nil {
			t.Fatal(err)
		}
		wantSummary(t, gradePacked(t, j, packed.Hash, shelf, s, noCache), want)
	}
	for input, want := range map[string]string{"51": "constraints: n is too large", "x": "format and constraints"} {
		_, err := j.Try(t.Context(), judge.Job{Problem: p, Submission: right}, input)
		if !errors.Is(err, judge.ErrInvalid) || !strings.HasSuffix(err.Error(), want) || strings.Contains(err.Error(), "range.py") {
			t.Errorf("%q: %v", input, err)
		}
	}
}

func TestCustomInputHasTheDefaultValidatorsFlags(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	dir := writePackage(t, txtar.Parse([]byte(thirds)))
	writeFiles(t, dir, "problem.yaml", "limits: {time_limit: 5}", "data/testdata.yaml", "output_validator_flags: float_tolerance 0.01")
	r, err := openJudge(t, judge.Options{}).Try(t.Context(), judge.Job{Problem: loadProblem(t, dir), Submission: python("print(0.33)")}, "1")
	if err != nil {
		t.Fatal(err)
	}
	wantSummary(t, r, "AC 100/100: AC")
}

// A validator that wants more in an answer than programs print would reject them all.
func TestCustomInputIsRefusedWhereNoOutputServesAsTheAnswer(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	dir := writePackage(t, txtar.Parse([]byte(thirds)))
	writeFiles(t, dir, "output_validators/near.py", "import sys\nsys.exit(42 if open(sys.argv[2]).read() == 'best ' + input() else 43)")
	_, err := openJudge(t, judge.Options{}).Try(t.Context(), judge.Job{Problem: loadProblem(t, dir), Submission: python("print(1.0)")}, "3")
	if !errors.Is(err, judge.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestPackedPackagesGradeTheSame(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3", "gcc")
	j := openJudge(t, judge.Options{})
	paths, _ := filepath.Glob("testdata/packages/*.txtar")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, "unbuilt") }) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		p, shelf := loadProblem(t, writePackage(t, archive)), memoryShelf{}
		packed, err := j.Pack(t.Context(), p, shelf, judge.PackOptions{})
		if err != nil {
			t.Fatal(err)
		}
		own, _ := judge.Collect(p, nil, judge.CollectOptions{})
		for i, here := range gradeOwn(t, j, p, judge.GradeOptions{}) {
			if there := gradePacked(t, j, packed.Hash, shelf, own[i], judge.GradeOptions{}); outcome(there) != outcome(here) || there.Message != here.Message {
				t.Errorf("%s, %s:\nhere  %s %q\nthere %s %q", path, here.Submission, outcome(here), here.Message, outcome(there), there.Message)
			}
		}
	}
}

func TestAPanicInTheEngineIsAJudgeError(t *testing.T) {
	t.Parallel()
	j, shelf := openJudge(t, judge.Options{}), memoryShelf{}
	p := writeProblem(t, "group = [{ name = 'g', points = 1 }]\ncase = [{ name = 'a', group = 'g', input = 'say ok', expect = 'ok' }]")
	packed, err := j.Pack(t.Context(), p, shelf, judge.PackOptions{})
	if err != nil {
		t.Fatal(err)
	}
	// The group now names a case that is not there.
	damaged := bytes.Replace(shelf[packed.Hash], []byte(`"Members":[{}]`), []byte(`"Members":[{"Case":7}]`), 1)
	hash := fmt.Sprintf("%x", sha256.Sum256(damaged))
	shelf[hash] = damaged
	r := gradePacked(t, j, hash, shelf, puppet, judge.GradeOptions{OnEvent: func(judge.Event) {}})
	if r.Verdict != judge.JE || r.Score != nil || !strings.Contains(r.Message, "index out of range") {
		t.Errorf("got %+v", r)
	}
}
