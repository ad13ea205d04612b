package board

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAnAccountsLife(t *testing.T) {
	s := newSite(t)
	c, elsewhere := s.visitor(), s.visitor()
	c.get("/progress").expect(200, `name="next" value="/progress"`)
	c.post("/register", "name", "ann", "password", "short").expect(400, "8 to 256")
	c.post("/register", "name", "ann", "password", "first secret", "next", "/progress").expect(200, "Your progress")
	elsewhere.post("/signin", "name", "Ann", "password", "first secret").expect(200, "0 XP")

	script := s.visitor()
	made := c.form("/account/tokens", "label", "laptop").expect(200)
	script.token = made.find(`id="secret">(\w+)<`)
	script.get("/api/v1/submissions").expect(200)
	c.get("/account").lacks(script.token)
	revoke := made.find(`action="(/account/tokens/\d+/revoke)"`)
	s.user("bob", false).form(revoke)
	script.get("/api/v1/submissions").expect(200)
	c.form(revoke).expect(200)
	script.get("/api/v1/submissions").expect(401)

	c.form("/account/password", "current", "wrong", "password", "second secret").expect(403)
	c.form("/account/password", "current", "first secret", "password", "second secret").expect(200, "password is changed")
	elsewhere.get("/api/v1/submissions").expect(401)

	address := c.get("/").Request.URL
	elsewhere.http.Jar.SetCookies(address, c.http.Jar.Cookies(address))
	elsewhere.get("/api/v1/submissions").expect(200)
	c.form("/signout").expect(200, "Sign in")
	elsewhere.get("/api/v1/submissions").expect(401)
}

func TestForgedRequests(t *testing.T) {
	s := newSite(t)
	c := s.user("ann", true)
	c.token = ""
	for _, path := range []string{"/problems/shout/submit", "/problems/shout/run", "/signout", "/account/tokens", "/account/password", "/admin/rejudge",
		"/account/tokens/revoke", "/account/dismiss", "/admin/move", "/admin/users", "/admin/users/1", "/admin/problems/shout"} {
		c.post(path).expect(403)
	}
	c.post("/signout", "csrf", s.user("bob", false).get("/account").find(`name="csrf" value="([^"]+)"`)).expect(403)
	c.call("submissions", object{"problem": "shout", "language": "python", "source": rightShout}).expect(401)
	c.header.Set("Sec-Fetch-Site", "cross-site")
	c.form("/signout").expect(403, "another site")
	c.post("/register", "name", "cy", "password", "long enough").expect(403, "another site")

	for _, next := range []string{"//a.test", `/\a.test`, "https://a.test", "/%09/a.test"} {
		s.visitor().get("/signin?next="+next).expect(200, `name="next" value="/"`)
	}
}

func TestBehindAProxyAndClosed(t *testing.T) {
	s := newSite(t, func(o *Options) { o.BehindProxy, o.Closed = true, true })
	c := s.visitor()
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	c.get("/").expect(200).lacks("Register")
	c.post("/register", "name", "ann", "password", "long enough").expect(403, "Registration is closed")

	token := must(s.store.AddUser("ann", false))
	status := 0
	for i := 0; i < 20 && status != http.StatusTooManyRequests; i++ {
		c.header.Set("X-Forwarded-For", strings.Repeat("9", i)+", 192.0.2.1")
		status = c.post("/signin", "name", "ann", "password", "a guess").StatusCode
	}
	if status != http.StatusTooManyRequests {
		t.Error("guessing is not limited")
	}
	c.header.Set("X-Forwarded-For", "192.0.2.2")
	cookie := c.post("/signin", "name", "ann", "password", token).expect(303).Cookies()[0]
	if !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || !strings.HasPrefix(cookie.Name, "__Host-") {
		t.Errorf("the cookie is %v", cookie)
	}
}

func TestAnAllowanceRefills(t *testing.T) {
	l, start := newLimiter("things", 2), time.Now()
	for i, step := range []struct{ at, wait time.Duration }{{0, 0}, {0, 0}, {0, 30}, {20, 10}, {31, 0}} {
		if wait := l.reserve("key", start.Add(step.at*time.Second)).Round(time.Second); wait != step.wait*time.Second {
			t.Errorf("step %d: the wait is %v", i, wait)
		}
	}
	if l.reserve("other", start.Add(time.Hour)); len(l.buckets) != 1 {
		t.Errorf("%d buckets are kept", len(l.buckets))
	}
}

func TestAReloadOrDoubleClickMakesNoSecondToken(t *testing.T) {
	c := newSite(t).user("ann", false)
	csrf := c.get("/account").find(`name="csrf" value="([^"]+)"`)
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for range 2 {
		c.post("/account/tokens", "label", "laptop", "csrf", csrf).expect(303)
	}
	script := c.visitor()
	script.token = c.get("/account").find(`id="secret">(\w+)<`)
	script.get("/api/v1/submissions").expect(200)
	if page := c.get("/account").lacks(script.token); strings.Count(page.text, "laptop</td>") != 1 {
		t.Errorf("the account page:\n%s", page.text)
	}
}

func TestAPasswordRevokesTheTokenThatCameWithTheAccount(t *testing.T) {
	s := newSite(t)
	c, script := s.user("ann", false), s.visitor()
	first := c.token
	script.token = c.form("/account/tokens", "label", "laptop").find(`id="secret">(\w+)<`)
	c.form("/account/password", "current", first, "password", "a new secret").expect(200, "You still have 1 token,", "Revoke all tokens")
	s.visitor().post("/signin", "name", "ann", "password", first).expect(403)
	c.get("/api/v1/submissions").expect(401)
	script.get("/api/v1/submissions").expect(200)
	c.form("/account/tokens/revoke").expect(200, "All your tokens are revoked")
	script.get("/api/v1/submissions").expect(401)
}

func TestAPrivateBoardShowsNothingBeforeSigningIn(t *testing.T) {
	s := newSite(t, func(o *Options) { o.Private = true })
	ann, stranger := s.user("annabel", false), s.visitor()
	id := ann.judged("shout", rightShout).ID
	for _, r := range append(stranger.everyPage(id), stranger.get("/problems/shout/images/horn.svg"), stranger.get("/nothing")) {
		r.lacks("annabel", "Shout", "Halves", "capitals", "<circle", "gavel_results")
	}
	stranger.get("/problems/shout").expect(200, `name="next" value="/problems/shout"`, "Ask whoever runs this board")
	stranger.get("/api/v1/problems").expect(401)
	stranger.get("/healthz").expect(200)
	stranger.post("/register", "name", "bob", "password", "long enough").expect(403)
	ann.get("/leaderboard").expect(200, "annabel")
	ann.get("/metrics").expect(200, "gavel_results")
}
