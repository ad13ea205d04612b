package board

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/cmd/internal/clics"
	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/judge"
)

const (
	cupCLICS    = "/api/clics/contests/cup"
	cupFeed     = cupCLICS + "/event-feed?stream=false"
	cupDownload = "/admin/contests/cup/event-feed.ndjson"
)

func (s *site) basic(name, password string) *client {
	c := s.visitor()
	c.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(name+":"+password)))
	return c
}

// feedAgrees checks that a feed gives the scoreboard that the client gets from the board.
func (c *client) feedAgrees(path string) {
	c.t.Helper()
	var want contest.Standings
	c.get(cupAPI + "/scoreboard").expect(200).decode(&want)
	feed := must(clics.Read(strings.NewReader(c.get(path).expect(200).text)))
	if got := contest.Scoreboard(feed.Attempts, feed.Rules, contest.AsOf{At: contest.End, Frozen: feed.Frozen}); !reflect.DeepEqual(got, want) {
		c.t.Errorf("%s gives\n%+v\nand the board\n%+v", path, got, want)
	}
}

func TestCLICSHidesProblemsUntilTheStart(t *testing.T) {
	c := newCup(t, -time.Hour, withTeams)
	for _, path := range []string{"/problems", "/problems/shout", "/event-feed?stream=false", "/scoreboard"} {
		c.admin.get(cupCLICS+path).expect(200, "shout")
		c.visitor().get(cupCLICS+path).lacks("shout", "tiers")
		c.ann.get(cupCLICS+path).lacks("shout", "tiers")
	}
	c.visitor().get("/api/clics/contests").expect(200, `"id":"cup"`, `"penalty_time":"0:20:00.000"`)
	c.ann.get(cupCLICS+"/account").expect(200, `"type":"team"`)
	c.ann.get(cupCLICS+"/problems/shout").expect(404, `"code":404`)
	c.ann.get("/api/clics/contests/none/teams").expect(404, `"code":404`)
	c.admin.do("POST", cupCLICS+"/submissions", "application/json", "{}").expect(405, `"code":405`)
}

func TestCLICSFromTheFreezeToTheThaw(t *testing.T) {
	c := newCup(t, 90*time.Minute, withTeams)
	c.sent("ann", "shout", 10)(judge.RE)
	c.sent("bob", "shout", 70)(judge.AC)
	judgeLast := c.sent("ann", "tiers", 80)
	c.bob.call("contests/cup/clarifications", object{"text": "a private question"}).expect(201)
	for _, viewer := range []*client{c.visitor(), c.ann} {
		for _, path := range []string{"/judgements", "/judgements/2-1", "/awards", "/scoreboard", "/clarifications", "/submissions", "/event-feed?stream=false"} {
			viewer.get(cupCLICS+path).lacks(`"judgement_type_id":"AC"`, `"num_solved":1`, "private", "files.zip")
		}
		viewer.get(cupCLICS + "/submissions/2/files").lacks("submission.py")
		viewer.feedAgrees(cupFeed)
	}
	c.bob.get(cupCLICS+"/clarifications").expect(200, "private")
	c.admin.get(cupCLICS+"/judgements?submission_id=2").expect(200, `"judgement_type_id":"AC"`).lacks("RTE")
	c.admin.get(cupCLICS+"/submissions/2/files").expect(200, "submission.py")
	c.admin.feedAgrees(cupFeed)
	c.admin.get(cupDownload).expect(409, "has not ended")

	token := c.visitor().get(cupFeed).find(`"token":"(\w+)"}\n$`)
	c.visitor().get(cupFeed+"&since_token=nonsense").expect(400, `"code":400`)
	stream := must(c.visitor().http.Get(c.url + cupCLICS + "/event-feed?since_token=" + token))
	defer stream.Body.Close()

	c.end()
	c.admin.get(cupDownload).expect(409, "1 submission left")
	judgeLast(judge.WA)
	c.admin.get(cupDownload).find(`"end_of_updates":"([^"]+)"}}\n$`)
	c.admin.feedAgrees(cupDownload)
	c.ann.get(cupDownload).expect(403)
	c.ann.get(cupFeed).lacks(`"judgement_type_id":"AC"`)

	c.admin.call("contests/cup/thaw", object{}).expect(200)
	c.ann.feedAgrees(cupFeed)
	var judged []string
	var last struct {
		Type, ID string
		Data     object
	}
	for lines := bufio.NewScanner(stream.Body); lines.Scan(); {
		if json.Unmarshal(lines.Bytes(), &last) == nil && last.Type == "judgements" {
			judged = append(judged, last.ID)
		}
	}
	if strings.Join(judged, " ") != "2-1 3-1" || last.Data["end_of_updates"] == nil {
		t.Errorf("the open feed told of the judgements %q, and ended with %+v", judged, last)
	}

	// A new process has only the store.
	saved := clics.NewLog(must(c.store.Feed("cup")))
	var rest strings.Builder
	check(t, saved.Page(clics.Viewer{}, must(saved.Place(token))).Write(&rest))
	if want := c.visitor().get(cupFeed + "&since_token=" + token).text; rest.String() != want {
		t.Errorf("the store has\n%s\nand the board\n%s", &rest, want)
	}
}

func TestCLICSTakesBasicAuthentication(t *testing.T) {
	s := newSite(t, func(o *Options) { o.Private = true })
	ann := must(s.store.Register("ann", "the first password"))
	token := must(s.store.NewToken(ann.ID, "tools"))
	if refused := s.visitor().get("/api/clics/contests").expect(401, `"code":401`); !strings.HasPrefix(refused.Header.Get("WWW-Authenticate"), "Basic") {
		t.Errorf("the challenge is %q", refused.Header.Get("WWW-Authenticate"))
	}
	// That is more often than one may guess.
	for range 8 {
		s.basic("Ann", "the first password").get("/api/clics/contests").expect(200)
		s.basic("ann", token).get("/api/clics/").expect(200, "version_url")
	}
	s.basic("bob", token).get("/api/clics/").expect(401)
	s.basic("ann", token).get("/api/v1/problems").expect(401)
	check(t, s.store.SetPassword(ann.ID, "the second password"))
	s.basic("ann", "the first password").get("/api/clics/").expect(401)
	eventually(t, "guesses are refused", func() bool {
		return s.basic("ann", "a guess").get("/api/clics/").StatusCode == http.StatusTooManyRequests
	})
}
