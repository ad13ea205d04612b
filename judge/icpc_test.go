package judge_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

// rawBytes lets an input hold what a txtar file cannot. \c drops the final newline.
var rawBytes = strings.NewReplacer(`\r`, "\r", `\n`, "\n", `\xff`, "\xff", "\\c\n", "")

// writePackage unpacks a txtar archive, in which "-> target" makes a link.
func writePackage(t *testing.T, archive *txtar.Archive) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "toy")
	for _, file := range archive.Files {
		content := string(file.Data)
		if strings.HasSuffix(file.Name, ".in") {
			content = rawBytes.Replace(content)
		}
		writeFiles(t, dir, file.Name, content)
		if target, ok := strings.CutPrefix(strings.TrimSpace(content), "-> "); ok {
			path := filepath.Join(dir, file.Name)
			if err := errors.Join(os.Remove(path), os.Symlink(target, path)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

func gradeOwn(t *testing.T, j *judge.Judge, p *judge.Problem, options judge.GradeOptions, paths ...string) []judge.Result {
	t.Helper()
	submissions, err := judge.Collect(p, paths, judge.CollectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var jobs []judge.Job
	for _, s := range submissions {
		jobs = append(jobs, judge.Job{Problem: p, Submission: s})
	}
	results, err := j.Grade(t.Context(), jobs, options)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// packageLine is a summary with the groups, and "!" for a result that is not as expected.
func packageLine(r judge.Result) string {
	line := r.Submission + " " + summary(r)
	var groups []string
	for _, g := range r.Groups {
		groups = append(groups, fmt.Sprintf("%s %s %v/%v", g.Name, g.Verdict, g.Score, g.MaxScore))
	}
	if groups != nil {
		line += " [" + strings.Join(groups, ", ") + "]"
	}
	if !r.AsExpected {
		line += " !"
	}
	return line
}

// TestPackages grades testdata/packages/*.txtar. The file "want" has the notes, and
// a packageLine for each submission, perhaps with "~" and a piece of a message.
func TestPackages(t *testing.T) {
	testenv.Need(t, "python3", "gcc")
	// With one job it is certain which of two equal cases is the one that runs.
	j := openJudge(t, judge.Options{Jobs: 1})
	paths, _ := filepath.Glob("testdata/packages/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no packages")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			dir := writePackage(t, archive)
			p := loadProblem(t, dir)
			_, noFailFast := os.Stat(filepath.Join(dir, "fail-fast"))
			var got, messages []string
			for _, note := range p.Notes() {
				got, messages = append(got, "note: "+note), append(messages, "")
			}
			for _, r := range gradeOwn(t, j, p, judge.GradeOptions{NoCache: true, FailFast: noFailFast == nil}) {
				got, messages = append(got, packageLine(r)), append(messages, r.Message+"\n"+r.Cases[0].Message)
			}
			wanted, _ := os.ReadFile(filepath.Join(dir, "want"))
			want := strings.Split(strings.TrimSpace(string(wanted)), "\n")
			if len(want) != len(got) {
				t.Fatalf("got:\n%s", strings.Join(got, "\n"))
			}
			for i := range want {
				if line, piece, _ := strings.Cut(want[i], " ~ "); got[i] != line || !strings.Contains(messages[i], piece) {
					t.Errorf("\n got %s %q\nwant %s", got[i], messages[i], want[i])
				}
			}
		})
	}
}

// puppetPackage has the puppet in each of the folders, and one case with the script.
func puppetPackage(t *testing.T, metadata, script string, folders ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "toy")
	writeFiles(t, dir, "problem.yaml", metadata, "data/secret/1.in", script+"\n", "data/secret/1.ans", "ok\n")
	for _, folder := range folders {
		writeFiles(t, dir, "submissions/"+folder+"/puppet.go", puppetSource)
	}
	return dir
}

func TestDerivedTimeLimit(t *testing.T) {
	j := openJudge(t, judge.Options{})
	// The script is new to the cache each time.
	script := fmt.Sprint("burn 210; say ok; complain ", time.Now().UnixNano())
	p := loadProblem(t, puppetPackage(t, "limits: {time_multiplier: 10}", script, "accepted"))
	timed, err := j.DeriveTimeLimit(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	arithmetic := regexp.MustCompile(`^time limit \ds: 10 × 0\.\d+s \(accepted/puppet.go on secret/1\) = \d\.\d+s, rounded up`)
	if p.Limits.Time != 0 || timed.Limits.Time < 3*time.Second || !slices.ContainsFunc(timed.Notes(), arithmetic.MatchString) {
		t.Errorf("%v became %v: %q", p.Limits.Time, timed.Limits.Time, timed.Notes())
	}
	// Grade derives the same, and has no need to run the submission again.
	r := gradeOwn(t, j, p, judge.GradeOptions{})[0]
	if wantSummary(t, r, "AC 100/100: AC*"); r.TimeLimitMillis != float64(timed.Limits.Time.Milliseconds()) {
		t.Errorf("graded with %v ms", r.TimeLimitMillis)
	}
	tight := timed.WithTimeLimit(50 * time.Millisecond)
	if wantSummary(t, gradeOwn(t, j, tight, judge.GradeOptions{})[0], "TLE 0/100: TLE"); tight.Notes() != nil {
		t.Errorf("a given limit has the notes %q", tight.Notes())
	}
}

func TestTimeLimitThatCannotBeDerived(t *testing.T) {
	j := openJudge(t, judge.Options{})
	for want, dir := range map[string]string{
		"no time limit fits":     puppetPackage(t, "problem_format_version: 2025-09", "say ok", "accepted", "time_limit_exceeded"),
		"no accepted submission": puppetPackage(t, "", "say ok", "wrong_answer"),
	} {
		if _, err := j.DeriveTimeLimit(t.Context(), loadProblem(t, dir)); !errors.Is(err, judge.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPackageSettingsAreInTheCacheKey(t *testing.T) {
	j := openJudge(t, judge.Options{})
	dir := puppetPackage(t, "problem_format_version: 2025-09\nlimits: {time_limit: 5}", "show word", "accepted")
	for _, step := range []struct {
		file, content string
		want          judge.Verdict
	}{
		{"1.files/word", "no", judge.WA},
		{"1.files/word", "OK", judge.AC},
		{"1.yaml", "output_validator_args: [case_sensitive]", judge.WA},
		{"1.yaml", "args: [missing]", judge.RE},
	} {
		writeFiles(t, dir, "data/secret/"+step.file, step.content)
		if r := gradeOwn(t, j, loadProblem(t, dir), judge.GradeOptions{})[0]; r.Verdict != step.want {
			t.Errorf("with %q: %s", step.content, summary(r))
		}
	}
}

func TestOnlyThePackageSetsExpectations(t *testing.T) {
	j := openJudge(t, judge.Options{})
	dir := puppetPackage(t, "limits: {time_limit: 5}", "say no", "accepted", "rejected")
	p := loadProblem(t, dir)
	if own := gradeOwn(t, j, p, judge.GradeOptions{}, filepath.Join(dir, "submissions/rejected/puppet.go")); len(own) != 1 || !own[0].AsExpected {
		t.Errorf("the package's own got %+v", own)
	}
	upload := judge.Submission{Name: "rejected/puppet.go", Files: puppet.Files}
	if r := gradeOne(t, j, p, upload, judge.GradeOptions{}); r.AsExpected {
		t.Errorf("an upload got %+v", r)
	}
}

func TestZippedPackage(t *testing.T) {
	t.Setenv("GAVEL_CACHE", testenv.Cache(t))
	dir := puppetPackage(t, "limits: {time_limit: 5}", "say ok", "accepted")
	workspace := t.TempDir()
	for name, root := range map[string]string{"flat.zip": dir, "wrapped.kpp": filepath.Dir(dir), "none.zip": filepath.Join(dir, "data")} {
		var zipped strings.Builder
		w := zip.NewWriter(&zipped)
		if err := errors.Join(w.AddFS(os.DirFS(root)), w.Close()); err != nil {
			t.Fatal(err)
		}
		writeFiles(t, workspace, "cases/"+name, zipped.String())
	}
	paths, err := judge.Find(workspace)
	if err != nil || len(paths) != 3 {
		t.Fatal(paths, err)
	}
	if _, err := judge.Load(paths[1]); !errors.Is(err, judge.ErrInvalid) {
		t.Errorf("a zip with no package: %v", err)
	}
	j := openJudge(t, judge.Options{})
	for slug, path := range map[string]string{"flat": paths[0], "wrapped": paths[2]} {
		if r := gradeOwn(t, j, loadProblem(t, path), judge.GradeOptions{})[0]; r.Problem != slug || r.Verdict != judge.AC {
			t.Errorf("%s got %+v", path, r)
		}
	}
}

func TestALoadedZipIsNotEvicted(t *testing.T) {
	testenv.Need(t, "gcc")
	t.Setenv("GAVEL_CACHE", t.TempDir())
	t.Setenv("GAVEL_CACHE_MIB", "0")
	dir := puppetPackage(t, "limits: {time_limit: 5}", "")
	writeFiles(t, dir, "submissions/accepted/ok.c", "int puts(const char *); int main(void) { puts(\"ok\"); }")
	var zipped strings.Builder
	w := zip.NewWriter(&zipped)
	if err := errors.Join(w.AddFS(os.DirFS(dir)), w.Close()); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, dir, "toy.zip", zipped.String())
	p, j := loadProblem(t, filepath.Join(dir, "toy.zip")), openJudge(t, judge.Options{})
	// Each call ends by bringing the cache under its limit.
	for range 2 {
		runtime.GC()
		wantSummary(t, gradeOwn(t, j, p, noCache)[0], "AC 100/100: AC")
	}
}
