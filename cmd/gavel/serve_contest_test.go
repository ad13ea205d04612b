package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// writeContest writes a file of the folder contests.
func (p *boardProcess) writeContest(name, format string, args ...any) {
	p.check(os.MkdirAll(filepath.Join(p.dir, "contests"), 0o755))
	p.check(os.WriteFile(filepath.Join(p.dir, "contests", name), fmt.Appendf(nil, format, args...), 0o644))
}

// cup returns the answer of a route of the contest cup.
func (p *boardProcess) cup(token, method, route, body string) string {
	var reply json.RawMessage
	p.api(token, method, "contests/cup"+route, body, &reply)
	return string(reply)
}

func TestAContestSurvivesBeingKilledWithAWrongFile(t *testing.T) {
	p := newBoardProcess(t, "gavel")
	const file = "start = %s\nduration = '1h'\nfreeze = '%s'\nproblems = ['double']\nteams = 'teams.csv'\n"
	start := time.Now().Add(-50 * time.Minute).Format(time.RFC3339)
	p.writeContest("cup.toml", file, start, "30m")
	p.writeContest("teams.csv", "Red,ann\nBlue,bob\nGreen,gil\n")
	ann, bob := p.addUser("ann"), p.addUser("bob")
	out, err := p.command("user", "add", "root", "--admin").Output()
	p.check(err)
	root := strings.TrimSpace(string(out))
	p.start()
	p.verdict(ann, p.submit(ann, "first", 0))
	p.cup(root, "POST", "/extend", `{"extra_minutes": 45}`)
	p.cup(root, "POST", "/disqualify", `{"team": "Green"}`)
	p.cup(ann, "POST", "/clarifications", `{"text": "Why?"}`)
	// This one is still being judged at the kill.
	waiting := p.submit(bob, "second", 0.3)
	state := func() string {
		return p.cup(ann, "GET", "", "") + p.cup(ann, "GET", "/scoreboard", "") + p.cup(ann, "GET", "/clarifications", "")
	}
	before := state()

	p.stop(syscall.SIGKILL)
	p.writeContest("cup.toml", file, start, "30h")
	p.start()
	p.verdict(bob, waiting)
	if after := state(); after != before || !strings.Contains(after, `"frozen":true`) || strings.Contains(after, "Green") {
		t.Errorf("before the kill:\n%s\nafter it:\n%s", before, after)
	}
	if jury := p.cup(root, "GET", "/scoreboard", ""); strings.Count(jury, `"solved":1,"penalty":5`) != 2 {
		t.Errorf("the jury's scoreboard lacks the two solves: %s", jury)
	}
}
