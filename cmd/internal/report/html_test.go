package report

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

func TestHTMLEscapes(t *testing.T) {
	page := rendered(t, HTML, hostileReport())
	if strings.Contains(page, "<img") || strings.ContainsAny(page, "\x1b\x00") || strings.Count(page, "</script>") != 1 {
		t.Errorf("text got through as markup:\n%s", page)
	}
}

func TestHTMLWithNothingToPlot(t *testing.T) {
	r := reportOn(unrun("a", judge.SKIP, "it is empty"), pupil("maze", "a", "."))
	r.Results = r.Results[:1]
	if page := rendered(t, HTML, r); strings.Contains(page, "<svg") || !strings.Contains(page, "it is empty") || !strings.Contains(page, "No submissions") {
		t.Error(page)
	}
}

func TestPlots(t *testing.T) {
	results := smallClass().Results
	scores := plotScores(results)
	if scores.Bars[0].Count != 1 || scores.Bars[5].Count != 3 || scores.Bars[10].Count != 1 || scores.Mean != 50 || scores.Median != 50 {
		t.Errorf("scores of 0, 50, 50, 50 and 100: %+v", scores)
	}
	results[0].TimeLimitMillis = 50 // the time of its slowest case
	times := plotTimes(results)
	if slowest, limit := times.Dots[len(times.Dots)-1], times.Lines[3]; len(times.Dots) != 4 || slowest.Submitter != "ada" || slowest.Y != limit.Y {
		t.Errorf("times: %+v", times)
	}
}

// reportTab is a report that is open in Chromium.
type reportTab struct {
	t   *testing.T
	ctx context.Context
}

func newReportTab(t *testing.T) reportTab {
	testenv.Need(t, "chromium")
	path, _ := exec.LookPath("chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.WSURLReadTimeout(3*time.Minute))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return reportTab{t, ctx}
}

func (tab reportTab) do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab.ctx, steps...); err != nil {
		tab.t.Fatal(err)
	}
}

func (tab reportTab) open(r *Report, width int64) {
	tab.t.Helper()
	file := filepath.Join(tab.t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(rendered(tab.t, HTML, r)), 0o644); err != nil {
		tab.t.Fatal(err)
	}
	tab.do(chromedp.EmulateViewport(width, 2000), chromedp.Navigate("file://"+file))
}

func (tab reportTab) click(selector string) {
	tab.t.Helper()
	tab.do(chromedp.Click(chromedp.CSS(selector)))
}

func (tab reportTab) expect(expression, want string) {
	tab.t.Helper()
	if got, err := chromedp.Run(tab.ctx, chromedp.Evaluate[string]("String("+expression+")")); err != nil || got != want {
		tab.t.Errorf("%s\ngot  %q, %v\nwant %q", expression, got, err, want)
	}
}

func TestHTMLInABrowser(t *testing.T) {
	const names = `[...document.querySelectorAll(".grid tbody .name")].filter(n => n.checkVisibility()).map(n => n.textContent.split(".")[0])`
	tab := newReportTab(t)
	tab.open(smallClass(), 1200)
	tab.expect(names, "ada,bo,cy,Zoë,dee,eve,notes")
	tab.click("thead th:nth-child(3) button")
	tab.expect(names, "dee,bo,cy,Zoë,ada,eve,notes")
	tab.click("thead th:nth-child(3) button")
	tab.expect(names, "ada,bo,cy,Zoë,dee,eve,notes")
	tab.click("thead th:nth-child(1) button")
	tab.expect(names, "ada,bo,cy,dee,eve,notes,Zoë")
	tab.click("thead th:nth-child(7) button")
	tab.expect(names+"[0]", "Zoë")

	const details = `document.querySelector(".details").checkVisibility()`
	tab.expect(details, "false")
	tab.click("tbody .name button")
	tab.expect(details, "true")
	tab.do(chromedp.SendKeys(chromedp.CSS("input"), "zoe"))
	tab.expect(names, "Zoë")

	choose := func(verdict, caseIndex string) string {
		return `((v, c) => (v.value = "` + verdict + `", c.value = "` + caseIndex + `", c.dispatchEvent(new Event("input", {bubbles: true})), ` + names + `))(...document.querySelectorAll("select"))`
	}
	tab.open(smallClass(), 1200)
	tab.expect(choose("CE", ""), "dee")
	tab.expect(choose("", "0"), "Zoë")
	tab.expect(choose("AC", "0"), "ada,bo,cy")

	tab.open(largeClass(), 1200)
	tab.expect(choose("", "1"), "s1234")
	tab.click("tbody:not([hidden]) .name button")
	tab.expect(`[...document.querySelectorAll(".line")].map(l => l.textContent).join("|")`, "# 😀 <b>\\x1b||if x:|\tprint(\"é\", 42)")
	tab.expect(`[".k", ".s", ".n"].map(class_ => document.querySelector(".source " + class_).textContent.trim()).join(" ")`, `if "é" 42`)
	tab.expect(`((left, right) => left.right < right.left && left.top === right.top)(...[...document.querySelectorAll(".open td > div > div")].slice(-2).map(d => d.getBoundingClientRect()))`, "true")
	tab.expect(choose("", "")+".length", "3000")
	tab.expect(`document.querySelectorAll(".grid tbody").length`, "3000")
	tab.click("thead th:nth-child(8) button")
	tab.expect(`document.querySelector(".grid tbody .name").textContent`, "s1234.py")
	// Each mark stands under the heading of its case.
	tab.expect(`(() => {
		const mark = new Range(), text = document.querySelector(".marks div").firstChild;
		mark.setStart(text, 199), mark.setEnd(text, 200);
		const {left, right} = document.querySelector("th.case:last-child").getBoundingClientRect(), x = mark.getBoundingClientRect().left;
		return left <= x && x < right;
	})()`, "true")

	tab.open(hostileReport(), 360)
	tab.click(".grid tbody .name button")
	tab.expect(`document.images.length + " " + document.scripts.length + " " + document.title`, "0 1 2 problems · gavel report")
	tab.expect(`document.querySelector(".details pre").innerText`, Safe(hostile))
	tab.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
	// Were markup to get through, the policy would still keep it from running.
	tab.expect(`(document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"})), window.ran)`, "undefined")
}
