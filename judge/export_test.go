package judge_test

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

var exportVersions = []string{"legacy", "2025-09"}

// exported returns the package, which it writes twice to see that the bytes are the same.
func exported(t *testing.T, j *judge.Judge, p *judge.Problem, version string) (*judge.Problem, error) {
	t.Helper()
	options := judge.ExportOptions{Version: version, Submissions: must(judge.Collect(p, nil, judge.CollectOptions{}))}
	var zip, again bytes.Buffer
	if err := j.Export(t.Context(), p, &zip, options); err != nil {
		if zip.Len() > 0 {
			t.Errorf("%d bytes were written before: %v", zip.Len(), err)
		}
		return nil, err
	}
	if err := j.Export(t.Context(), p, &again, options); err != nil || !bytes.Equal(zip.Bytes(), again.Bytes()) {
		t.Errorf("a second export gives other bytes, or %v", err)
	}
	dir := t.TempDir()
	writeFiles(t, dir, "toy.zip", zip.String())
	return loadProblem(t, filepath.Join(dir, "toy.zip")), nil
}

// standings has a line for each of the problem's own submissions that is graded.
func standings(t *testing.T, j *judge.Judge, p *judge.Problem) (lines []string) {
	for _, r := range gradeOwn(t, j, p, judge.GradeOptions{}) {
		if r.Verdict != judge.SKIP && r.Verdict != judge.CE {
			lines = append(lines, fmt.Sprint(path.Base(r.Submission), " ", strings.Split(summary(r), ":")[0], " ", r.AsExpected))
		}
	}
	slices.Sort(lines)
	return lines
}

// TestExportKeepsVerdictsAndScores exports testdata/export/*.txtar, where a file named
// after a version lists why that one is refused.
func TestExportKeepsVerdictsAndScores(t *testing.T) {
	testenv.Need(t, "python3")
	j := openJudge(t, judge.Options{})
	for _, file := range must(filepath.Glob("testdata/export/*.txtar")) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			dir := writePackage(t, must(txtar.ParseFile(file)))
			p := loadProblem(t, filepath.Join(dir, "cases", "toy"))
			want := standings(t, j, p)
			for _, version := range exportVersions {
				made, err := exported(t, j, p, version)
				if refusals, missing := os.ReadFile(filepath.Join(dir, version)); missing == nil {
					wantInvalid(t, err, strings.Split(strings.TrimSpace(string(refusals)), "\n")...)
					continue
				} else if err != nil {
					t.Fatal(err)
				}
				if got := standings(t, j, made); !slices.Equal(got, want) || len(got) < 2 {
					t.Errorf("%s:\n got %q\nwant %q", version, got, want)
				}
				// With no submissions, this holds the cases to the validators.
				for _, f := range must(j.Verify(t.Context(), made, judge.VerifyOptions{})).Findings {
					if f.Status == "error" || f.Check == "inputs" && f.Status != "ok" {
						t.Errorf("%s: %+v", version, f)
					}
				}
			}
		})
	}
}

func TestExportOfPackages(t *testing.T) {
	testenv.Need(t, "python3", "gcc")
	j := openJudge(t, judge.Options{})
	for _, row := range []struct{ name, version, refusal string }{
		{"grader", "legacy", ""},
		{"grader", "2025-09", "no program of the problem's adds up scores"},
		{"subtasks", "legacy", ""},
		{"subtasks", "2025-09", ""},
		{"modern", "2025-09", ""},
		{"multipass", "legacy", "a multi-pass problem"},
		{"multipass", "2025-09", ""},
	} {
		t.Run(row.name+" "+row.version, func(t *testing.T) {
			p := loadProblem(t, writePackage(t, must(txtar.ParseFile("testdata/packages/"+row.name+".txtar"))))
			if made, err := exported(t, j, p, row.version); row.refusal != "" {
				wantInvalid(t, err, row.refusal)
			} else if err != nil {
				t.Fatal(err)
			} else if got, want := standings(t, j, made), standings(t, j, p); !slices.Equal(got, want) {
				t.Errorf("\n got %q\nwant %q", got, want)
			}
		})
	}
}

// The format has no points for a rejected output, so only the score can stay.
func TestExportKeepsPartialCredit(t *testing.T) {
	j := openJudge(t, judge.Options{})
	p := writePolygon(t, "", "", "solutions/twice.py", "print(2 * int(input()))\n")
	for _, version := range exportVersions {
		r := gradeOne(t, j, must(exported(t, j, p, version)), loneFile("minus.py", "print(-2 * int(input()))"), judge.GradeOptions{})
		wantIn(t, summary(r), "AC 2/10:")
	}
}
