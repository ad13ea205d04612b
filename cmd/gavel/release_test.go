package main

// These tests hold today's command to the files in testdata/release, which the first
// release wrote for releaseWorkspace.

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/internal/testenv"
)

const releaseWorkspace = "../../judge/testdata/release/workspace"

// inReleaseWorkspace returns a board that has not started, in a copy of the workspace.
func inReleaseWorkspace(t *testing.T) *boardProcess {
	t.Parallel()
	testenv.Need(t, "gcc")
	p := newBoardProcess(t, "gavel")
	p.check(os.RemoveAll(filepath.Join(p.dir, "cases")))
	p.check(os.CopyFS(p.dir, os.DirFS(releaseWorkspace)))
	return p
}

func (p *boardProcess) released(name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata/release", name))
	p.check(err)
	return data
}

func TestReleasedReports(t *testing.T) {
	p := inReleaseWorkspace(t)
	// report compares all but the values of the varying keys: measurements, wording,
	// and what depends on the machine.
	report := func(args string, wantExit int, varying ...string) (released, today []byte) {
		t.Helper()
		name, _, _ := strings.Cut(args, " ")
		cmd := p.command(strings.Fields(args + " --format json")...)
		today, err := cmd.Output()
		if cmd.ProcessState.ExitCode() != wantExit {
			t.Fatalf("gavel %s: %v, want exit code %d\n%s", args, err, wantExit, today)
		}
		released = p.released(name + ".json")
		testenv.KeepsJSON(t, released, today, append(varying, "sandbox", "message")...)
		return released, today
	}
	report("grade --no-cache", 1, "cpu_ms", "wall_ms", "memory_kib", "mistake", "stderr")
	report("stress scale submissions/scale/wrong_answer/never-negates.py --runs 30", 1, "runs")
	report("doctor python", 0, "version", "available", "reason", "hint")
	report("cache", 0, "dir", "bytes", "limit_bytes", "kinds")

	// A later release may make more checks.
	released, today := report("verify halves sums", 0, "findings", "slowest_accepted", "suggested_ms")
	byCheck := func(report []byte) []byte {
		var verified struct {
			Problems []struct {
				Problem  string
				Findings []map[string]any
			}
		}
		p.check(json.Unmarshal(report, &verified))
		findings := map[string]any{}
		for _, problem := range verified.Problems {
			for _, finding := range problem.Findings {
				findings[problem.Problem+" "+finding["check"].(string)] = finding
			}
		}
		data, err := json.Marshal(findings)
		p.check(err)
		return data
	}
	testenv.KeepsJSON(t, byCheck(released), byCheck(today), "summary", "details", "hint")

	p.check(os.WriteFile(filepath.Join(p.dir, "cases/near/echo.py"), []byte("print(int(input()) + 1)"), 0o644))
	report("regen --check near", 1)
}

func TestReleasedDatabase(t *testing.T) {
	p := inReleaseWorkspace(t)
	p.check(os.Mkdir(filepath.Join(p.dir, ".gavel"), 0o700))
	p.check(os.WriteFile(filepath.Join(p.dir, ".gavel/board.db"), p.released("board.db"), 0o600))
	p.start()

	var calls []struct {
		Token, Route string
		Reply        json.RawMessage
	}
	p.check(json.Unmarshal(p.released("api.json"), &calls))
	for _, call := range calls {
		t.Run(call.Route, func(t *testing.T) {
			var reply json.RawMessage
			p.api(call.Token, "GET", call.Route, "", &reply)
			testenv.KeepsJSON(t, call.Reply, reply)
		})
	}

	owner := calls[len(calls)-1].Token
	if verdict := p.verdict(owner, 7); verdict != "WA" {
		t.Errorf("the submission that was still queued got %q", verdict)
	}

	// The results that it stored count in a contest that is laid over their time.
	p.writeContest("cup.toml", "start = 2026-12-27T07:00:00Z\nduration = '10m'\nscoring = 'points'\nproblems = ['sums', 'halves', 'scale']")
	var standings struct{ Rows []struct{ Team, Score any } }
	for deadline := time.Now().Add(time.Minute); standings.Rows == nil && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		reply, _, _ := p.send("GET", "/api/v1/contests/cup/scoreboard", "")
		p.check(json.Unmarshal(reply, &standings))
	}
	if got := fmt.Sprint(standings.Rows); got != "[{bo 150} {Zoë 100}]" {
		t.Errorf("the standings are %s", got)
	}

	source, err := os.ReadFile(filepath.Join(p.dir, "submissions/sums/wrong_answer/no-step.py"))
	p.check(err)
	body, err := json.Marshal(map[string]string{"problem": "sums", "language": "python", "source": string(source)})
	p.check(err)
	var again struct{ ID int64 }
	if p.api(owner, "POST", "submissions", string(body), &again, "Idempotency-Key", "first"); again.ID != 1 {
		t.Errorf("the first submission, sent again under its key, became number %d", again.ID)
	}

	p.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for password, right := range map[string]bool{"correct+horse": true, "wrong+horse": false} {
		_, status, err := p.send("POST", "/signin", "name=ann&password="+password, "Content-Type", "application/x-www-form-urlencoded")
		if err != nil || (status == http.StatusSeeOther) != right {
			t.Errorf("signing in with %s: %d %v", password, status, err)
		}
	}
}
