package board

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel/gavel/internal/testenv"
)

func TestAHostMendsACaseAndManagesAUser(t *testing.T) {
	testenv.Need(t, "chromium")
	s := newSquareSite(t)
	ann, admin := s.user("ann", false), s.user("admin", true)
	ann.judged("square", doubled)
	b := s.newBrowser()
	b.signIn("admin", admin.token)

	s.edit("cases/square/problem.toml", "\n[[case]]", anotherCase)
	admin.waitFor("/admin", "no answer for")
	b.open("/admin")
	b.see("#troubled", "gavel regen")
	s.regen()
	b.open("/admin?problem=square")
	b.click(`[action="/admin/rejudge"] button`)
	b.see("main .notice", "Finished. Of 1 submission, 1 changed.")
	b.see("#changes", "-30 XP")
	b.see("[name=problem]", "square")

	b.click(`.tabs [href="/admin/users"]`)
	b.click(`[href="/admin/users/1"]`)
	b.see("h1", "ann")
	b.paste("[name=name]", "anne")
	b.press(kb.Enter)
	b.see("h1", "anne")

	b.signIn("anne", ann.token)
	b.see("#news", "-30 XP")
	b.click("#news button")
	b.until("document.readyState == 'complete' && !document.querySelector('#news')")

	b.open("/account")
	b.paste("[name=label]", "laptop")
	b.press(kb.Enter)
	b.see("#secret", "gavel_")
	b.do(chromedp.Reload())
	b.until("!document.querySelector('#secret') && document.querySelectorAll('td.text').length == 2")
}
