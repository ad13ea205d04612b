package board

import (
	"strings"
	"testing"
	"time"
)

const longShout = `import sys
def louder(text):
    letters = [chr(ord(c) - 32) if "a" <= c <= "z" else c for c in text]
    return "".join(letters)  # <script>
for line in sys.stdin:
    print(louder(line.rstrip("\n")) + "!")
`

func TestSimilarSubmissionsToAProblem(t *testing.T) {
	s := newSite(t)
	ann, bob, admin := s.user("ann", false), s.user("bob", false), s.user("root", true)
	admin.get("/admin/problems/shout/similar").expect(200, "0 submissions compared")
	ann.judged("shout", longShout)
	ann.judged("shout", "print(")
	bob.judged("shout", strings.ReplaceAll(longShout, "letters", "out"))

	page := admin.get(admin.get("/admin/problems").find(`href="(/admin/problems/shout/similar)"`))
	page.expect(200, "2 submissions compared", "100%", `<a href="/submissions/1">ann #1</a>`, "bob #3", "not proof", "# &lt;script&gt;").lacks("<script>")
	if policy := page.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "style-src 'sha256-") {
		t.Errorf("the policy forbids the page's style: %s", policy)
	}
	admin.get("/admin/problems/shout/similar?common=keep").expect(200, "Leave out common code")
	admin.get("/admin/problems/nothing/similar").expect(404)
	bob.get("/admin/problems/shout/similar").expect(403).lacks("louder")
}

func TestSimilarSubmissionsInAContest(t *testing.T) {
	c := newCup(t, 90*time.Minute)
	c.ann.judged("shout", longShout)
	c.bob.judged("shout", longShout)
	c.end()
	c.user("late", false).judged("shout", longShout)

	address := c.admin.get("/admin/contests/cup").find(`href="([^"]+/similar)"`)
	c.admin.get(address).expect(200, "The &lt;b&gt;Cup", "A: Shout", "2 submissions compared", "ann #1", "bob #2", "100%", "B: ").lacks("late #")
	c.ann.get(address).expect(403)
}
