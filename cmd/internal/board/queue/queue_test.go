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

func (h *held) Accepts(language string, _ judge.Priority, inFlight int) bool {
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
		if early, ok := strings.CutSuffix(string(verdict), " so far"); ok {
			return judge.Result{Verdict: judge.Verdict(early), Checkpoint: []byte("cases")}, nil
		}
		return judge.Result{Verdict: verdict, Score: new(40.0)}, nil
	case <-ctx.Done():
		return judge.Result{}, ctx.Err()
	}
}

// problems are always ready, and change under every task while edited is set.
type problems struct{ edited atomic.Bool }

func (*problems) Ready(string) *judge.Problem        { return new(judge.Problem) }
func (*problems) Checked() <-chan struct{}           { return nil }
func (p *problems) Guard(*judge.Problem) func() bool { return p.edited.Load }

type fixture struct {
	*Queue
	t         *testing.T
	store     *store.Store
	backend   *held
	problems  problems
	recorded  chan judge.Result
	completed chan int64
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// setUp starts a queue for users 1 and 2.
func setUp(t *testing.T, room int64) *fixture {
	f := &fixture{t: t, backend: &held{tasks: make(chan heldTask, 16)}, recorded: make(chan judge.Result, 16), completed: make(chan int64, 16)}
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
		Problems: &f.problems, Ranked: func(string) bool { return false },
		OnComplete: func(s store.Summary) { f.completed <- s.ID },
		OnStart:    func(time.Duration) {},
		OnRecord:   func(_ store.Summary, result judge.Result, _ time.Duration) { f.recorded <- result },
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
	_, work, err := f.store.StartRejudge(2, store.Selection{ID: id}, []string{""})
	f.check(err)
	f.Add(work...)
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
	f := setUp(t, 1)
	f.submit(1, "c", "running")
	f.submit(1, "c", "waiting")
	<-f.backend.tasks
	done := make(chan judge.Result)
	go func() {
		result, _ := f.Run(t.Context(), 1, "p", Task{Priority: judge.Urgent, Job: judge.Job{Submission: Program("run", "c", "", "run")}})
		done <- result
	}()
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

func TestEndlessEditsDoNotStopJudging(t *testing.T) {
	f := setUp(t, 1)
	f.problems.edited.Store(true)
	f.submit(1, "c", "x")
	ids := map[string]bool{}
	for _, verdict := range []judge.Verdict{judge.WA, judge.WA, judge.JE, judge.AC} {
		task := <-f.backend.tasks
		ids[task.ID] = true
		task.verdict <- verdict
	}
	if result := <-f.recorded; result.Verdict != judge.AC || len(ids) != 4 {
		t.Errorf("recorded %s after the tasks %v", result.Verdict, ids)
	}
}

func TestOnlyARejudgeChangesAVerdict(t *testing.T) {
	f := setUp(t, 1)
	for rest, want := range map[judge.Verdict]string{judge.WA: "", judge.AC: "would now give AC", "": "the backend broke"} {
		f.submit(1, "c", "x")
		(<-f.backend.tasks).verdict <- "WA so far"
		task := <-f.backend.tasks
		if task.Priority != judge.Idle || string(task.Checkpoint) != "cases" || task.Until != judge.UntilEnd {
			t.Errorf("the remaining cases are %+v", task.Task)
		}
		task.verdict <- rest
		sub, err := f.store.Submission(<-f.completed)
		f.check(err)
		if sub.Verdict != judge.WA || sub.Checkpoint != nil || (sub.Score != nil) != (want == "") || !strings.Contains(sub.Result.Message, want) {
			t.Errorf("after %q it is %+v, %+v", rest, sub, sub.Result)
		}
	}
}

func TestARejudgeTakesThePlaceOfTheRemainingCases(t *testing.T) {
	f := setUp(t, 1)
	id := f.submit(1, "c", "x")
	(<-f.backend.tasks).verdict <- "WA so far"
	rest := <-f.backend.tasks
	rejudge, work, err := f.store.StartRejudge(2, store.Selection{ID: id}, []string{""})
	f.check(err)
	f.Add(work...)
	again := <-f.backend.tasks
	rest.verdict <- judge.WA
	again.verdict <- judge.WA
	f.Stop(t.Context())
	changes, err := f.store.ChangesBy(rejudge)
	if again.Until != judge.UntilEnd || again.Checkpoint != nil || len(f.completed)+len(changes) > 0 || err != nil {
		t.Errorf("the rejudge is %+v, and changed %v; %v", again.Task, changes, err)
	}
	f.start()
}

func TestEndlessLoopsLeaveRoomForQuickRemainders(t *testing.T) {
	f := setUp(t, 2)
	next := func(priority judge.Priority, source string) heldTask {
		task := <-f.backend.tasks
		if task.Priority != priority || task.source() != source {
			t.Fatalf("%s came at priority %d, in place of %s", task.source(), task.Priority, source)
		}
		return task
	}
	f.submit(1, "c", "loop")
	next(judge.Normal, "loop").verdict <- "TLE so far"
	next(judge.Idle, "loop")
	f.submit(2, "c", "second loop")
	next(judge.Normal, "second loop").verdict <- "TLE so far"
	for f.Incomplete() < 2 {
		time.Sleep(time.Millisecond)
	}
	f.submit(1, "c", "wrong")
	next(judge.Normal, "wrong").verdict <- "WA so far"
	next(judge.Idle, "wrong")
}
