package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/internal/natstest"
	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(tb testing.TB, url string) *Broker {
	broker := must(Connect(tb.Context(), Access{URL: url}, "test", slog.New(slog.DiscardHandler)))
	tb.Cleanup(broker.Close)
	return broker
}

// work runs a worker that judges by calling grade, and returns what stops it.
func work(tb testing.TB, url string, self hello, grade grader) (stop func()) {
	return run(tb, newWorker(connect(tb, url), self, grade))
}

func run(tb testing.TB, worker *Worker) (stop func()) {
	ctx, cancel := context.WithCancel(tb.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		worker.Run(ctx)
	}()
	stop = func() { cancel(); <-done }
	tb.Cleanup(stop)
	return stop
}

// named is a grader whose results say who made them.
func named(name string) grader {
	return func(context.Context, job, func(judge.Event)) (judge.Result, error) {
		return judge.Result{Message: name}, nil
	}
}

type fixture struct {
	*testing.T
	*Dispatcher
	url     string
	server  *natstest.Server
	problem *judge.Problem
	tasks   atomic.Int32
}

func newFixture(t *testing.T, toml string) *fixture {
	return newFixtureOn(t, natstest.Start(t, ""), toml)
}

func newFixtureOn(t *testing.T, server *natstest.Server, toml string) *fixture {
	t.Parallel()
	f := openFixture(t, server.URL, toml)
	f.server = server
	return f
}

func openFixture(t *testing.T, url, toml string) *fixture {
	f := &fixture{T: t, url: url}
	dir := t.TempDir()
	os.WriteFile(filepath.Join(dir, "problem.toml"), []byte(toml+"\n[[case]]\nname = 'a'\ninput = '1'\nexpect = 1"), 0o644)
	os.WriteFile(filepath.Join(dir, "check.go"), []byte("package main\nfunc main() {}"), 0o644)
	f.problem = must(judge.Load(dir))
	engine := must(judge.Open(judge.Options{CacheDir: testenv.Cache(t)}))
	t.Cleanup(func() { engine.Close() })
	f.Dispatcher = must(NewDispatcher(connect(t, f.url), engine))
	return f
}

func (f *fixture) worker(grade grader, languages ...string) (stop func()) {
	before := len(f.Status().Workers)
	stop = work(f, f.url, hello{Languages: languages, Slots: 1}, grade)
	for len(f.Status().Workers) == before && sleep(f.Context(), time.Millisecond) {
	}
	return stop
}

func (f *fixture) task(language, source string) queue.Task {
	return queue.Task{ID: fmt.Sprint("t", f.tasks.Add(1)), Job: judge.Job{Problem: f.problem, Submission: queue.Program("", language, "", source)}}
}

func (f *fixture) outcome(task queue.Task) string {
	// Like the queue's, it has no deadline, which would take the place of each request's.
	ctx, cancel := context.WithCancel(f.Context())
	defer time.AfterFunc(time.Minute, cancel).Stop()
	result, err := f.Judge(ctx, task, func(judge.Event) {})
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Message
}

func TestJobsGoWhereAllTheirLanguagesAre(t *testing.T) {
	f := newFixture(t, "check.program = 'check.go'")
	f.worker(named("no checker"), "python", "rust")
	f.worker(named("python"), "go", "python")
	f.worker(named("rust"), "rust", "go")
	for range 3 {
		for _, language := range []string{"python", "rust"} {
			if got := f.outcome(f.task(language, "")); got != language {
				t.Errorf("a job in %s went to %q", language, got)
			}
		}
	}
	if f.Accepts("java", judge.Normal, 0) || f.Offers(t.Context(), "java") || !f.Accepts("go", judge.Normal, 3) || f.Accepts("go", judge.Normal, 4) {
		t.Error("the dispatcher should take two tasks for each slot that has the language")
	}
}

func TestJobLeavesAGroupThatHasGone(t *testing.T) {
	f := newFixture(t, "")
	f.registry.update(hello{Protocol: protocol, ID: "dead", Languages: []string{"c"}, Slots: 1000})
	f.worker(named("living"), "c", "go")
	if got := f.outcome(f.task("c", "")); got != "living" {
		t.Errorf("got %q", got)
	}
}

func TestResultWaitsForTheBoard(t *testing.T) {
	f := newFixture(t, "")
	ctx, boardDies := context.WithCancel(t.Context())
	var runs atomic.Int32
	stop := f.worker(func(context.Context, job, func(judge.Event)) (judge.Result, error) {
		boardDies()
		time.Sleep(100 * time.Millisecond)
		return judge.Result{Message: fmt.Sprint("run ", runs.Add(1))}, nil
	}, "c")
	task := f.task("c", "")
	f.Judge(ctx, task, func(judge.Event) {})
	stop()
	if got := f.outcome(task); got != "run 1" {
		t.Errorf("got %q", got)
	}
}

func TestLostPiecesAreSentAgain(t *testing.T) {
	f := newFixture(t, "")
	objects := connect(t, f.url)
	f.worker(func(ctx context.Context, j job, _ func(judge.Event)) (judge.Result, error) {
		return judge.Result{Message: "fetched"}, objects.Get(ctx, j.Problem, io.Discard)
	}, "c")
	for range 2 {
		if got := f.outcome(f.task("c", "")); got != "fetched" {
			t.Errorf("got %q", got)
		}
		f.server.Wipe()
	}
}

func TestMessagesMayBeLargerThanTheBrokerTakes(t *testing.T) {
	f := newFixture(t, "")
	f.worker(func(_ context.Context, j job, _ func(judge.Event)) (judge.Result, error) {
		return judge.Result{Message: string(j.Submission.Files[0].Data)}, nil
	}, "c")
	source := strings.Repeat("large ", 500_000)
	if got := f.outcome(f.task("c", source)); got != source {
		t.Errorf("got %.100q", got)
	}
}

func TestFailingJobIsTriedAFewTimes(t *testing.T) {
	f := newFixture(t, "")
	var tries atomic.Int32
	f.worker(func(context.Context, job, func(judge.Event)) (judge.Result, error) {
		tries.Add(1)
		return judge.Result{}, errors.New("the disk is full")
	}, "c")
	if got := f.outcome(f.task("c", "")); !strings.HasSuffix(got, "the disk is full") || tries.Load() != maxTries {
		t.Errorf("got %q after %d tries", got, tries.Load())
	}
}

func TestDeliveriesThatNeverStartedAreNoTries(t *testing.T) {
	f := newFixture(t, "")
	idle := newWorker(connect(t, f.url), hello{Languages: []string{"c"}, Slots: 1}, nil)
	f.registry.update(idle.self)
	outcome := make(chan string, 1)
	go func() { outcome <- f.outcome(f.task("c", "")) }()
	consumer := must(idle.consumer(t.Context(), judge.Normal))
	for range maxTries + 1 {
		must(0, must(consumer.Next()).Nak())
	}
	f.worker(named("judged"), "c")
	if got := <-outcome; got != "judged" {
		t.Errorf("got %q", got)
	}
}

func TestLateTriesRunAlone(t *testing.T) {
	f := newFixture(t, "")
	var running, tries atomic.Int32
	work(t, f.url, hello{Languages: []string{"c"}, Slots: 4}, func(_ context.Context, j job, _ func(judge.Event)) (judge.Result, error) {
		others := running.Add(1) - 1
		defer running.Add(-1)
		time.Sleep(20 * time.Millisecond)
		if string(j.Submission.Files[0].Data) == "suspect" && tries.Add(1) < isolatedTry {
			return judge.Result{}, errors.New("not yet")
		}
		return judge.Result{Message: fmt.Sprint("beside ", max(others, running.Load()-1))}, nil
	})
	var done atomic.Bool
	var bystanders sync.WaitGroup
	for range 3 {
		bystanders.Go(func() {
			for !done.Load() {
				f.outcome(f.task("c", ""))
			}
		})
	}
	if got := f.outcome(f.task("c", "suspect")); got != "beside 0" {
		t.Errorf("try %d ran %s", tries.Load(), got)
	}
	done.Store(true)
	bystanders.Wait()
}

func TestPanicIsAnErrorOnce(t *testing.T) {
	f := newFixture(t, "")
	var tries atomic.Int32
	f.worker(func(_ context.Context, j job, _ func(judge.Event)) (judge.Result, error) {
		tries.Add(1)
		return judge.Result{Message: string(j.Submission.Files[0].Data[:1])}, nil
	}, "c")
	empty := f.task("c", "")
	empty.Submission.Files = nil
	if got := f.outcome(empty); !strings.Contains(got, "index out of range") || tries.Load() != 1 {
		t.Errorf("a panic on the worker: %q after %d tries", got, tries.Load())
	}
	hollow := f.task("c", "x")
	hollow.Problem = &judge.Problem{Problem: f.problem.Problem}
	if got := f.outcome(hollow); !strings.Contains(got, "nil pointer") {
		t.Errorf("a panic while packing: %q", got)
	}
	if got := f.outcome(f.task("c", "x")); got != "x" || tries.Load() != 2 {
		t.Errorf("the next job: %q, with %d tries in all", got, tries.Load())
	}
}

func TestOtherProtocolIsNamed(t *testing.T) {
	f := newFixture(t, "")
	f.registry.update(hello{Protocol: protocol + 1, Languages: []string{"c"}, Slots: 1})
	if f.Accepts("c", judge.Normal, 0) || !f.Status().Workers[0].Incompatible {
		t.Error("a worker of another protocol counts")
	}
	if err := f.broker.decode(t.Context(), nats.Header{protocolHeader: {"2"}}, []byte("{}"), &job{}); !strings.Contains(fmt.Sprint(err), `protocol "2"`) {
		t.Errorf("reading a later message: %v", err)
	}

	broker := connect(t, natstest.Start(t, "").URL)
	must(broker.conn.Subscribe(helloSubject, func(msg *nats.Msg) {
		msg.Respond(must(json.Marshal(hello{Protocol: protocol + 1, Version: "v9"})))
	}))
	err := newWorker(broker, hello{Slots: 1}, nil).Run(t.Context())
	if !strings.Contains(fmt.Sprint(err), "the board is gavel v9") {
		t.Errorf("under a later board: %v", err)
	}
}

func TestPasswordStaysOutOfErrors(t *testing.T) {
	url := natstest.Start(t, "authorization { user: gavel, password: right }").URL
	connect(t, strings.Replace(url, "//", "//gavel:right@", 1))
	for _, password := range []string{"secret", "sec/ret%"} {
		_, err := Connect(t.Context(), Access{URL: strings.Replace(url, "//", "//gavel:"+password+"@", 1)}, "test", slog.New(slog.DiscardHandler))
		if err == nil || strings.Contains(err.Error(), "sec") {
			t.Errorf("error: %v", err)
		}
	}
}
