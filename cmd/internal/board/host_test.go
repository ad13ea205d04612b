package board

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

const (
	rightSquare = "print(int(input()) ** 2)"
	// doubled is right only as long as 2 is the only case.
	doubled     = "print(int(input()) * 2)"
	anotherCase = "\n[[case]]\nname = \"three\"\ninput = \"3\"\n\n[[case]]"
)

// newSquareSite adds the problem square, with its answers made.
func newSquareSite(t *testing.T) *site {
	s := newSite(t, func(o *Options) { check(t, txtar.Write(must(txtar.ParseFile("testdata/answers.txtar")), o.Workspace)) })
	s.regen()
	return s
}

func (s *site) regen() {
	must(s.options.Engine.Regen(s.t.Context(), must(judge.Load(s.path("cases/square"))), judge.RegenOptions{}))
	check(s.t, s.catalog.Recheck(nil))
}

func (s *site) path(name string) string { return filepath.Join(s.options.Workspace, name) }

// submit sends Python and does not wait.
func (c *client) submit(problem, source string) int64 {
	c.t.Helper()
	var accepted struct{ ID int64 }
	c.call("submissions", object{"problem": problem, "language": "python", "source": source}).expect(202).decode(&accepted)
	return accepted.ID
}

// waitFor loads a page until it has the text.
func (c *client) waitFor(path, text string) (page reply) {
	c.t.Helper()
	eventually(c.t, path+" has "+text, func() bool {
		page = c.get(path)
		return strings.Contains(page.text, text)
	})
	return page
}

func TestARejudgeSaysWhatItChanged(t *testing.T) {
	s := newSquareSite(t)
	ann, bob, cy, admin := s.user("ann", false), s.user("bob", false), s.user("cy", false), s.user("admin", true)
	lucky := ann.judged("square", doubled).ID
	bob.judged("square", doubled)
	bob.judged("square", rightSquare)
	cy.judged("square", rightSquare)
	s.edit("cases/square/problem.toml", "\n[[case]]", anotherCase)
	s.regen()

	started := admin.form("/admin/rejudge", "problem", "square").expect(200, "<option selected>square")
	report := admin.waitFor(started.Request.URL.RequestURI(), "Finished. Of 4 submissions, 2 changed.")
	report.expect(200, `<bdi>ann</bdi> <b class="lost">-30 XP`).lacks(`<bdi>bob</bdi> <b class="lost">`, "Rejudging", "refresh")
	admin.get("/admin/rejudges").expect(200, "2 of 4")
	var rejudge struct {
		Count, Pending int
		Changes        []changeJSON
	}
	admin.get("/api/v1/rejudges/1").expect(200).decode(&rejudge)
	var got []string
	for _, c := range rejudge.Changes {
		got = append(got, fmt.Sprintln(c.User, c.Before.Verdict, c.After.Verdict, c.XP))
	}
	if want := "ann AC WA -30\nbob AC WA 0\n"; strings.Join(got, "") != want || rejudge.Count != 4 || rejudge.Pending != 0 {
		t.Errorf("the rejudge is %+v", rejudge)
	}

	cy.get("/").lacks("rejudge")
	bob.get("/").expect(200, "A rejudge changed 1 result of yours").lacks("-30 XP")
	last := ann.get("/").expect(200, "A rejudge changed 1 result of yours", "-30 XP").find(`name="last" value="(\d+)"`)
	ann.form("/account/dismiss", "last", last, "next", "/progress").expect(200, "Your progress").lacks("A rejudge changed")
	ann.get("/submissions/%d", lucky).expect(200, "Rejudged on", "Accepted</span>", "-30 XP")
	ann.get("/api/v1/submissions/%d", lucky).expect(200, `"before":{"verdict":"AC"`)
	ann.get("/api/v1/rejudges/1").expect(403)
}

func TestStaleAnswersHoldSubmissionsAndRefuseARejudge(t *testing.T) {
	s := newSquareSite(t)
	ann, admin := s.user("ann", false), s.user("admin", true)
	first := ann.judged("square", rightSquare).ID
	for _, stale := range []struct{ file, old, new, reason, right string }{
		{"cases/square/problem.toml", "\n[[case]]", anotherCase, "no answer for case", rightSquare},
		{"square.py", "** 2", "** 3", "the reference was edited", "print(int(input()) ** 3)"},
	} {
		s.edit(stale.file, stale.old, stale.new)
		admin.form("/admin/rejudge", "problem", "square").expect(409, stale.reason, "gavel regen")
		admin.call("rejudge", object{}).expect(409, stale.reason)
		admin.get("/admin").expect(200, "its submissions wait", stale.reason)
		ann.get("/api/v1/submissions/%d", first).expect(200, `"status":"done"`, `"verdict":"AC"`)

		id := ann.submit("square", stale.right)
		ann.get("/submissions/%d", id).expect(200, "Your code is saved").lacks(stale.reason)
		ann.get("/problems/square").expect(200, "being repaired").lacks(stale.reason)
		s.regen()
		if got := ann.await(id).Result.Verdict; got != judge.AC {
			t.Errorf("after regen the submission that waited got %s", got)
		}
	}

	s.edit("square.py", "** 3)", "** 3)  # an edit that changes no answer")
	admin.call("rejudge", object{"submission": first}).expect(202)
	s.edit("square.py", "** 3)", "** 4)")
	admin.call("rejudge", object{"submission": first}).expect(409, "the reference was edited")
}

// hooked calls before ahead of each task.
type hooked struct {
	queue.Backend
	before chan func()
}

func (h hooked) Judge(ctx context.Context, task queue.Task, onEvent func(judge.Event)) (judge.Result, error) {
	select {
	case before := <-h.before:
		before()
	default:
	}
	return h.Backend.Judge(ctx, task, onEvent)
}

func TestSubmissionsWaitWhileTheirProblemIsGone(t *testing.T) {
	before := make(chan func(), 1)
	s := newSite(t, func(o *Options) {
		o.Backend.(pythonOnly).Backend.(*queue.Local).Jobs = 1
		o.Backend = hooked{o.Backend, before}
	})
	ann, backup := s.user("ann", false), filepath.Join(t.TempDir(), "shout")
	check(t, os.CopyFS(backup, os.DirFS(s.path("cases/shout"))))

	// The folder goes just as the first of them starts, before the catalog can notice.
	queued := make(chan struct{})
	before <- func() {
		<-queued
		os.RemoveAll(s.path("cases/shout"))
	}
	var ids []int64
	for i := range 3 {
		ids = append(ids, ann.submit("shout", fmt.Sprint(rightShout, " # ", i)))
	}
	close(queued)
	s.user("admin", true).waitFor("/admin", "3 submissions</a>, 3 waiting")
	ann.waitFor(fmt.Sprint("/submissions/", ids[0]), "Your code is saved")

	check(t, os.CopyFS(s.path("cases/shout"), os.DirFS(backup)))
	for _, id := range ids {
		if got := ann.await(id).Result.Verdict; got != judge.AC {
			t.Errorf("submission %d got %s", id, got)
		}
	}
}

func TestSubmissionsMoveToARenamedProblem(t *testing.T) {
	s := newSite(t)
	ann, admin := s.user("ann", false), s.user("admin", true)
	id := ann.judged("shout", rightShout).ID
	admin.form("/admin/move", "from", "shout", "to", "halves").expect(409, "exists")
	check(t, os.Rename(s.path("cases/shout"), s.path("cases/yell")))
	admin.waitFor("/admin", "Submissions without a problem")
	waiting := must(s.queue.Submit(store.Draft{User: 1, Problem: "shout", Language: "python", Source: "print()"}))
	ann.get("/progress").expect(200, "#1")
	admin.call("rejudge", object{"submission": id}).expect(409, "its problem is gone")
	admin.call("rejudge", object{}).expect(202, `"queued":0`)

	admin.form("/admin/move", "from", "shout", "to", "yell").expect(200, "now belong to yell").lacks("Submissions without a problem")
	if got := ann.leaders(); got != "ann 100" || ann.await(waiting).Result.Verdict != judge.WA {
		t.Errorf("after the move the leaders are %q", got)
	}
	ann.get("/api/v1/submissions/%d", id).expect(200, `"problem":"yell"`).lacks("shout")
}

func TestAnAdminPreviewsAProblemThatIsNotOpen(t *testing.T) {
	s := newSite(t)
	admin := s.user("admin", true)
	admin.get("/admin").expect(200, `href="/problems/embargo">Preview`)
	admin.get("/problems/embargo").expect(200, "Not open yet", "SECRET title")
	admin.get("/problems/embargo/images/map.svg").expect(200)
	admin.call("runs", object{"problem": "embargo", "language": "python", "source": "print(input())"}).expect(200, `"verdict":"AC"`)
	trial := admin.judged("embargo", "print(input())")
	if trial.Result.Verdict != judge.AC || !trial.Trial {
		t.Errorf("the trial is %+v", trial)
	}
	admin.get("/submissions/%d", trial.ID).expect(200, "This is a trial")

	// It does not come first even if its sender later ranks.
	admin.form("/admin/problems/embargo", "date", "2020-01-01T00:00").expect(200)
	check(t, s.store.SetAdmin(1, false))
	check(t, s.catchUp())
	s.visitor().get("/api/v1/problems/embargo/ranks").expect(200, `"ranks":[]`)
}

func TestAnAdminManagesUsers(t *testing.T) {
	s := newSite(t)
	ann, bob, admin := s.user("Ann Lee", false), s.user("bob", false), s.user("root", true)
	s.user("joanna", false)
	id := ann.judged("shout", rightShout).ID
	bob.judged("halves", firstHalf)
	admin.judged("shout", rightShout)
	if got := ann.leaders(); got != "Ann Lee 100, bob 25" {
		t.Errorf("the leaders are %s", got)
	}
	admin.get("/problems/shout").expect(200, "100 XP</a>", "admins do not rank")
	ann.get("/problems/shout/ranks").lacks("root")

	admin.get("/admin/users").expect(200, "4 users")
	admin.get("/admin/users?name=ANN").expect(200, "Ann Lee", "joanna").lacks("bob")
	admin.get("/admin/users?idle").expect(200, "1 user<", "joanna")
	admin.get("/admin/users?idle&problem=shout").expect(200, "2 users", "joanna", "bob")
	admin.get("/admin?user=lee").expect(200, "#1<").lacks("#2<")
	ann.form("/admin/users/2", "action", "remove", "sure", "on").expect(403)

	admin.form("/admin/users/1", "action", "rename", "name", "BOB").expect(400, "is taken")
	admin.form("/admin/users/1", "action", "rename", "name", "Anne").expect(200, "<h1><bdi>Anne")
	admin.form("/admin/users/2", "action", "promote").expect(200)
	if got := ann.leaders(); got != "Anne 100" {
		t.Errorf("after a rename and a promotion the leaders are %s", got)
	}
	admin.form("/admin/users/3", "action", "demote").expect(400, "lock you out")
	admin.form("/admin/users/1", "action", "remove").expect(400, "Tick the box")
	admin.form("/admin/users/1", "action", "remove", "sure", "on").expect(200, "Anne is removed", "3 users")
	ann.get("/api/v1/submissions").expect(401)
	admin.get("/submissions/%d", id).expect(200, "Anne (removed)")
	token := admin.form("/admin/users", "name", "Anne").find(`id="secret">(\w+)<`)
	s.visitor().post("/signin", "name", "Anne", "password", token).expect(200, ">0 XP")
	admin.form("/admin/users/2", "action", "reset").expect(200, `id="secret"`)
	bob.get("/api/v1/submissions").expect(401)

	// gavel user works on the store from another process.
	other := must(store.Open(s.options.Data))
	defer other.Close()
	check(t, other.SetAdmin(2, false))
	eventually(t, "bob ranks again", func() bool { return admin.leaders() == "bob 25" })
}

func TestAnAdminSetsXPAndDate(t *testing.T) {
	s := newSite(t, withPackage)
	ann, admin := s.user("ann", false), s.user("admin", true)
	ann.judged("twice", rightTwice)
	admin.get("/admin/problems").expect(200, "time limit 1s: ")
	admin.form("/admin/problems/twice", "xp", "-1").expect(400)
	admin.form("/admin/problems/twice", "date", "soon").expect(400)
	admin.form("/admin/problems/twice", "xp", "40", "date", "2021-02-03T04:05").expect(200, `value="40"`, `value="2021-02-03T04:05"`)
	ann.get("/api/v1/problems").expect(200, `{"problems":[{"slug":"twice"`, `"xp":40,"date":"2021-02-03T04:05:00Z"`)
	if got := ann.leaders(); got != "ann 40" {
		t.Errorf("the leaders are %s", got)
	}
	admin.form("/admin/problems/twice", "date", "2999-01-01T00:00")
	ann.get("/problems/twice").expect(404)
	admin.form("/admin/problems/twice")
	ann.get("/api/v1/problems/twice").expect(200, `"xp":0`).lacks(`"date"`)
}

func TestTheAdminPageNamesWhatAStatementLacks(t *testing.T) {
	s := newSite(t)
	admin := s.user("admin", true)
	admin.get("/admin").expect(200, "It has no statement").lacks("horn.svg")
	check(t, os.Remove(s.path("cases/shout/horn.svg")))
	admin.waitFor("/admin", "shows the picture &#34;horn.svg&#34;")
}
