package board

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

// everyPage returns what a client gets at each address that shows anything, given
// the IDs of submissions.
func (c *client) everyPage(ids ...int64) []reply {
	c.t.Helper()
	paths := []string{"/", "/?tag=strings", "/leaderboard", "/progress", "/account", "/admin", "/admin/users", "/admin/users/1", "/admin/problems", "/admin/rejudges", "/admin/rejudges/1", "/api/v1/rejudges/1",
		"/signin", "/register", "/metrics", "/healthz",
		"/api/v1/problems", "/api/v1/leaderboard", "/api/v1/submissions", "/api/v1/submissions?user=owner"}
	for _, slug := range []string{"shout", "halves", "botched", "broken"} {
		paths = append(paths, "/problems/"+slug, "/problems/"+slug+"/ranks", "/api/v1/problems/"+slug, "/api/v1/problems/"+slug+"/ranks")
	}
	for _, id := range ids {
		for _, path := range []string{"/submissions/%d", "/problems/shout?from=%d", "/api/v1/submissions/%d", "/api/v1/submissions/%d/events"} {
			paths = append(paths, fmt.Sprintf(path, id))
		}
	}
	var replies []reply
	for _, path := range paths {
		r := c.get(path)
		if r.StatusCode >= 500 {
			c.t.Errorf("%s: status %d", path, r.StatusCode)
		}
		replies = append(replies, r)
	}
	return replies
}

// forgedSyntaxError tries to get a hidden input into a compiler's message.
const forgedSyntaxError = `import sys
word = sys.stdin.read().strip()
print("HELLO!")
if word not in ("hello", ""):
    sys.exit(f'  File "{__file__}", line 1\n    {word}\n    ^\nSyntaxError: invalid syntax')`

func TestHiddenCasesLeakNowhere(t *testing.T) {
	s := newSite(t)
	c, admin := s.user("contestant", false), s.user("admin", true)
	var ids []int64
	for _, try := range []struct {
		problem, source string
		verdict         judge.Verdict
	}{
		{"shout", "print(input())", judge.WA},
		{"shout", "raise Exception(input())", judge.RE},
		{"shout", "import sys\nword = input()\nprint(word.upper() + '!')\nif word != 'hello': sys.exit(word)", judge.RE},
		{"shout", "word = input()\nprint('HELLO!')\nif word != 'hello': exec(word + ' (')", judge.RE},
		{"shout", forgedSyntaxError, judge.RE},
		{"botched", "print(input())", judge.JE},
	} {
		program := object{"problem": try.problem, "language": "python", "source": try.source}
		var accepted struct{ ID int64 }
		c.call("submissions", program).expect(202).decode(&accepted)
		c.get("/api/v1/submissions/%d/events", accepted.ID).expect(200, "event: case").lacks("SECRET", "mistake")
		if got := c.await(accepted.ID).Result.Verdict; got != try.verdict {
			t.Errorf("%q got %s, want %s", try.source, got, try.verdict)
		}
		// The secret is there to be leaked.
		admin.get("/api/v1/submissions/%d", accepted.ID).expect(200, "SECRET")
		ids = append(ids, accepted.ID)

		c.call("runs", program).lacks("SECRET")
		c.form("/problems/"+try.problem+"/run", "language", "python", "source", try.source).lacks("SECRET")
		program["input"] = "crash"
		c.call("runs", program).lacks("SECRET", s.options.Workspace)
	}
	c.get("/submissions/%d", ids[len(ids)-1]).expect(200, "Judge error", "no fault of the program")
	for _, r := range append(c.everyPage(ids...), s.visitor().everyPage(ids[0])...) {
		r.lacks("SECRET", "embargo", s.options.Workspace)
	}
}

func TestProgramsCannotReadTheBoardsFiles(t *testing.T) {
	s := newSite(t)
	source := fmt.Sprintf("for path in %q, %q:\n  try: print(len(open(path, 'rb').read()))\n  except OSError: print('no', end=' ')",
		s.options.Data+"/board.db", s.options.Workspace+"/cases/shout/hidden.in")
	s.user("contestant", false).call("runs", object{"problem": "shout", "language": "python", "source": source}).expect(200, "no no")
}

func TestOnlyAStatementsImagesAreServed(t *testing.T) {
	c := newSite(t).visitor()
	c.get("/problems/shout").expect(200, `src="/problems/shout/images/horn.svg"`)
	image := c.get("/problems/shout/images/horn.svg").expect(200, "<circle")
	if policy := image.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "sandbox") {
		t.Errorf("an SVG has the policy %q", policy)
	}
	for _, name := range []string{"problem.toml", "hidden.in", "shout.py", "solution.svg", "", "..%2Fembargo%2Fmap.svg", "horn.svg%2F..%2Fhidden.in"} {
		c.get("/problems/shout/images/" + name).expect(404).lacks("SECRET")
	}
}

func TestAnUnreleasedProblemIsLikeNone(t *testing.T) {
	s := newSite(t)
	c := s.user("contestant", false)
	for _, path := range []string{"/problems/%s", "/problems/%s/ranks", "/problems/%s/images/map.svg", "/api/v1/problems/%s", "/api/v1/problems/%s/ranks"} {
		if got, want := c.get(path, "embargo").expect(404), c.get(path, "nothing"); got.text != want.text {
			t.Errorf("%s tells them apart:\n%s\n%s", path, got.text, want.text)
		}
	}
	for _, route := range []string{"submissions", "runs"} {
		c.call(route, object{"problem": "embargo", "language": "none", "source": ""}).expect(404, "no such problem")
	}

	// A problem that is taken back goes from every list, with its XP.
	id := c.judged("shout", rightShout).ID
	c.get("/api/v1/leaderboard").expect(200, `"xp":100`)
	s.edit("cases/shout/problem.toml", "2020-01-02", "2999-01-02T10:00:00+02:00")
	eventually(t, "shout is gone", func() bool { return c.get("/problems/shout").StatusCode == 404 })
	for _, r := range c.everyPage(id) {
		r.lacks("shout", "Shout", "100 XP", `"xp":100`)
	}
}

func TestNobodyReadsAnothersSource(t *testing.T) {
	s := newSite(t)
	owner := s.user("owner", false)
	id := owner.judged("shout", rightShout+" # PRIVATE").ID
	for _, c := range []*client{owner, s.user("admin", true)} {
		c.get("/submissions/%d", id).expect(200, "PRIVATE")
		c.get("/api/v1/submissions/%d", id).expect(200, "PRIVATE")
	}
	other := s.user("other", false)
	for _, r := range append(other.everyPage(id), s.visitor().everyPage(id)...) {
		r.lacks("PRIVATE", fmt.Sprintf(`"id":%d`, id), "event:")
	}
	other.get("/api/v1/submissions/%d", id).expect(404)
	s.visitor().get("/api/v1/submissions/%d", id).expect(401)
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `</textarea></pre>"'><img src=x>`
	s := newSite(t)
	c := s.user(markup, true)
	source := fmt.Sprintf("import sys\ntext = %q\nprint(text)\nprint(text, file=sys.stderr)\n", markup)
	ids := []int64{c.judged("shout", source).ID, c.judged("shout", markup).ID, c.judged("shout", rightShout).ID}
	s.user(markup+"2", false).judged("shout", rightShout)
	replies := append(c.everyPage(ids...),
		c.form("/problems/shout/run", "language", "python", "source", source, "on", "input", "input", markup).expect(200),
		c.form("/problems/shout/submit", "language", markup, "source", source).expect(400),
		c.form("/account/tokens", "label", markup).expect(200),
		c.post("/signin", "name", markup, "next", "/"+markup).expect(403),
		c.get("/?tag=%3Cimg+src=x%3E").expect(200), c.get("/admin?user=%3Cimg+src=x%3E").expect(200))
	for _, r := range replies {
		r.lacks("<img src=x", "<it>", "<loud>")
	}
	c.get("/leaderboard").expect(200, "&lt;img src=x&gt;")
	c.get("/submissions/%d", ids[0]).expect(200, "<pre>\n&lt;/textarea&gt;")
}
