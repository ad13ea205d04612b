package board

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/cmd/internal/board/standings"
	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/problem"
)

func (c *client) leaders() string {
	c.t.Helper()
	var body struct{ Leaderboard []standings.Leader }
	c.get("/api/v1/leaderboard").expect(200).decode(&body)
	var rows []string
	for _, leader := range body.Leaderboard {
		rows = append(rows, fmt.Sprint(leader.Name, " ", leader.XP))
	}
	return strings.Join(rows, ", ")
}

func TestProblems(t *testing.T) {
	c := newSite(t).visitor()
	var list struct{ Problems []problemSummaryJSON }
	c.get("/api/v1/problems").expect(200).decode(&list)
	if p := list.Problems; len(p) != 3 || p[0].Slug != "shout" || p[1].Slug != "halves" || p[2].Slug != "botched" {
		t.Errorf("problems: %+v", p)
	}
	var p problemJSON
	c.get("/api/v1/problems/shout").expect(200).decode(&p)
	if len(p.Samples) != 1 || strings.TrimSpace(p.Samples[0].Answer) != "HELLO!" || len(p.Cases) != 3 ||
		p.Limits.TimeMillis != 2000 || p.Starters["python"] == "" || !strings.Contains(p.Statement, "capitals") {
		t.Errorf("shout: %+v", p)
	}
}

func TestSubmitRunAndEvents(t *testing.T) {
	c := newSite(t).user("ann", false)
	var run struct{ Result judge.Result }
	program := object{"problem": "shout", "language": "python", "source": "print(input())"}
	c.call("runs", program).expect(200).decode(&run)
	if cases := run.Result.Cases; len(cases) != 1 || cases[0].Verdict != judge.WA || !strings.Contains(cases[0].Detail.Got, "hello") {
		t.Errorf("a run on the samples: %+v", run.Result)
	}
	program["input"] = "mine"
	c.call("runs", program).expect(200, "MINE!")
	program["input"] = strings.Repeat("x", 61)
	c.call("runs", program).expect(400, "60")
	program["args"] = "yours"
	c.call("runs", program).expect(400, "not both")
	delete(program, "input")
	c.call("runs", program).expect(200, "YOURS!")
	c.form("/problems/shout/run", "language", "python", "source", "print(1); 1/0").expect(200, "HELLO!", "<dt>printed", "solution.py line 1").lacks("<dt>got")
	c.get("/api/v1/submissions").expect(200, `"submissions":[]`)

	c.header.Set("Idempotency-Key", "once")
	sub := c.judged("shout", rightShout)
	if again := c.judged("shout", rightShout); sub.Result.Verdict != judge.AC || again.ID != sub.ID {
		t.Errorf("submitted %+v, and again %+v", sub, again)
	}
	if events := c.get("/api/v1/submissions/%d/events", sub.ID).text; strings.Count(events, "event: case\n") != 3 {
		t.Errorf("events:\n%s", events)
	}
	c.get("/metrics").expect(200, `gavel_results_total{verdict="AC"} 1`, "gavel_problems_broken 1")
}

func TestBadRequests(t *testing.T) {
	s := newSite(t)
	c := s.user("ann", false)
	const start = `{"problem": "shout", "language": "python", `
	for _, bad := range []struct {
		body   string
		status int
		says   string
	}{
		{``, 400, "one JSON object"},
		{`[]`, 400, "one JSON object"},
		{`{} {}`, 400, "one JSON object"},
		{`{"problem`, 400, "cannot be read"},
		{`{}`, 400, "is missing"},
		{start + `"code": "x"}`, 400, "unknown field"},
		{start + `"source": 1}`, 400, "cannot be a JSON number"},
		{start + `"source": " "}`, 400, "empty"},
		{"\ufeff" + start + `"source": "x", "part": 1}`, 400, "no parts"},
		{`{"problem": "shout", "language": "cobol", "source": "x"}`, 400, "choose from python"},
		{start + `"source": "` + strings.Repeat("x", maxSource+1) + `"}`, 413, "256 KiB"},
	} {
		c.do("POST", "/api/v1/submissions", "", bad.body).expect(bad.status, `{"error":`, bad.says)
	}
	c.do("POST", "/api/v1/rejudge", "", "{}").expect(403, `{"error":`)
	c.do("DELETE", "/api/v1/submissions/1", "", "").expect(405, `{"error":`)
	c.get("/api/v1/nothing").expect(404, `{"error":`)
	c.get("/api/v1/submissions/x").expect(404)
	c.get("/api/v1/submissions?before=x").expect(400)
	c.post("/signin", "name", strings.Repeat("x", smallBody)).expect(413)
	c.token = "wrong"
	c.get("/api/v1/submissions").expect(401, "token is wrong")
}

func TestRateLimit(t *testing.T) {
	s := newSite(t, func(o *Options) { o.Rate = 1 })
	ann, program := s.user("ann", false), object{"problem": "shout", "language": "python", "source": rightShout}
	ann.call("submissions", program).expect(202)
	if r := ann.call("submissions", program).expect(429); r.Header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	ann.form("/problems/shout/submit", "language", "python", "source", "not lost").expect(429, "Too many submissions", "not lost</textarea>")
	s.user("bob", false).call("submissions", program).expect(202)
}

func TestXPAndRanksFollowPartsAndRejudges(t *testing.T) {
	s := newSite(t)
	ann, bob, admin := s.user("ann", false), s.user("bob", false), s.user("admin", true)
	first := ann.judged("halves", "print('Part 1: 4\\nPart 2: 3')")
	ann.judged("halves", "print('Part 1: 4')")
	second := bob.judged("halves", "print('Part 1: 4\\nPart 2: 2')")
	if got := ann.leaders(); got != "bob 50, ann 25" {
		t.Errorf("the leaders are %s", got)
	}
	bob.get("/progress").expect(200, "Part 1: rank 2 of 2", "Part 2: rank 1 of 1")

	s.edit("cases/halves/problem.toml", "expect = [4, 2]", "expect = [4, 3]\nsample = true")
	eventually(t, "the edit is seen", func() bool { return strings.Contains(ann.get("/problems/halves").text, "Samples") })
	admin.call("rejudge", object{"problem": ""}).expect(400, "empty")
	admin.call("rejudge", object{"problem": "halves"}).expect(202, `"queued":3`)
	ann.await(first.ID)
	bob.await(second.ID)
	if got := ann.leaders(); got != "ann 50, bob 25" {
		t.Errorf("after the rejudge the leaders are %s", got)
	}
	admin.form("/admin/rejudge", "verdict", "AC").expect(200, "All submissions with the verdict Accepted", " 1 submission")
	admin.call("rejudge", object{}).expect(202, `"queued":3`)
	admin.do("POST", "/api/v1/rejudge", "", "").expect(202, `"queued":3`)
}

func TestEditsAndBrokenProblems(t *testing.T) {
	s := newSite(t)
	c := s.user("ann", false)
	c.judged("shout", rightShout)
	s.edit("cases/shout/problem.toml", "xp = 100", "xp = = 100")
	eventually(t, "shout is broken", func() bool { return c.get("/problems/shout").StatusCode == 503 })
	c.get("/").expect(200, "Halves", "100 XP").lacks("Shout")
	s.user("admin", true).get("/admin").expect(200, "problem.toml", "embargo")

	s.edit("cases/shout/problem.toml", "xp = = 100", "xp = 70")
	s.edit("cases/embargo/problem.toml", "2999-01-01", "2021-01-01 ")
	check(t, os.RemoveAll(filepath.Join(s.options.Workspace, "cases/halves")))
	eventually(t, "the edits are seen", func() bool {
		return c.get("/problems/halves").StatusCode == 404 && c.get("/problems/embargo").StatusCode == 200 && c.leaders() == "ann 70"
	})
}

func TestWhatABoardRefusesToStartWith(t *testing.T) {
	options := newSite(t).options
	if _, err := Open(options); err == nil || !strings.Contains(err.Error(), "another gavel serve") {
		t.Errorf("a second board on one data folder: %v", err)
	}
	options.Engine = must(judge.Open(judge.Options{Sandbox: "off", CacheDir: testenv.Cache(t)}))
	defer options.Engine.Close()
	if _, err := Open(options); err == nil || !strings.Contains(err.Error(), "sandbox off") {
		t.Errorf("a board with the sandbox off: %v", err)
	}
}

// oneWorker is a fleet in name only.
type oneWorker struct{ queue.Backend }

func (oneWorker) Status() queue.FleetStatus {
	return queue.FleetStatus{Trouble: "the broker cannot be reached", LastWait: 1500 * time.Millisecond, Workers: []queue.Worker{{Host: "<host>", Slots: 4, Busy: 3, Languages: []string{"cpp"}}}}
}

func TestTheAdminPageShowsAFleet(t *testing.T) {
	s := newSite(t, func(o *Options) { o.Backend = oneWorker{o.Backend} })
	s.user("admin", true).get("/admin").expect(200, "broker cannot be reached", "&lt;host&gt;", "3 of 4 busy", "1.5 s")
}

func TestConstraints(t *testing.T) {
	upTo := func(hi problem.Bound) *problem.Span { return &problem.Span{Lo: problem.Bound{Int: 1}, Hi: hi} }
	for want, param := range map[string]problem.Param{
		"1 to 5 rows; characters # . a–e; exactly one S and one E": {Type: problem.Grid, Rows: upTo(problem.Bound{Int: 5}), Alphabet: "#.abcde", Once: "SE"},
		"length 1; values 1 to n; sorted":                          {Type: "list<int>", Len: upTo(problem.Bound{Int: 1}), Range: upTo(problem.Bound{Param: "n"}), Sorted: true},
		"length 1 to n - 1; the edges of a tree with n nodes, numbered from 1; place 3: 1 to 9": {
			Type: "list<tuple<int,int,int>>", Len: upTo(problem.Bound{Expr: "n - 1"}), Graph: &problem.Graph{Nodes: problem.Bound{Param: "n"}, First: 1, Shape: "tree"},
			Fields: &[]problem.Param{{}, {}, {Type: problem.Int, Range: upTo(problem.Bound{Int: 9})}},
		},
		"0 to 0.5": {Type: problem.Float, Range: &problem.Span{Hi: problem.Bound{Float: 0.5}}},
	} {
		if got := constraints(param); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
