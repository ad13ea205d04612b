package board

import (
	"context"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel/gavel/cmd/internal/board/assets"
	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

const repository = "../../.."

// gated holds a submission back before it is judged and again before its result, so
// that a test sees each state of the page however fast the machine is.
type gated struct {
	queue.Backend
	start, finish chan struct{}
}

func (g gated) Judge(ctx context.Context, task queue.Task, onEvent func(judge.Event)) (judge.Result, error) {
	pass := func(gate chan struct{}) {
		if task.Priority == judge.Normal {
			select {
			case <-gate:
			case <-ctx.Done():
			}
		}
	}
	pass(g.start)
	defer pass(g.finish)
	return g.Backend.Judge(ctx, task, onEvent)
}

func TestAContestantSolvesRunePools(t *testing.T) {
	testenv.Need(t, "node", "chromium")
	gates := gated{start: make(chan struct{}), finish: make(chan struct{})}
	b := newSite(t, func(o *Options) {
		gates.Backend = o.Backend.(pythonOnly).Backend
		o.Workspace, o.Backend = repository, gates
	}).newBrowser()
	solution := func(name string) string {
		return string(must(os.ReadFile(repository + "/submissions/rune-pools/" + name)))
	}

	b.open("/")
	b.register("ann")
	b.click(`a[href="/problems/rune-pools"]`)
	b.see("h1", "The Rune-Pools of Drussek Warren")
	b.choose("language", "typescript")
	b.see(b.editor(), "function delveRoute(grid: string[])")

	b.paste(b.editor(), solution("wrong_answer/must-dive.ts"))
	b.click("#run")
	b.see(".panel h2", "Wrong answer")
	b.see(".panel details[open] .io", "SaE")
	b.see(".panel details[open] .got", "got")

	b.paste(b.editor(), solution("accepted/bfs.ts"))
	b.do(chromedp.Reload())
	b.until("document.querySelector('#solve[data-ready]')")
	b.see(b.editor(), "Each rune is dived through only once")
	b.click("#submit")
	b.see(".panel h2", "Waiting for the judge")
	const all = "[...document.querySelectorAll('.outcome')].filter(e => e.textContent == %q).length == %d"
	cases := len(b.catalog.Lookup("rune-pools").Cases())
	b.until(all, "not yet run", cases)
	close(gates.start)
	b.until(all, "passed", cases)
	b.see(".panel h2", "Judging")
	close(gates.finish)
	b.see(".panel h2", "Accepted")
	b.see(".reward", "+320 XP")
	b.see("#total-xp", "320 XP")
	b.see("#standing", "Rank 1 of 1")

	b.click(".number-link")
	b.see("main", "Each rune is dived through only once")
	b.open("/leaderboard")
	b.see(".you", "320")
}

func TestTheProblemPageByKeyboard(t *testing.T) {
	testenv.Need(t, "chromium")
	b := newSite(t).newBrowser()
	b.open("/problems/shout")
	b.until("document.querySelector('#solve[data-ready]') && document.querySelector('.statement img').naturalWidth")
	if assets.URL("maths.js") != "" {
		b.until("document.querySelector('.math math mfrac')")
	} else {
		b.see(".math", `a*b*c \le`)
	}

	// What is typed before registering is still there afterwards.
	b.paste(b.editor(), "if True:\n    x = 1")
	b.press(kb.End)
	b.breakLine()
	b.press("print")
	b.see(b.editor(), "    print")
	b.press(kb.Escape + kb.Tab)
	b.see(":focus", "Sign in to run it")
	b.register("ann")
	b.until("document.querySelector('#solve[data-ready]')")
	b.see(b.editor(), "    print")

	b.paste(b.editor(), rightShout)
	b.choose("on", "input")
	b.paste("#input", "<b>mine</b>")
	b.press(kb.Enter, chromedp.ModifierCtrl)
	b.see(".panel details[open]", "<B>MINE</B>!")
	b.paste("#input", "a word that is far longer than the sixty letters that are allowed here")
	b.click("#run")
	b.see("#trouble", "60")
}
