package fleet

// These tests play the first release's board and worker, with the messages in
// testdata/release, which they sent. Subjects, streams and the bucket are spelled out
// because they are part of the protocol.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/internal/natstest"
	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

const releaseDir = "../../../judge/testdata/release"

type wireMessage struct {
	Subject string          `json:"subject"`
	Header  nats.Header     `json:"header"`
	Body    json.RawMessage `json:"body"`
}

func released(name string) *nats.Msg {
	var m wireMessage
	must(0, json.Unmarshal(must(os.ReadFile("testdata/release/"+name+".json")), &m))
	var body bytes.Buffer
	must(0, json.Compact(&body, m.Body))
	return &nats.Msg{Subject: m.Subject, Header: m.Header, Data: body.Bytes()}
}

// expectReleased waits for a message, and compares it with the released one.
func expectReleased(t *testing.T, name string, from *nats.Subscription, varying ...string) *nats.Msg {
	t.Helper()
	got := must(from.NextMsg(time.Minute))
	wire := func(m *nats.Msg) []byte { return must(json.Marshal(wireMessage{m.Subject, m.Header, m.Data})) }
	testenv.KeepsJSON(t, wire(released(name)), wire(got), varying...)
	return got
}

func TestWorkerServesTheReleasedBoard(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	url := natstest.Start(t, "").URL
	board := connect(t, url)
	hellos := must(board.conn.SubscribeSync("gavel.workers"))
	events := must(board.conn.SubscribeSync("gavel.events.*"))
	replies := must(board.conn.SubscribeSync("gavel.results.*"))
	objects := must(board.js.ObjectStore(t.Context(), "gavel"))
	for _, piece := range must(filepath.Glob(releaseDir + "/shelf/*")) {
		must(objects.PutBytes(t.Context(), filepath.Base(piece), must(os.ReadFile(piece))))
	}
	send := func(task string, edit func(*nats.Msg)) {
		msg := released("job")
		msg.Subject = strings.TrimSuffix(msg.Subject, "t1") + task
		edit(msg)
		if ack := must(board.js.PublishMsg(t.Context(), msg)); ack.Stream != "GAVEL_JOBS" {
			t.Errorf("the job is in stream %s", ack.Stream)
		}
	}

	engine := must(judge.Open(judge.Options{CacheDir: testenv.Cache(t)}))
	t.Cleanup(func() { engine.Close() })
	run(t, NewWorker(connect(t, url), engine, map[string]string{"python": "3", "c": "12"}, 2))
	must(0, expectReleased(t, "hello", hellos, "version", "id", "host", "sandbox").Respond(released("hello-answer").Data))

	measured := []string{"cpu_ms", "wall_ms", "memory_kib", "message", "mistake", "got", "printed"}
	send("t1", func(*nats.Msg) {})
	expectReleased(t, "progress-started", events)
	expectReleased(t, "progress-case", events, measured...)
	expectReleased(t, "reply", replies, measured...)
	send("t2", func(m *nats.Msg) { m.Data = []byte(`{"problem": "` + strings.Repeat("0", 64) + `"}`) })
	expectReleased(t, "reply-missing", replies, "error")
	send("t3", func(m *nats.Msg) { m.Header.Set("Gavel-Protocol", "0") })
	expectReleased(t, "reply-error", replies, "error")
}

func TestBoardUsesAReleasedWorker(t *testing.T) {
	f := newFixture(t, "")
	worker := connect(t, f.url)
	jobs := must(worker.conn.SubscribeSync("gavel.jobs.>"))
	greet := func(name string) queue.Worker {
		answer := must(worker.conn.RequestMsg(released(name), time.Minute))
		testenv.KeepsJSON(t, released("hello-answer").Data, answer.Data, "version")
		return f.Status().Workers[0]
	}
	if w := greet("hello-busy"); w.Host != "judge.example" || w.Slots != 2 || w.Busy != 1 || w.Incompatible {
		t.Errorf("the board lists %+v", w)
	}

	task := queue.Task{ID: "t1", NoCache: true, SamplesOnly: true, Job: judge.Job{
		Problem:    must(judge.Load(releaseDir + "/workspace/cases/halves")),
		Submission: queue.Program("ann", "python", "2", "print('twice', 3 * int(input()))\n"),
	}}
	events := make(chan judge.Event, 2)
	// exchange has the worker get the job and send the reply, and returns what the board made of it.
	exchange := func(reply *nats.Msg, meanwhile func()) []byte {
		greet("hello")
		outcome := make(chan []byte, 1)
		go func() {
			result, err := f.Judge(t.Context(), task, func(e judge.Event) { events <- e })
			outcome <- must(json.Marshal(map[string]any{"result": result, "error": fmt.Sprint(err)}))
		}()
		// The hash is that of today's Pack.
		expectReleased(t, "job", jobs, "problem")
		meanwhile()
		reply.Subject = "gavel.results.t1"
		must(worker.js.PublishMsg(t.Context(), reply))
		defer func() {
			for _, stream := range []string{"GAVEL_JOBS", "GAVEL_RESULTS"} {
				must(0, must(worker.js.Stream(t.Context(), stream)).Purge(t.Context()))
			}
		}()
		return <-outcome
	}

	testenv.KeepsJSON(t, released("reply").Data, exchange(released("reply"), func() {
		must(0, worker.conn.PublishMsg(released("progress-started")))
		must(0, worker.conn.PublishMsg(released("progress-case")))
		if started := <-events; started.Kind != judge.Started {
			t.Errorf("the first event is %+v", started)
		}
		testenv.KeepsJSON(t, released("progress-case").Data, must(json.Marshal(map[string]any{"case": (<-events).Case})))
	}))

	large := released("reply-in-object")
	body := large.Data
	must(must(worker.js.ObjectStore(t.Context(), "gavel")).PutBytes(t.Context(), large.Header.Get("Gavel-Object"), body))
	large.Data = nil
	testenv.KeepsJSON(t, body, exchange(large, func() {}))

	if got := exchange(released("reply-error"), func() {}); !bytes.Contains(got, []byte("worker 4GEOWVTN on judge.example")) {
		t.Errorf("a worker's error became %s", got)
	}
	if w := greet("hello-leaving"); !w.Leaving || w.Judged != 3 {
		t.Errorf("the board lists %+v", w)
	}
}
