package board

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

const (
	cupAPI    = "/api/v1/contests/cup"
	withTeams = `teams = "teams.csv"`
	// smallTier passes only the group "small" of tiers, and largeTier only "large".
	smallTier, largeTier = "print(2 * int(input()))", "print(9 * int(input()))"
)

// cup is a site with the contest cup, of the problems shout and tiers.
type cup struct {
	*site
	ann, bob, admin *client
	start           time.Time
	more            string
}

// newCup makes one that began so long ago, and lasts two hours with the last one frozen.
func newCup(t *testing.T, ago time.Duration, more ...string) *cup {
	return newCupOn(newSite(t, addContest(t)), ago, more...)
}

func addContest(t *testing.T) func(*Options) {
	return func(o *Options) { check(t, txtar.Write(must(txtar.ParseFile("testdata/contest.txtar")), o.Workspace)) }
}

func newCupOn(s *site, ago time.Duration, more ...string) *cup {
	c := &cup{s, s.user("ann", false), s.user("bob", false), s.user("admin", true), time.Now().Add(-ago).Truncate(time.Second), strings.Join(more, "\n")}
	c.lasts(2 * time.Hour)
	return c
}

func (s *site) write(name, text string) {
	check(s.t, os.WriteFile(s.path(name)+".new", []byte(text), 0o644))
	check(s.t, os.Rename(s.path(name)+".new", s.path(name)))
	check(s.t, s.catalog.Recheck(nil))
}

func (c *cup) lasts(duration time.Duration) {
	c.write("contests/cup.toml", fmt.Sprintf("title = 'The <b>Cup'\nstart = %s\nduration = %q\nfreeze = '1h'\nproblems = ['shout', 'tiers']\n%s",
		c.start.Format(time.RFC3339), duration, c.more))
}

// end ends it now, with all that was sent so far inside it.
func (c *cup) end() {
	time.Sleep(2 * time.Millisecond)
	c.lasts(time.Since(c.start).Truncate(time.Millisecond))
}

// sent stores a submission as received in that minute, and returns what gives it a verdict.
func (c *cup) sent(user, problem string, minute int) (judged func(judge.Verdict)) {
	work := must(c.store.Submit(store.Draft{
		User: must(c.store.UserByName(user)).ID, Problem: problem, Language: "python", Source: rightShout,
		Received: c.start.Add(time.Duration(minute)*time.Minute + time.Second),
	}))
	c.noteAttempt(work.ID)
	return func(verdict judge.Verdict) {
		result := judge.Result{Problem: problem, Verdict: verdict}
		must(c.store.Record(work, result))
		c.recorded(must(c.store.Submission(work.ID)).Summary, result, time.Second)
	}
}

// standings checks a scoreboard of the API, written as "rank team score penalty attempts+pending...".
func (c *client) standings(path string, want ...string) {
	c.t.Helper()
	var table contest.Standings
	c.get(path).expect(200).decode(&table)
	var got []string
	if table.Frozen {
		got = append(got, "frozen")
	}
	for _, row := range table.Rows {
		line := fmt.Sprint(row.Rank, " ", row.Team, " ", row.Score, " ", row.Penalty)
		for _, cell := range row.Problems {
			line += fmt.Sprintf(" %d+%d", cell.Attempts, cell.Pending)
		}
		got = append(got, line)
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		c.t.Errorf("%s:\n%s\nwant:\n%s", path, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAContestOfTeamsFromStartToThaw(t *testing.T) {
	c := newCup(t, 90*time.Minute, withTeams)
	amy, outsider, board := c.user("amy", false), c.user("outsider", false), cupAPI+"/scoreboard"
	c.sent("ann", "shout", -5)(judge.AC)
	c.sent("ann", "shout", 3)(judge.WA)
	c.sent("amy", "shout", 4)(judge.CE)
	slow := c.sent("amy", "shout", 10)
	c.sent("bob", "shout", 11)(judge.JE)
	c.sent("bob", "shout", 12)(judge.AC)
	c.sent("admin", "shout", 1)(judge.AC)
	c.sent("outsider", "shout", 1)(judge.AC)
	slow(judge.AC)
	frozen := amy.judged("tiers", rightSquare).ID
	c.ann.standings(board, "frozen", "1 Blue 1 12 1+1 0+0", "2 Red <i> 1 30 2+0 0+1", "3 Green 0 0 0+0 0+0")
	c.admin.standings(board, "1 Red <i> 2 120 2+0 1+0", "2 Blue 1 12 1+1 0+0", "3 Green 0 0 0+0 0+0")
	c.admin.get("/leaderboard").expect(200, "the judge failed on 1 submission")
	c.admin.get("/admin/contests/cup").expect(200, "<bdi>gil</bdi></p>").lacks("<i>", "<b>Cup")
	c.ann.get("/contests/cup").expect(200, "Solved in minute 90").lacks("judge failed", "Red <i>")
	c.ann.get("/api/v1/submissions/%d", frozen).expect(200, `"verdict":"AC"`)
	c.bob.get("/api/v1/submissions/%d", frozen).expect(404)
	outsider.get("/contests/cup").expect(200, "in no team")

	// The freeze stays where it is, and a user who is renamed stays in their team.
	c.ann.call("contests/cup/extend", object{"extra_minutes": 60}).expect(403)
	c.admin.call("contests/cup/extend", object{"extra_minutes": -1}).expect(400)
	c.admin.call("contests/cup/extend", object{"extra_minutes": 60}).expect(200, `"frozen":true`, `"extra_minutes":60`)
	c.admin.form("/admin/users/1", "action", "rename", "name", "anne").expect(200)
	c.admin.call("contests/cup/disqualify", object{"team": "blue"}).expect(200)
	c.bob.standings(board, "frozen", "1 Red <i> 1 30 2+0 0+1", "2 Green 0 0 0+0 0+0")
	c.bob.get("/contests/cup").expect(200, "is disqualified")
	c.admin.form("/admin/contests/cup", "action", "reinstate", "team", "blue").expect(200, "back on the scoreboard")
	c.admin.form("/admin/contests/cup", "action", "extend", "minutes", "0").expect(200)

	c.admin.call("contests/cup/thaw", nil).expect(409, "has not ended")
	c.end()
	c.bob.judged("tiers", rightSquare)
	c.bob.call("contests/cup/thaw", nil).expect(403)
	c.bob.call("contests/cup/virtual", nil).expect(409)
	c.bob.standings(board, "frozen", "1 Blue 1 12 1+1 0+0", "2 Red <i> 1 30 2+0 0+1", "3 Green 0 0 0+0 0+0")
	c.admin.call("contests/cup/thaw", nil).expect(200, `"state":"ended","frozen":false`)
	c.visitor().standings(board, "1 Red <i> 2 120 2+0 1+0", "2 Blue 1 12 1+1 0+0", "3 Green 0 0 0+0 0+0")
	c.admin.call("contests/cup/extend", object{"extra_minutes": 5}).expect(409)

	// Taken alone, it shows the field as it stood, and changes nothing for the teams.
	outsider.get(cupAPI + "/virtual").expect(409)
	outsider.call("contests/cup/virtual", nil).expect(200, "virtual_start")
	if result := outsider.judged("tiers", smallTier).Result; len(result.Cases) != 1 {
		t.Errorf("one who takes it alone sees %d cases", len(result.Cases))
	}
	outsider.judged("tiers", rightSquare)
	outsider.standings(cupAPI+"/virtual", "1 outsider 1 20 0+0 2+0", "2 Blue 0 0 0+0 0+0", "2 Green 0 0 0+0 0+0", "2 Red <i> 0 0 0+0 0+0")
	outsider.get("/contests/cup/scoreboard?virtual").expect(200, "On your own", "<bdi>outsider</bdi>")
	outsider.get(board).lacks("outsider")
	outsider.form("/contests/cup/virtual", "action", "leave").expect(200, "Start the clock")
	outsider.get("/problems/tiers").expect(200, "UNSEEN")
}

func TestPointsAddUpEachGroupsBest(t *testing.T) {
	c := newCup(t, time.Minute, "scoring = 'points'")
	id := c.ann.judged("tiers", smallTier).ID
	c.ann.get("/api/v1/submissions/%d", id).expect(200, `"score":30,"max_score":100`, `{"name":"large","verdict":"","score":0`).lacks("UNSEEN")
	c.ann.get("/submissions/%d", id).expect(200, "score 30 of 100", "0 of 70").lacks("UNSEEN")
	c.ann.judged("tiers", largeTier)
	c.bob.judged("tiers", largeTier)
	c.admin.judged("tiers", rightSquare)
	c.bob.standings(cupAPI+"/scoreboard", "1 ann 100 0 0+0 2+0", "2 bob 70 0 0+0 1+0")
	c.bob.get("/contests/cup/scoreboard").expect(200, `solved first"><b>100`, `partial"><b>70`)
}

func TestClarificationsReachOnlyThoseTheyAreFor(t *testing.T) {
	c := newCup(t, time.Minute, withTeams)
	const route = "contests/cup/clarifications"
	amy := c.user("amy", false)
	c.ann.call(route, object{"problem": "b", "text": "PRIVATE <script>?"}).expect(201, `"id":1`)
	c.ann.call(route, object{"problem": "shout", "text": "Shared?"}).expect(201)
	c.admin.get("/admin").expect(200, "2 questions without an answer")
	c.admin.call(route, object{"reply_to": 1, "text": "PRIVATE answer"}).expect(201)
	c.admin.form("/"+route, "reply_to", "2", "to", "all", "text", "For all").expect(200).lacks("without an answer", "<script>?")
	c.admin.call(route, object{"team": "green", "text": "Only GREEN"}).expect(201)
	amy.get("/api/v1/"+route).expect(200, `"problem":"B","text":"PRIVATE answer","reply_to":1`, "For all").lacks("GREEN", "unanswered")
	for _, other := range []*client{c.bob, c.visitor()} {
		for _, path := range []string{"/api/v1/" + route, "/contests/cup", "/problems/shout"} {
			other.get(path).expect(200, "For all", "Shared?").lacks("PRIVATE", "GREEN", "Red")
		}
	}
	c.admin.get("/contests/cup/scoreboard?projector").expect(200).lacks("PRIVATE", "GREEN")

	c.bob.call(route, object{"reply_to": 1, "text": "Mine now"}).expect(403)
	c.user("outsider", false).call(route, object{"text": "Hello"}).expect(403)
	c.admin.call(route, object{"reply_to": 3, "text": "That was no question"}).expect(404)
	c.bob.call(route, object{"text": " "}).expect(400)
	c.bob.form("/"+route, "text", "KEPT"+strings.Repeat("界", maxClarification)).expect(400, "KEPT界", "2000 characters")
}

func TestAPreviewChangesNothingUntilItIsApplied(t *testing.T) {
	c := newCup(t, 30*time.Minute)
	id := c.ann.judged("tiers", rightSquare).ID
	c.bob.judged("tiers", smallTier)
	c.edit("cases/tiers/problem.toml", "expect = 81", "expect = 18")
	preview := func() string {
		path := "previews/" + c.admin.call("rejudge", object{"problem": "tiers", "preview": true}).expect(202, `"queued":2`).find(`"preview":"(\w+)"`)
		c.admin.waitFor("/api/v1/"+path, `"pending":0`).expect(200, `"user":"ann","problem":"tiers","before":{"verdict":"AC","score":100},"after":{"verdict":"WA"`,
			`"team":"bob","before":{"rank":2,"solved":0,"penalty":0,"score":0},"after":{"rank":1,"solved":1`)
		return path
	}
	path := preview()
	c.ann.get("/api/v1/" + path).expect(403)
	c.ann.get("/api/v1/submissions/%d", id).expect(200, `"result":{"problem":"tiers","submission":"1","language":"python","verdict":"AC"`)
	c.admin.standings(cupAPI+"/scoreboard", "1 ann 1 30 0+0 1+0", "2 bob 0 0 0+0 1+0")
	c.edit("cases/tiers/problem.toml", "xp = 70", "xp = 700")
	c.admin.call(path+"/apply", nil).expect(409, "edited since")

	path = preview()
	rejudge := c.admin.call(path+"/apply", nil).expect(200).find(`"id":(\d+)`)
	c.admin.call(path+"/apply", nil).expect(404)
	c.admin.get("/admin/rejudges/"+rejudge).expect(200, "Of 2 submissions, 2 changed")
	c.ann.standings(cupAPI+"/scoreboard", "1 bob 1 30 0+0 1+0", "2 ann 0 0 0+0 1+0")
	c.ann.get("/api/v1/submissions/%d", id).expect(200, `"before":{"verdict":"AC","score":null},"after":{"verdict":"WA","score":null},"xp":0`)
}

func TestAWrongContestFileTakesNothingDown(t *testing.T) {
	c := newCup(t, time.Minute, withTeams)
	c.sent("ann", "shout", 0)(judge.AC)
	for _, wrong := range [][4]string{
		{"contests/cup.toml", "'shout'", "'shuot'", "unknown problem"},
		{"contests/cup.toml", c.start.Format(time.RFC3339), "2026-11-05T18:00:00", "has no offset"},
		{"contests/cup.toml", "'1h'", "'3h'", "longer than the contest"},
		{"contests/cup.toml", "title =", "title", "cup.toml: line 1"},
		{"contests/teams.csv", "Blue,bob", "Blue,ann", "is in two teams"},
	} {
		right := string(must(os.ReadFile(c.path(wrong[0]))))
		c.write(wrong[0], strings.Replace(right, wrong[1], wrong[2], 1))
		c.admin.get("/admin").expect(200, wrong[3], "stays in force")
		c.bob.get("/problems/tiers").expect(200, "Ends in").lacks(wrong[3])
		c.bob.standings(cupAPI+"/scoreboard", "1 Red <i> 1 0 1+0 0+0", "2 Blue 0 0 0+0 0+0", "2 Green 0 0 0+0 0+0")
		c.write(wrong[0], right)
		c.admin.get("/admin").lacks("is wrong")
	}

	// One that was never right keeps its own problems hidden, but not those of a running contest.
	for _, wrong := range []string{"start = 2999-01-01T10:00:00Z\nduration = '1h'\nfreeze = '2h'", "start = ="} {
		c.write("contests/next.toml", "problems = ['halves', 'shout']\n"+wrong)
		c.admin.get("/admin").expect(200, "<b>next</b> is wrong. It is not held")
		c.bob.get("/problems/halves").expect(404)
		c.bob.get("/problems/shout").expect(200)
	}
	c.write("contests/next.toml", "problems = ['halves']\nstart = 2999-01-01T10:00:00Z\nduration = '1h'")
	c.bob.get("/api/v1/contests/next").expect(200)
	check(t, os.RemoveAll(c.path("contests")))
	c.admin.waitFor("/admin", "cup.toml is gone")
	c.bob.get(cupAPI).expect(200, "running")
	c.bob.waitFor("/api/v1/contests/next", "no such contest")
	c.bob.get("/problems/halves").expect(200)
}

const contestFolder = `
-- contests/nordic/contest.yaml --
name: Nordic
start_time: 2999-01-01T00:00:00Z
duration: 5:00:00
-- contests/nordic/problems.yaml --
- {id: echo, label: X}
-- contests/nordic/teams.json --
[{"id": "45", "name": "Red"}]
-- contests/nordic/accounts.yaml --
- {username: team45, password: short, type: team, team_id: 45}
-- contests/nordic/echo/problem.yaml --
name: Echo
limits: {time_limit: 5}
problem_format_version: 2025-09
-- contests/nordic/echo/attachments/tool.py --
print("a tool")
-- contests/nordic/echo/data/secret/1.in --
7
-- contests/nordic/echo/data/secret/1.ans --
7
`

func TestAFolderOfPackagesIsAContest(t *testing.T) {
	s := newSite(t, func(o *Options) { check(t, txtar.Write(txtar.Parse([]byte(contestFolder)), o.Workspace)) })
	eventually(t, "the team has its account", func() bool {
		_, err := s.store.UserByName("team45")
		return err == nil
	})
	team := s.visitor()
	team.post("/signin", "name", "team45", "password", "short").expect(200)
	team.get("/problems/echo/attachments/tool.py").expect(404, "no such problem")
	s.edit("contests/nordic/contest.yaml", "2999-01-01T00:00:00Z", time.Now().Format(time.RFC3339))
	team.waitFor("/problems/echo/attachments/tool.py", "a tool")
	team.form("/problems/echo/submit", "language", "python", "source", "print(input())").expect(200)
	team.waitFor("/api/v1/contests/nordic/scoreboard", `"team":"Red","team_id":"45","solved":1`)
	if saved := must(s.store.Contests()); strings.Contains(saved[0].State, "short") {
		t.Errorf("the store has a password: %s", saved[0].State)
	}
}
