package board

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/judge"
)

const rightTwice = "print(int(input()) * 2)"

func withPackage(o *Options) {
	must(0, txtar.Write(must(txtar.ParseFile("testdata/package.txtar")), o.Workspace))
}

// watched offers two languages, and notes each version of a problem that it is given.
type watched struct {
	queue.Backend
	versions *sync.Map
}

func (watched) Offers(_ context.Context, language string) bool {
	return language == "python" || language == "javascript"
}

func (w watched) Judge(ctx context.Context, task queue.Task, onEvent func(judge.Event)) (judge.Result, error) {
	w.versions.Store(task.Problem, true)
	return w.Backend.Judge(ctx, task, onEvent)
}

func TestAPackagesLanguagesAndDerivedLimit(t *testing.T) {
	var versions sync.Map
	c := newSite(t, withPackage, func(o *Options) { o.Backend = watched{o.Backend, &versions} }).user("ann", false)
	c.get("/problems/shout").expect(200, `value="javascript"`)
	c.get("/problems/twice").expect(200, `value="python"`).lacks(`value="javascript"`)
	c.get("/problems/twice/images/two.svg").expect(200, "<text>2")
	for _, route := range []string{"submissions", "runs"} {
		c.call(route, object{"problem": "twice", "language": "javascript", "source": "x"}).expect(400, `choose from python"`)
	}

	c.judged("twice", rightTwice)
	result := c.judged("twice", rightTwice).Result
	var p problemJSON
	c.get("/api/v1/problems/twice").expect(200).decode(&p)
	if result.Verdict != judge.AC || p.Limits.TimeMillis == 0 || float64(p.Limits.TimeMillis) != result.TimeLimitMillis || len(p.Starters) != 1 {
		t.Errorf("the problem is %+v, and the result %+v", p, result)
	}
	c.get("/problems/twice").expect(200, " s of CPU for each case")
	var limits []any
	for version := range versions.Range {
		limits = append(limits, version.(*judge.Problem).Limits.Time.Milliseconds())
	}
	if len(limits) != 1 || limits[0] != p.Limits.TimeMillis {
		t.Errorf("the backend was given problems with the limits %v", limits)
	}
}

func TestPagesDoNotWaitForADerivedLimit(t *testing.T) {
	c := newSite(t, withPackage, func(o *Options) {
		check(t, os.WriteFile(filepath.Join(o.Workspace, "cases/twice/submissions/accepted/twice.py"), []byte("import time\ntime.sleep(600)"), 0o644))
	}).visitor()
	c.get("/problems/twice").expect(200, "Being measured")
}

func TestAStarterThatFailsIsLoggedAndTriedAgain(t *testing.T) {
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer log.Close()
	c := newSite(t, func(o *Options) { o.Log = slog.New(slog.NewTextHandler(log, nil)) }).visitor()
	table := filepath.Join(c.options.Workspace, "languages.toml")
	check(t, os.WriteFile(table, []byte("= ="), 0o644))
	for range 2 {
		c.get("/api/v1/problems/shout").expect(200, `"python":""`)
	}
	if text := string(must(os.ReadFile(log.Name()))); strings.Count(text, "no starter for python") != 1 || !strings.Contains(text, "languages.toml") {
		t.Errorf("the log:\n%s", text)
	}
	check(t, os.Remove(table))
	c.get("/api/v1/problems/shout").expect(200, `"python":"`).lacks(`"python":""`)
}
