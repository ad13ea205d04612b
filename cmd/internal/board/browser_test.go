package board

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"sync"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel/gavel/cmd/internal/board/assets"
	"github.com/gavel/gavel/internal/testenv"
)

// browser is a tab of Chromium. Anything that it logs as an error, such as a breach
// of the content security policy, fails the test.
type browser struct {
	*site
	ctx context.Context
}

func (s *site) newBrowser() *browser {
	testenv.Need(s.t, "chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(must(exec.LookPath("chromium"))),
		chromedp.DisableGPU, chromedp.WindowSize(1360, 1000), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	allocator, release := chromedp.NewExecAllocator(s.t.Context(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	check(s.t, chromedp.Do(ctx))
	console := chromedp.Console(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		for message, err := range console {
			refusal := message.Source == "network" && regexp.MustCompile(`status of 40[01]`).MatchString(message.Text)
			if err == nil && !refusal && (message.Type == chromedp.ConsoleError || message.IsException()) {
				s.t.Errorf("the browser says: %s (%s)", message.Text, message.URL)
			}
		}
	})
	s.t.Cleanup(func() {
		cancel()
		release()
		listening.Wait()
	})
	return &browser{s, ctx}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

// onNode starts again where a live page replaces the node between finding and using it.
func (b *browser) onNode(step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	var err error
	eventually(b.t, "the node stays", func() bool {
		err = chromedp.Do(b.ctx, step)
		return err == nil || !regexp.MustCompile(`(?i)could not find node|no node|detached`).MatchString(err.Error())
	})
	check(b.t, err)
}

func (b *browser) open(path string) { b.do(chromedp.Navigate(b.url + path)) }

// until waits for a condition in JavaScript, across any change of page.
func (b *browser) until(format string, args ...any) {
	b.t.Helper()
	condition := fmt.Sprintf(format, args...)
	eventually(b.t, condition, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+condition+")"))
		return holds
	})
}

// see waits for an element that has the text.
func (b *browser) see(selector, text string) {
	b.t.Helper()
	b.until("[...document.querySelectorAll(%q)].some(e => (e.value ?? e.textContent).toString().includes(%q))", selector, text)
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.until("document.readyState == 'complete' && document.querySelector(%q)", selector)
	b.onNode(chromedp.Click(chromedp.CSS(selector)))
}

func (b *browser) press(keys string, modifiers ...chromedp.Modifier) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// breakLine presses Enter as a keyboard does. With press, the character would follow
// even where the page has handled the key.
func (b *browser) breakLine() {
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: input.DispatchKeyEventTypeKeyDown, Key: "Enter", Text: "\r", WindowsVirtualKeyCode: '\r',
	}))
}

func (b *browser) choose(name, value string) {
	b.t.Helper()
	b.until("document.querySelector('#solve[data-ready]')")
	b.until("(e => (e.value = %q, e.dispatchEvent(new Event('change'))))(document.querySelector('[name=%s]'))", value, name)
}

// editor selects the element that holds the code.
func (b *browser) editor() string {
	if assets.URL("editor.js") != "" {
		return ".cm-content"
	}
	return "[name=source]"
}

// paste replaces all that a field holds.
func (b *browser) paste(selector, text string) {
	b.t.Helper()
	b.onNode(chromedp.Focus(chromedp.CSS(selector)))
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: input.DispatchKeyEventTypeKeyDown, Key: "a", Modifiers: int64(chromedp.ModifierCtrl), Commands: []string{"selectAll"},
	}))
	must(chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text}))
}

// register fills in the form that the page's header links to.
func (b *browser) register(name string) {
	b.t.Helper()
	b.click(`.who [href^="/register"]`)
	b.until("document.activeElement?.name == 'name' && location.pathname == '/register'")
	b.press(name + kb.Tab + "a long password" + kb.Enter)
	b.see("#total-xp", "0 XP")
}

func (b *browser) signIn(name, token string) {
	b.t.Helper()
	b.open("/signin")
	b.until("document.activeElement?.name == 'name'")
	b.press(name + kb.Tab + token + kb.Enter)
	b.see(".who .name", name)
}
