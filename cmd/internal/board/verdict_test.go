package board

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/judge"
)

// neverIdle holds the remaining cases back until idle is closed.
type neverIdle struct {
	queue.Backend
	idle chan struct{}
}

func (n *neverIdle) wrap(o *Options) {
	n.Backend, n.idle, o.Backend = o.Backend, make(chan struct{}), n
}

func (n *neverIdle) Judge(ctx context.Context, task queue.Task, onEvent func(judge.Event)) (judge.Result, error) {
	if task.Priority == judge.Idle {
		select {
		case <-n.idle:
		case <-ctx.Done():
		}
	}
	return n.Backend.Judge(ctx, task, onEvent)
}

// settled submits Python and returns the submission once it has a verdict.
func (c *client) settled(problem, source string) (sub submissionJSON) {
	c.t.Helper()
	c.call("submissions", object{"problem": problem, "language": "python", "source": source}).expect(202).decode(&sub)
	eventually(c.t, "there is a verdict", func() bool {
		c.get("/api/v1/submissions/%d", sub.ID).expect(200).decode(&sub)
		return sub.Verdict != ""
	})
	return sub
}

// hiddenSlip fails the second of the three cases of shout.
const hiddenSlip = `print(input().upper().replace("ONE", "1") + "!")`

func TestAVerdictDoesNotWaitForTheOtherCases(t *testing.T) {
	var busy neverIdle
	s := newSite(t, busy.wrap)
	s.edit("cases/halves/problem.toml", "[[case]]", "[[case]]\nname = 'odd'\ninput = '6'\nexpect = [3, 1]\n[[case]]")
	check(t, s.catalog.Recheck(nil))
	ann := s.user("ann", false)
	sub := ann.settled("shout", hiddenSlip)
	if sub.Verdict != judge.WA || sub.Status != "running" || sub.Result != nil {
		t.Errorf("%+v", sub)
	}
	ann.get("/api/v1/submissions").expect(200, `"verdict":"WA","score":null`)
	ann.get("/submissions/%d", sub.ID).expect(200, "Wrong answer", "no score yet", "not yet run").lacks("SECRET")
	s.user("root", true).get("/api/v1/scores").expect(200, `"pending":1`)
	// A part is solved only when all its cases have run.
	ann.settled("halves", "n = int(input())\nprint(n // 2)\nprint(0)")
	ann.get("/api/v1/leaderboard").expect(200, `"xp":25`)

	close(busy.idle)
	if r := ann.await(sub.ID).Result; r.Verdict != judge.WA || *r.Score != 66.67 || r.Cases[2].Verdict != judge.AC {
		t.Errorf("%+v", r)
	}
	ann.get("/api/v1/submissions").expect(200, `"verdict":"WA","score":66.67`)
}

func TestAContestDoesNotWaitForTheOtherCases(t *testing.T) {
	var busy neverIdle
	c := newCupOn(newSite(t, addContest(t), busy.wrap), 10*time.Minute, withTeams)
	// Nothing that a contestant may see is still to come.
	if sub := c.ann.judged("shout", hiddenSlip); sub.Result.Verdict != judge.WA {
		t.Errorf("%+v", sub)
	}
	c.bob.standings(cupAPI+"/scoreboard", "1 Blue 0 0 0+0 0+0", "1 Green 0 0 0+0 0+0", "1 Red <i> 0 0 1+0 0+0")
	c.admin.get(cupCLICS+"/judgements").expect(200, `"judgement_type_id":"WA"`)
	c.admin.get("/api/v1/submissions/1").expect(200, `"status":"running","verdict":"WA"`)

	// Where points count, a verdict comes with its score.
	c.more += "\nscoring = 'points'"
	c.lasts(2 * time.Hour)
	c.bob.settled("tiers", largeTier)
	c.admin.get(cupAPI+"/scoreboard").expect(200, `"score":70`)
	close(busy.idle)
	c.admin.await(1)
	c.admin.await(2)
	c.admin.get(cupAPI+"/scoreboard").expect(200, `"score":70`, `"score":66.67`)
	c.admin.feedAgrees(cupFeed)
}

func TestThePageShowsAVerdictAndThenTheOtherCases(t *testing.T) {
	var busy neverIdle
	s := newSite(t, busy.wrap)
	b := s.newBrowser()
	b.signIn("ann", must(s.store.AddUser("ann", false)))
	b.open("/problems/shout")
	b.choose("language", "python")
	b.paste(b.editor(), fmt.Sprintf("%s  # %d", hiddenSlip, time.Now().UnixNano()))
	b.click("#submit")
	b.see(".panel h2", "Wrong answer")
	b.see(".panel .notice", "This verdict is final")
	b.see(".cases li:last-child .outcome", "not yet run")
	close(busy.idle)
	b.see(".panel header", "2 of 3 passed · score 66.67 of 100")
	b.see(".cases li:last-child .outcome", "passed")
}
