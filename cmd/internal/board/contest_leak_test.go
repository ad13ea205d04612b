package board

import (
	"bufio"
	"context"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
)

// everyContestPage adds a contest's addresses to everyPage.
func (c *client) everyContestPage(ids ...int64) []reply {
	c.t.Helper()
	replies := c.everyPage(ids...)
	for _, path := range []string{"/contests", "/contests/cup", "/contests/cup/scoreboard", "/contests/cup/scoreboard?projector", "/contests/cup/scoreboard?virtual",
		"/admin/contests/cup", "/admin/contests/cup/thaw", "/api/v1/contests", cupAPI, cupAPI + "/scoreboard", cupAPI + "/clarifications", cupAPI + "/virtual",
		"/problems/tiers", "/problems/tiers/ranks", "/api/v1/problems/tiers", "/api/v1/problems/tiers/ranks"} {
		replies = append(replies, c.get(path))
	}
	return append(replies, c.firstEvents())
}

// firstEvents returns what a page's stream starts with: its live parts and its whole scoreboard.
func (c *client) firstEvents() reply {
	c.t.Helper()
	ctx, cancel := context.WithCancel(c.t.Context())
	defer cancel()
	response := must(c.http.Do(must(http.NewRequestWithContext(ctx, "GET", c.url+"/contests/cup/events?overview&since", nil))))
	defer response.Body.Close()
	text, lines := "", bufio.NewReader(response.Body)
	for !strings.Contains(text, `"rows"`) {
		text += must(lines.ReadString('\n'))
	}
	return reply{response, c.t, text}
}

func TestAContestsProblemsDoNotExistBeforeItsStart(t *testing.T) {
	c := newCup(t, -time.Hour, withTeams)
	c.admin.call("contests/cup/clarifications", object{"text": "Welcome"}).expect(201)
	c.admin.get("/contests/cup").expect(200, "Tiers", "Starts in")
	c.admin.get("/api/v1/submissions/%d", c.admin.judged("shout", rightShout).ID).expect(200, `"trial":true`)
	for _, viewer := range []*client{c.ann, c.visitor()} {
		for _, r := range viewer.everyContestPage(1) {
			r.lacks("Shout", "Tiers", `"shout`, `"tiers`, "/tiers", "HINT", `"label":`, `class="cell"`, `class=\"cell\"`)
		}
		for _, path := range []string{"/problems/%s", "/problems/%s/ranks", "/problems/%s/images/horn.svg", "/api/v1/problems/%s", "/api/v1/problems/%s/ranks"} {
			if got, want := viewer.get(path, "shout").expect(404), viewer.get(path, "nothing"); got.text != want.text {
				t.Errorf("%s tells them apart:\n%s\n%s", path, got.text, want.text)
			}
		}
	}
	c.ann.get("/metrics").expect(200, "gavel_problems_open 2\n")
	for _, route := range []string{"submissions", "runs"} {
		c.ann.call(route, object{"problem": "shout", "language": "none", "source": ""}).expect(404, "no such problem")
	}
	for _, problem := range []string{"shout", "A", "nothing"} {
		c.ann.call("contests/cup/clarifications", object{"problem": problem, "text": "?"}).expect(404, "no such problem")
	}

	// No other date opens a problem early, or hides it once the contest runs.
	c.admin.form("/admin/problems/shout", "date", "2020-01-01T00:00").expect(200)
	c.ann.get("/problems/shout").expect(404)
	c.edit("cases/tiers/problem.toml", "xp = 70", "date = 2999-01-01")
	c.start = c.start.Add(-time.Hour)
	c.lasts(2 * time.Hour)
	c.ann.get("/problems/tiers").expect(200)
	c.ann.get("/problems/shout/images/horn.svg").expect(200)
}

func TestAContestantSeesOnlyTheVerdictAndTheSamples(t *testing.T) {
	c := newCup(t, 70*time.Minute, withTeams)
	for _, viewer := range []*client{c.ann, c.user("outsider", false)} {
		id := viewer.submit("tiers", smallTier)
		viewer.get("/api/v1/submissions/%d/events", id).expect(200, `"index":0,"name":"shown"`, `"verdict":"WA"`).lacks("UNSEEN", `"index":1`)
		c.admin.get("/api/v1/submissions/%d", id).expect(200, "UNSEEN", `"score":30`)
		for _, r := range viewer.everyContestPage(id) {
			r.lacks("UNSEEN", "HINT", "SECRET", `"score":30`, `"name":"small"`, "30 of", ">30<", "3 cases", "of 3 passed")
		}
		viewer.get("/?tag=HINT").lacks("Tiers")
	}
	run := object{"problem": "shout", "language": "python", "source": "print(input())"}
	c.ann.call("runs", run).expect(200, "HELLO!")
	run["input"] = "oracle"
	c.ann.call("runs", run).expect(403).lacks("ORACLE")
	c.admin.call("runs", run).expect(200, "ORACLE")

	// A rejudge that changes only the score is no news.
	c.edit("cases/tiers/problem.toml", "points = 30", "points = 20")
	c.admin.call("rejudge", object{"submission": 1}).expect(202)
	if changes := c.ann.await(1).Changes; changes != nil || len(c.admin.await(1).Changes) != 1 {
		t.Errorf("the contestant is told of %v", changes)
	}
	c.ann.get("/progress").lacks("A rejudge changed")

	c.end()
	c.ann.get("/api/v1/submissions/1").expect(200, "UNSEEN", `"score":20`)
}

// What differs between two requests whatever has happened.
var momentary = regexp.MustCompile(`data-nonce="\w+"|data-now=.*?/b|(?m)^(go_|process_|gavel_http|gavel_results_total\{verdict="withheld"|gavel_queue).*\n`)

func TestAFrozenResultChangesNothingThatOthersSee(t *testing.T) {
	c := newCup(t, 90*time.Minute, withTeams)
	c.sent("bob", "tiers", 20)(judge.AC)
	var frozen []func(judge.Verdict)
	for minute := range 4 {
		frozen = append(frozen, c.sent("ann", "tiers", 60+minute))
	}
	frozen = append(frozen, c.sent("ann", "shout", 70))
	viewers := []*client{c.bob, c.visitor()}
	look := func() (replies []reply) {
		for _, viewer := range viewers {
			replies = append(replies, viewer.everyContestPage(2, 4)...)
		}
		for i := range replies {
			replies[i].text = momentary.ReplaceAllString(replies[i].text, "")
		}
		return replies
	}
	differing := func(before []reply) (paths []string) {
		for i, after := range look() {
			if after.text != before[i].text {
				paths = append(paths, after.Request.URL.RequestURI())
			}
		}
		return paths
	}

	for _, entry := range c.catalog.All() {
		entry.Await(t.Context())
	}
	before := look()
	for i, verdict := range []judge.Verdict{judge.CE, judge.WA, judge.AC, judge.TLE} {
		frozen[i](verdict)
	}
	if paths := differing(before); paths != nil {
		t.Errorf("during the freeze, results changed %q", paths)
	}
	c.end()
	before = look()
	frozen[4](judge.AC)
	c.admin.get("/admin/contests/cup/thaw").expect(200, `data-from="1" data-to="0"`)
	if paths := differing(before); paths != nil {
		t.Errorf("after the end, a result changed %q", paths)
	}

	c.admin.call("contests/cup/thaw", nil).expect(200)
	changed := strings.Join(differing(before), " ") + " "
	for _, path := range []string{"/", "/leaderboard", "/api/v1/leaderboard", "/problems/shout", "/problems/shout/ranks", "/api/v1/problems/shout/ranks", cupAPI + "/scoreboard"} {
		if !strings.Contains(" "+changed, " "+path+" ") {
			t.Errorf("the thaw did not change %s, so this test cannot see a leak there", path)
		}
	}
	c.bob.get("/api/v1/leaderboard").expect(200, `"user":"ann","xp":170`)
}

func TestAStreamEndsWithAnAdminsRights(t *testing.T) {
	c := newCup(t, 90*time.Minute, withTeams)
	response := must(c.admin.http.Get(c.url + "/contests/cup/events?since"))
	defer response.Body.Close()
	check(t, c.store.SetAdmin(must(c.store.UserByName("admin")).ID, false))
	check(t, c.catchUp())
	c.sent("ann", "shout", 70)(judge.AC)
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if strings.Contains(lines.Text(), "solved") {
			t.Fatalf("a former admin got %s", lines.Text())
		}
	}
}
