package board

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/internal/testenv"
)

// pythonAndC offers a language to change to. Nothing is judged in it.
type pythonAndC struct{ queue.Backend }

func (b pythonAndC) Offers(ctx context.Context, language string) bool {
	return language == "c" || b.Backend.Offers(ctx, language)
}

func (b *browser) openEditor(path string) {
	b.t.Helper()
	b.open(path)
	b.until("document.querySelector('#solve[data-ready]')")
}

// signInHere fills in the form that the link leads to, and waits for the editor.
func (b *browser) signInHere(link string, user *client, name string) {
	b.t.Helper()
	b.click(link)
	b.until("document.activeElement?.name == 'name' && location.pathname == '/signin'")
	b.press(name + kb.Tab + user.token + kb.Enter)
	b.until("document.querySelector('#solve[data-ready] #submit')")
}

func (b *browser) endSession() { must(chromedp.Call(b.ctx, network.ClearBrowserCookies, cdp.Empty{})) }

// bringBack restores the earlier draft that has the text.
func (b *browser) bringBack(text string) {
	b.t.Helper()
	b.see("#earlier pre", text)
	b.click("#earlier summary")
	row := must(chromedp.Run(b.ctx, chromedp.Evaluate[int](fmt.Sprintf("[...document.querySelectorAll('#earlier pre')].findIndex(e => e.textContent.includes(%q))", text))))
	b.click(fmt.Sprintf("#earlier li:nth-child(%d) button", row+1))
	b.see(b.editor(), text)
}

func TestNoStepLosesADraft(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "chromium")
	const page = "/problems/shout"
	s := newSite(t, func(o *Options) { o.Backend = pythonAndC{o.Backend} })
	ann, b := s.user("ann", false), s.newBrowser()
	old := ann.judged("shout", "# submitted long ago")
	b.openEditor(page)
	b.signInHere(`.who [href^="/signin"]`, ann, "ann")

	// A draft as the first release stored it.
	b.until(`localStorage.setItem('["gavel",1,"1","shout","python"]', '# <b>first</b> draft') ?? true`)
	b.openEditor(page)
	b.see(b.editor(), "<b>first</b> draft")

	// An old submission stays through a reload and a change of language, and so does the draft.
	b.openEditor(fmt.Sprint(page, "?from=", old.ID))
	b.see("#draft-note", "Earlier drafts")
	b.do(chromedp.Reload())
	b.choose("language", "c")
	b.see(b.editor(), "#include")
	b.choose("language", "python")
	b.see(b.editor(), "submitted long ago")
	b.do(chromedp.Focus(chromedp.CSS(b.editor())))
	b.press("x")
	b.bringBack("<b>first</b> draft")
	b.see("#earlier pre", "submitted long ago")

	b.paste(b.editor(), "# before the reset")
	b.click("#reset")
	b.choose("language", "c")
	b.bringBack("before the reset")
	b.see("[name=language]", "python")

	ctx, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	tab := &browser{s, ctx}
	tab.openEditor(page)
	tab.paste(tab.editor(), "# only in the second tab")
	b.see("#draft-note", "another tab")
	b.paste(b.editor(), "# in the first tab")
	tab.see("#earlier pre", "only in the second tab")
	// This tab starts from the first one's code, which a reload of that must not lose.
	tab.openEditor(page)
	tab.paste(tab.editor(), "# the last word")
	b.see("#earlier pre", "in the first tab")
	closeTab()

	b.endSession()
	b.openEditor(page)
	b.until("document.querySelector('#earlier').hidden && !document.body.textContent.includes('last word')")
	b.paste(b.editor(), "# while signed out")
	b.signInHere(`.who [href^="/signin"]`, ann, "ann")
	b.see(b.editor(), "while signed out")
	b.bringBack("the last word")

	// With no room for a copy, the stored draft is not written over.
	b.until(`(() => { for (let i = 0, size = 1 << 22; size; i++) try { localStorage.setItem(i, "x".repeat(size)) } catch { size >>= 1 } return true })()`)
	b.paste(b.editor(), "# the last word, and longer than there is room for")
	b.see("#draft-note", "cannot save your draft")
	b.click("#reset")
	b.see("#earlier pre", "longer than there is room for")
	b.paste(b.editor(), "# short")
	b.until(`localStorage.getItem('["gavel",1,"1","shout","python"]') == '# the last word'`)
	b.until("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")
}

func TestDoubleClickAndExpiredSession(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "chromium")
	gates := gated{start: make(chan struct{}), finish: make(chan struct{})}
	close(gates.finish)
	s := newSite(t, func(o *Options) { gates.Backend, o.Backend = o.Backend, &gates })
	ann, b := s.user("ann", false), s.newBrowser()
	b.openEditor("/problems/shout")
	b.signInHere(`.who [href^="/signin"]`, ann, "ann")
	b.paste(b.editor(), rightShout)

	// The board answers between the two clicks.
	b.until("window.sent = 0, addEventListener('submit', () => sent++), true")
	b.click("#submit")
	b.see(".panel h2", "Waiting for the judge")
	at := must(chromedp.Run(b.ctx, chromedp.Evaluate[[2]float64]("(r => [r.x + 5, r.y + 5])(document.querySelector('#submit').getBoundingClientRect())")))
	b.until("addEventListener('click', e => window.clicked = e.target.id), true")
	b.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
	b.until("window.clicked == 'submit' && sent == 1")

	b.endSession()
	close(gates.start)
	b.see(".panel .notice a", "Sign in again")
	b.paste(b.editor(), "# typed after the session ended")
	b.click("#run")
	b.see("#trouble a", "Sign in again")
	b.signInHere("#trouble a", ann, "ann")
	b.see(b.editor(), "typed after the session ended")
	b.until("document.querySelectorAll('.recent li').length == 1")
}
