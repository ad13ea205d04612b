package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/internal/testenv"
)

const doubleProblem = `title = "Double"
xp = 10
date = 2020-01-01

[[case]]
name = "small"
input = "2"
expect = 4
sample = true

[[case]]
name = "negative"
input = "-7"
expect = -14

[[case]]
name = "large"
input = "1000000"
expect = 2000000
`

// boardProcess is gavel serve in a process of its own, on a workspace with the
// problem "double". Its methods that send requests are safe for concurrent use.
type boardProcess struct {
	tb                 testing.TB
	binary, dir, cache string
	// args are more flags for gavel serve.
	args   []string
	cmd    *exec.Cmd
	url    atomic.Value
	client *http.Client
}

func newBoardProcess(tb testing.TB, binary string) *boardProcess {
	testenv.Need(tb, "python3")
	p := &boardProcess{tb: tb, binary: binary, dir: tb.TempDir(), cache: testenv.Cache(tb)}
	p.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 200}}
	p.addProblem("double")
	tb.Cleanup(func() {
		if p.cmd != nil && p.cmd.ProcessState == nil {
			p.stop(syscall.SIGTERM)
		}
	})
	return p
}

func (p *boardProcess) check(err error) {
	p.tb.Helper()
	if err != nil {
		p.tb.Fatal(err)
	}
}

func (p *boardProcess) addProblem(slug string) {
	dir := filepath.Join(p.dir, "cases", slug)
	p.check(os.MkdirAll(dir, 0o755))
	p.check(os.WriteFile(filepath.Join(dir, "problem.toml"), []byte(doubleProblem), 0o644))
}

func (p *boardProcess) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.binary, args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "GAVEL_CACHE="+p.cache, "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (p *boardProcess) addUser(name string) (token string) {
	out, err := p.command("user", "add", name).Output()
	p.check(err)
	return strings.TrimSpace(string(out))
}

func (p *boardProcess) start() {
	p.tb.Helper()
	log, err := os.Create(filepath.Join(p.dir, "log"))
	p.check(err)
	defer log.Close()
	p.cmd = p.command(append([]string{"serve", "--addr", "127.0.0.1:0", "--rate", "0", "--jobs", "2"}, p.args...)...)
	p.cmd.Stderr = log
	stdout, err := p.cmd.StdoutPipe()
	p.check(err)
	p.check(p.cmd.Start())
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		p.cmd.Wait()
		why, _ := os.ReadFile(log.Name())
		if bytes.Contains(why, []byte("sandbox")) {
			testenv.Missing(p.tb, string(why))
		}
		p.tb.Fatalf("the board did not start: %s", why)
	}
	p.url.Store(strings.TrimSpace(url))
}

func (p *boardProcess) stop(signal os.Signal) error {
	p.client.CloseIdleConnections()
	p.cmd.Process.Signal(signal)
	return p.cmd.Wait()
}

// send makes one request, with header names and values.
func (p *boardProcess) send(method, path, body string, header ...string) (reply []byte, status int, err error) {
	request, err := http.NewRequest(method, p.url.Load().(string)+path, strings.NewReader(body))
	if err != nil {
		return nil, 0, err
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := p.client.Do(request)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return reply, response.StatusCode, err
}

// api calls a route, again and again while the board is down.
func (p *boardProcess) api(token, method, route, body string, into any, header ...string) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		reply, status, err := p.send(method, "/api/v1/"+route, body, append(header, "Authorization", "Bearer "+token)...)
		if err != nil && time.Now().Before(deadline) {
			continue
		}
		if err != nil || status >= 300 || into != nil && json.Unmarshal(reply, into) != nil {
			p.tb.Errorf("%s %s: %d %s %v", method, route, status, reply, err)
		}
		return
	}
}

// submit sends a program that no other key gives, and returns its ID. It sleeps
// for so many seconds on each case.
func (p *boardProcess) submit(token, key string, sleep float64) int64 {
	source := fmt.Sprintf("import time  # %s %s\ntime.sleep(%g)\nprint(2 * int(input()))\n", key, p.dir, sleep)
	body, _ := json.Marshal(map[string]string{"problem": "double", "language": "python", "source": source})
	var accepted struct{ ID int64 }
	p.api(token, "POST", "submissions", string(body), &accepted, "Idempotency-Key", key)
	return accepted.ID
}

// verdict waits for a submission's result. It is empty if the board stops first.
func (p *boardProcess) verdict(token string, id int64) string {
	var sub struct{ Result struct{ Verdict string } }
	p.api(token, "GET", fmt.Sprintf("submissions/%d/events", id), "", nil)
	p.api(token, "GET", fmt.Sprint("submissions/", id), "", &sub)
	return sub.Result.Verdict
}

// expectAccepted checks that the user has just these submissions, which must be
// fewer than a page, each of them accepted, and the problem's XP once.
func (p *boardProcess) expectAccepted(name, token string, ids []int64) {
	for _, id := range ids {
		if verdict := p.verdict(token, id); verdict != "AC" {
			p.tb.Errorf("submission %d has the verdict %q", id, verdict)
		}
	}
	var got struct {
		Submissions []struct{}
		Leaderboard []struct {
			User string
			XP   int
		}
	}
	p.api(token, "GET", "submissions?problem=double", "", &got)
	p.api(token, "GET", "leaderboard", "", &got)
	xp := 0
	for _, row := range got.Leaderboard {
		if row.User == name {
			xp += row.XP
		}
	}
	if len(got.Submissions) != len(ids) || xp != 10 {
		p.tb.Errorf("%s has %d submissions and %d XP, want %d and 10", name, len(got.Submissions), xp, len(ids))
	}
}

func TestABoardSurvivesBeingKilled(t *testing.T) {
	p := newBoardProcess(t, "gavel")
	p.start()
	token := p.addUser("ann")
	ids := []int64{p.submit(token, "first", 0)}
	p.verdict(token, ids[0])
	for round, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		// These sleep for long enough that some are unfinished at the signal.
		for i := range 4 {
			ids = append(ids, p.submit(token, fmt.Sprint(round, i), 0.3))
		}
		if err := p.stop(signal); signal == syscall.SIGTERM && err != nil {
			t.Errorf("after SIGTERM: %v", err)
		}
		p.start()
		if again := p.submit(token, fmt.Sprint(round, 3), 0.3); again != ids[len(ids)-1] {
			t.Errorf("a submission that was sent again became number %d", again)
		}
		p.expectAccepted("ann", token, ids)
	}
}

func TestANewBoardSaysSoAndFollowsTheUserCommand(t *testing.T) {
	p := newBoardProcess(t, "gavel")
	p.args = []string{"--private"}
	p.start()
	if log, err := os.ReadFile(filepath.Join(p.dir, "log")); !bytes.Contains(log, []byte("made a new, empty board in /")) {
		t.Errorf("the log: %v\n%s", err, log)
	}
	if _, status, err := p.send("GET", "/api/v1/leaderboard", ""); status != http.StatusUnauthorized {
		t.Errorf("a stranger got %d from a private board: %v", status, err)
	}
	token := p.addUser("ann")
	p.verdict(token, p.submit(token, "only", 0))
	p.check(p.command("user", "rename", "ann", "anne").Run())
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var leaders json.RawMessage
		if p.api(token, "GET", "leaderboard", "", &leaders); bytes.Contains(leaders, []byte(`"anne"`)) {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("after the rename: %s", leaders)
		}
	}
}
