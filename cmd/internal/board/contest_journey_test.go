package board

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

// rows waits for a scoreboard's ranks and teams.
func (b *browser) rows(want string) {
	b.t.Helper()
	b.until("[...document.querySelectorAll('.scores tbody tr')].map(r => r.cells[0].textContent + ' ' + r.cells[1].textContent).join(', ') == %q", want)
}

func TestATeamAndAnAdminGoThroughAContest(t *testing.T) {
	testenv.Need(t, "chromium")
	c := newCup(t, -time.Hour, withTeams)
	c.user("gil", false)
	b := c.newBrowser()
	const clarifications = "contests/cup/clarifications"
	b.signIn("ann", c.ann.token)
	b.click(`.contests [href="/contests/cup"]`)
	b.see("#countdown", "0:5")
	b.paste("#ask textarea", "Is it loud?")

	// The start, and all that follows on one page, needs no reload.
	c.start = time.Now().Add(-89 * time.Minute).Truncate(time.Second)
	c.lasts(2 * time.Hour)
	b.see("#contest-state .title", "Shout <it>")
	b.click("#ask button")
	b.see("#messages", "Not answered yet")
	b.click(`#contest-state [href="/problems/shout"]`)
	b.choose("language", "python")
	b.paste(b.editor(), rightShout)
	c.admin.call(clarifications, object{"reply_to": 1, "text": "Very <b>loud"}).expect(201)
	b.see(".news", "Is it loud?")
	b.see(".news", "Very <b>loud")
	b.click(".news button")
	c.admin.call("contests/cup/extend", object{"extra_minutes": 600}).expect(200)
	b.see("#countdown", "10:")
	c.admin.call("contests/cup/extend", object{"extra_minutes": 0}).expect(200)
	b.click("#submit")
	b.see(".panel h2", "Accepted")
	b.until("document.querySelectorAll('.cases li').length == 1 && document.querySelector('.news').hidden")

	b.click(`.contest-bar [href$="/scoreboard"]`)
	b.see(".you .pending", "0+1")
	c.sent("gil", "tiers", 50)(judge.AC)
	c.sent("bob", "tiers", 40)(judge.WA)
	c.sent("bob", "tiers", 65)(judge.AC)
	b.rows("1 Green, 2 Blue, 2 Red <i>")
	b.see(".first", "50")
	b.see(".you .team", "Red")
	c.admin.call("contests/cup/disqualify", object{"team": "Green"}).expect(200)
	b.rows("1 Blue, 1 Red <i>")
	c.admin.call("contests/cup/disqualify", object{"team": "Green", "undo": true}).expect(200)
	b.rows("1 Green, 2 Blue, 2 Red <i>")

	// An answer that is being typed survives what comes meanwhile.
	b.signIn("admin", c.admin.token)
	b.open("/contests/cup")
	c.bob.call(clarifications, object{"text": "First?"}).expect(201)
	b.see("#alerts", "1 question")
	b.paste("#answer-3 textarea", "Ye")
	c.bob.call(clarifications, object{"text": "Second?"}).expect(201)
	b.see("#messages", "Second?")
	b.press("s")
	b.click("#answer-3 [value=all]")
	c.ann.waitFor("/api/v1/"+clarifications, `"text":"Yes","reply_to":3`)
	b.see("#alerts", "1 question")
	failing := c.sent("ann", "tiers", 80)
	failing(judge.JE)
	b.see("#alerts", "the judge failed on 1 submission")
	b.click(`#alerts [href$="#judging"]`)
	b.click(`form:has([value="tiers"]) [name=preview]`)
	// The WA stays one. That its score was still open is no change.
	b.see("main .notice", "Finished. Of 4 submissions, 3 would change.")
	b.see("#moves", "Green")
	b.click("[value=discard]")
	b.see(".banner", "nothing has changed")

	c.end()
	c.sent("ann", "tiers", 81)(judge.AC)
	b.open("/admin/contests/cup")
	b.click(`[href$="/thaw"]`)
	b.see("#position", "0 of 3")
	b.see("tr.current", "Red")
	b.press(" ")
	b.rows("1 Green, 2 Red <i>, 3 Blue")
	b.press(" ")
	b.rows("1 Green, 2 Blue, 3 Red <i>")
	b.do(chromedp.Reload())
	b.see("#position", "2 of 3")
	b.press(kb.ArrowLeft)
	b.rows("1 Green, 2 Red <i>, 3 Blue")
	b.click("#play")
	b.rows("1 Red <i>, 2 Green, 3 Blue")
	c.bob.get(cupAPI).expect(200, `"frozen":true`)
	b.click("#publish")
	b.see(".banner", "thawed")
	c.bob.get(cupAPI).expect(200, `"frozen":false`)

	b.signIn("bob", c.bob.token)
	b.open("/contests/cup")
	b.click("#virtual button")
	b.see(".badge", "On your own")
	b.click(`.contest-bar [href$="?virtual"]`)
	b.rows("1 Blue, 1 bob, 1 Green, 1 Red <i>")
	c.bob.judged("shout", rightShout)
	b.rows("1 bob, 2 Blue, 2 Green, 2 Red <i>")
}
