package judge_test

// These tests hold today's code to the files in testdata/release, which the first
// release wrote. They use only the public API.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

const (
	releaseDir       = "testdata/release"
	releaseWorkspace = releaseDir + "/workspace"
)

// Verdict and File are aliases of internal types, which apidiff does not look into.
var (
	_ = func(f judge.File) (*string, *[]byte) { return &f.Name, &f.Data }
	_ = judge.Verdict("AC")
)

// releasedPack is a packed problem, with submissions and the outcome of each.
type releasedPack struct {
	Hash string
	Jobs []struct {
		Submission judge.Submission
		Want       string
	}
}

// outcome is what a later release must give too: no times, and no wording.
func outcome(r judge.Result) string {
	score := "null"
	if r.Score != nil {
		score = fmt.Sprintf("%.6g", *r.Score)
	}
	line := fmt.Sprintf("%s %s/%.6g, as expected %v, limit %v ms", r.Verdict, score, r.MaxScore, r.AsExpected, r.TimeLimitMillis)
	for _, c := range r.Cases {
		line += fmt.Sprintf("; case %s %s", c.Name, c.Verdict)
	}
	for _, s := range r.Parts {
		line += fmt.Sprintf("; part %s %s %.6g/%.6g", s.Name, s.Verdict, s.Score, s.MaxScore)
	}
	for _, s := range r.Groups {
		line += fmt.Sprintf("; group %s %s %.6g/%.6g", s.Name, s.Verdict, s.Score, s.MaxScore)
	}
	return line
}

type releasedShelf struct{}

func (releasedShelf) Put(context.Context, string, io.Reader) error { return errors.ErrUnsupported }

func (releasedShelf) Get(_ context.Context, hash string, to io.Writer) error {
	data, err := os.ReadFile(filepath.Join(releaseDir, "shelf", hash))
	if err == nil {
		_, err = to.Write(data)
	}
	return err
}

// eachReleased runs a subtest for each JSON file in a folder of releaseDir.
func eachReleased(t *testing.T, folder string, test func(t *testing.T, j *judge.Judge, name string, golden []byte)) {
	testenv.Need(t, "python3", "gcc")
	j, err := judge.Open(judge.Options{Workspace: releaseWorkspace, CacheDir: testenv.Cache(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	entries, err := os.ReadDir(filepath.Join(releaseDir, folder))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".json")
		t.Run(name, func(t *testing.T) {
			golden, err := os.ReadFile(filepath.Join(releaseDir, folder, entry.Name()))
			if err != nil {
				t.Fatal(err)
			}
			test(t, j, name, golden)
		})
	}
}

func TestReleasedPacks(t *testing.T) {
	eachReleased(t, "packed", func(t *testing.T, j *judge.Judge, _ string, golden []byte) {
		var pack releasedPack
		if err := json.Unmarshal(golden, &pack); err != nil || len(pack.Jobs) == 0 {
			t.Fatalf("%d jobs: %v", len(pack.Jobs), err)
		}
		var results []judge.Result
		err := j.Unpack(t.Context(), pack.Hash, releasedShelf{}, func(p *judge.Problem) (err error) {
			var jobs []judge.Job
			for _, job := range pack.Jobs {
				jobs = append(jobs, judge.Job{Problem: p, Submission: job.Submission})
			}
			results, err = j.Grade(t.Context(), jobs, judge.GradeOptions{NoCache: true})
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		for i, job := range pack.Jobs {
			// The release skipped Haskell, and now that depends on the machine.
			if got := outcome(results[i]); got != job.Want && results[i].Language != "haskell" {
				t.Errorf("%s: %s\n got %s\nwant %s", job.Submission.Name, results[i].Message, got, job.Want)
			}
		}
	})
}

// The command's tests grade the same problems.
func TestReleasedProblemsOpenWhole(t *testing.T) {
	eachReleased(t, "loaded", func(t *testing.T, j *judge.Judge, slug string, golden []byte) {
		p, err := judge.Load(filepath.Join(releaseWorkspace, "cases", slug))
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := json.Marshal(map[string]any{"Problem": p.Problem, "Cases": p.Cases()})
		if err != nil {
			t.Fatal(err)
		}
		testenv.KeepsJSON(t, golden, loaded)

		found, err := j.Regen(t.Context(), p, judge.RegenOptions{Check: true})
		if err != nil || found.Differs || len(found.Changes)+len(found.Conflicts) > 0 {
			t.Errorf("the stored answers are not fresh: %+v, %v", found, err)
		}
	})
}
