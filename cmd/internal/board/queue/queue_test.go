package queue

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// held is a backend that hands each task to the test, and waits for its verdict.
type held struct {
	room  atomic.Int64
	tasks chan heldTask
}

type heldTask struct {
	Task
	onEvent func(judge.Event)
	verdict chan judge.Verdict
}

func (t heldTask) source() string { return string(t.Submission.Files[0].Data) }

func (*held) Offers(context.Context, string) bool { return true }

func (h *held) Accepts(language string, inFlight int) bool {
	return language != "absent" && inFlight < int(h.room.Load())
}

func (h *held) Judge(ctx context.Context, task Task, onEvent func(judge.Event)) (judge.Result, error) {
	t := heldTask{task, onEvent, make(chan judge.Verdict)}
	h.tasks <- t
	select {
	case verdict := <-t.verdict:
		if verdict == "panic" {
			panic("a bug")
		}
		if verdict == "" {
			return judge.Result{}, errors.New("the backend broke")
		}
		return judge.Result{Verdict: verdict}, nil
	case <-ctx.Done():
		return judge.Result{}, ctx.Err()
	}
}

type fixture struct {
	*Queue
	t        *testing.T
	store    *store.Store
	backend  *held
	recorded chan judge.Result
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// setUp starts a queue for users 1 and 2.
func setUp(t *testing.T, room int64) *fixture {
	f := &fixture{t: t, backend: &held{tasks: make(chan heldTask, 16)}, recorded: make(chan judge.Result, 16)}
	f.backend.room.Store(room)
	var err error
	f.store, err = store.Open(t.TempDir())
	f.check(err)
	for _, name := range []string{"ann", "bob"} {
		_, err = f.store.AddUser(name, false)
		f.check(err)
	}
	f.start()
	t.Cleanup(func() {
		f.abort()
		f.store.Close()
	})
	return f
}

func (f *fixture) start() {
	var err error
	f.Queue, err = Start(Options{
		Store: f.store, Backend: f.backend, Log: slog.New(slog.DiscardHandler),
		Problem:  func(string) *judge.Problem { return new(judge.Problem) },
		OnStart:  func(time.Duration) {},
		OnRecord: func(_ store.Summary, result judge.Result, _ time.Duration) { f.recorded <- result },
	})
	f.check(err)
}

func (f *fixture) abort() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	f.Stop(ctx)
}

func (f *fixture) submit(user int64, language, source string) int64 {
	id, err := f.Submit(store.Draft{User: user, Language: language, Source: source})
	f.check(err)
	return id
}

func TestAFloodDelaysOthersByOneTask(t *testing.T) {
	f := setUp(t, 1)
	f.submit(2, "absent", "never")
	for _, source := range []string{"a1", "a2", "a3", "a4"} {
		f.submit(1, "c", source)
	}
	task := <-f.backend.tasks
	f.submit(2, "c", "b1")
	f.submit(2, "c", "b2")
	order := []string{task.source()}
	for range 5 {
		task.verdict <- judge.AC
		task = <-f.backend.tasks
		order = append(order, task.source())
	}
	if got := strings.Join(order, " "); got != "a1 b1 a2 b2 a3 a4" {
		t.Errorf("judged in the order %s", got)
	}
	if waiting, inFlight := f.Depth(); waiting != 1 || inFlight != 1 {
		t.Errorf("%d wait and %d are in flight", waiting, inFlight)
	}
}

func TestALateResultLosesToARejudge(t *testing.T) {
	f := setUp(t, 2)
	id := f.submit(1, "c", "x")
	early := <-f.backend.tasks
	_, err := f.Rejudge(store.Selection{ID: id})
	f.check(err)
	again := <-f.backend.tasks
	if early.NoCache || !again.NoCache || early.ID == again.ID {
		t.Errorf("the attempts are %+v and %+v", early.Task, again.Task)
	}
	_, changed := f.Watch(id)
	early.onEvent(judge.Event{Kind: judge.CaseJudged, Case: &judge.CaseResult{}, CaseIndex: 0})
	again.onEvent(judge.Event{Kind: judge.CaseJudged, Case: &judge.CaseResult{}, CaseIndex: 1})
	<-changed
	if progress, _ := f.Watch(id); progress.Attempt != 2 || !progress.Running || len(progress.Cases) != 1 {
		t.Errorf("progress: %+v", progress)
	}
	early.verdict <- judge.AC
	again.verdict <- judge.WA
	f.Stop(t.Context())
	if result := <-f.recorded; result.Verdict != judge.WA || len(f.recorded) > 0 {
		t.Errorf("recorded %s and %d more", result.Verdict, len(f.recorded))
	}
	f.start()
}

func TestWorkOutlivesAStop(t *testing.T) {
	f := setUp(t, 1)
	f.submit(1, "c", "x")
	before := <-f.backend.tasks
	f.abort()
	if len(f.recorded) > 0 {
		t.Fatal("a task that was given up has a result")
	}
	f.start()
	after := <-f.backend.tasks
	if after.ID != before.ID {
		t.Errorf("the ID was %s and is %s", before.ID, after.ID)
	}
	after.verdict <- ""
	if result := <-f.recorded; result.Verdict != judge.JE || result.Message != "the backend broke" {
		t.Errorf("a backend's error gave %+v", result)
	}
}

func TestARunGoesFirstAndIsNotRecorded(t *testing.T) {
	f := setUp(t, 0)
	f.submit(1, "c", "submission")
	done := make(chan judge.Result)
	go func() {
		result, _ := f.Run(t.Context(), 1, "p", Task{Job: judge.Job{Submission: Program("run", "c", "", "run")}})
		done <- result
	}()
	for waiting := 0; waiting < 2; waiting, _ = f.Depth() {
		time.Sleep(time.Millisecond)
	}
	f.backend.room.Store(1)
	task := <-f.backend.tasks
	if task.source() != "run" {
		t.Fatalf("%s went first", task.source())
	}
	task.verdict <- judge.WA
	if result := <-done; result.Verdict != judge.WA || len(f.recorded) > 0 {
		t.Errorf("the run gave %s, and %d results are recorded", result.Verdict, len(f.recorded))
	}
}

func TestACancelledRunLeavesTheQueue(t *testing.T) {
	f := setUp(t, 0)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := f.Run(ctx, 1, "p", Task{})
	if waiting, _ := f.Depth(); waiting != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("the run gave %v, and %d tasks wait", err, waiting)
	}
}

func TestAPanicIsAJudgeErrorOnce(t *testing.T) {
	f := setUp(t, 1)
	f.submit(1, "c", "fatal")
	(<-f.backend.tasks).verdict <- "panic"
	if result := <-f.recorded; result.Verdict != judge.JE || !strings.Contains(result.Message, "a bug") {
		t.Errorf("a panic gave %+v", result)
	}
	go func() { (<-f.backend.tasks).verdict <- "panic" }()
	if _, err := f.Run(t.Context(), 1, "p", Task{}); err == nil || !strings.Contains(err.Error(), "a bug") {
		t.Errorf("a panic in a run gave %v", err)
	}
	f.abort()
	f.start()
	f.submit(1, "c", "next")
	if task := <-f.backend.tasks; task.source() != "next" {
		t.Errorf("after a restart %q is judged", task.source())
	}
}
