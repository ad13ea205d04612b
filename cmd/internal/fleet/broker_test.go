package fleet

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/internal/natstest"
	"github.com/gavel/gavel/judge"
)

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// sized returns a task on a new problem that has a case of each size, in KiB.
func (f *fixture) sized(slug string, sizes ...int) queue.Task {
	dir := filepath.Join(f.TempDir(), slug)
	must(0, os.Mkdir(dir, 0o755))
	var toml string
	for i, kib := range sizes {
		toml += fmt.Sprintf("[[case]]\ninput_file = '%d.in'\nexpect = 1\n", i)
		must(0, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".in")), []byte(rand.Text()+strings.Repeat("x", kib<<10)), 0o644))
	}
	must(0, os.WriteFile(filepath.Join(dir, "problem.toml"), []byte(toml), 0o644))
	task := f.task("c", "")
	task.Problem = must(judge.Load(dir))
	return task
}

// again is another submission to the task's problem.
func (f *fixture) again(task queue.Task) queue.Task {
	task.ID = f.task("c", "").ID
	return task
}

// fetchingWorker unpacks each problem into a cache of its own, and answers with its slug.
func (f *fixture) fetchingWorker() (stop func()) {
	engine := must(judge.Open(judge.Options{CacheDir: f.TempDir()}))
	f.Cleanup(func() { engine.Close() })
	objects := connect(f, f.url)
	return f.worker(func(ctx context.Context, j job, _ func(judge.Event)) (result judge.Result, err error) {
		err = engine.Unpack(ctx, j.Problem, objects, func(p *judge.Problem) error {
			result.Message = p.Slug + string(j.Submission.Files[0].Data)
			return nil
		})
		return result, err
	}, "c")
}

func (f *fixture) expect(task queue.Task, want string) {
	f.Helper()
	if got := f.outcome(task); !strings.Contains(got, want) || strings.HasPrefix(got, "error: ") != strings.HasPrefix(want, "error: ") {
		f.Errorf("%s got %.300q, want %.100q", task.Problem.Slug, got, want)
	}
}

func TestSmallMaxPayload(t *testing.T) {
	for _, size := range []int{65536, 2048} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			f := newFixtureOn(t, natstest.Start(t, fmt.Sprint("max_payload: ", size)), "")
			f.fetchingWorker()
			task := f.sized("large", 300)
			task.Submission.Files[0].Data = bytes.Repeat([]byte("source "), 20_000)
			f.expect(task, "large"+string(task.Submission.Files[0].Data))
		})
	}
}

func TestSmallFileStore(t *testing.T) {
	for name, config := range map[string]string{
		"server":  "jetstream { max_file_store: 1MB }",
		"account": "accounts { a { jetstream { max_file: 1MB }, users: [{user: u, password: p}] } }\nno_auth_user: u",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixtureOn(t, natstest.Start(t, config), "")
			f.fetchingWorker()
			oneCase, manyCases, small := f.sized("one", 3000), f.sized("many", 400, 400, 400, 400), f.sized("small", 100)
			var all sync.WaitGroup
			for range 3 {
				all.Go(func() { f.expect(f.again(oneCase), "error: the broker has no room for the cases of one") })
				all.Go(func() { f.expect(f.again(manyCases), "error: the broker has no room for the cases of many") })
				all.Go(func() { f.expect(f.again(small), "small") })
			}
			all.Wait()
			// Each of these fits once the earlier ones have made way.
			for _, slug := range []string{"first", "second", "third"} {
				f.expect(f.sized(slug, 700), slug)
			}
			eventually(t, "the board is healthy", func() bool { return f.Status().Trouble == "" })
		})
	}
}

func TestResultTooLargeForTheBroker(t *testing.T) {
	f := newFixtureOn(t, natstest.Start(t, "max_payload: 65536\njetstream { max_file_store: 1MB }"), "")
	f.worker(named(strings.Repeat("x", 3<<20)), "c")
	f.expect(f.task("c", ""), "error: the broker has no room for the result")
}

func TestBrokerThatOthersFillIsReported(t *testing.T) {
	f := newFixtureOn(t, natstest.Start(t, "jetstream { max_file_store: 100KB }"), "")
	f.worker(named("judged"), "c")
	f.expect(f.task("c", ""), "judged")
	must(f.broker.js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "other"}))
	must(f.broker.js.Publish(t.Context(), "other", make([]byte, 200<<10)))
	eventually(t, "the board knows", func() bool { return strings.Contains(f.Status().Trouble, "max_file_store") })
	f.expect(f.task("c", ""), "error: the broker has no room for this job")
	must(0, f.broker.js.DeleteStream(t.Context(), "other"))
	eventually(t, "the board is healthy", func() bool { return f.Status().Trouble == "" })
	f.expect(f.task("c", ""), "judged")
}

func TestDamagedObjectIsSentAgain(t *testing.T) {
	f := newFixture(t, "")
	task := f.sized("damaged", 1200)
	must(f.pack(t.Context(), task, false))
	must(0, must(f.broker.js.Stream(t.Context(), objectStream)).DeleteMsg(t.Context(), 2))
	f.fetchingWorker()
	f.expect(task, "damaged")
}

// The first release writes and reads objects through the client.
func TestObjectsAreInTheClientsFormat(t *testing.T) {
	f := newFixture(t, "")
	client := must(f.broker.js.ObjectStore(t.Context(), bucket))
	for _, size := range []int{0, maxChunkSize, 3*maxChunkSize + 1} {
		name, content := fmt.Sprint(size), make([]byte, size)
		rand.Read(content)
		must(0, f.broker.Put(t.Context(), "ours"+name, bytes.NewReader(content)))
		must(client.PutBytes(t.Context(), "theirs"+name, content))
		var theirs bytes.Buffer
		must(0, f.broker.Get(t.Context(), "theirs"+name, &theirs))
		if ours := must(client.GetBytes(t.Context(), "ours"+name)); !bytes.Equal(ours, content) || !bytes.Equal(theirs.Bytes(), content) {
			t.Errorf("of %d bytes, the client read %d and we read %d", size, len(ours), theirs.Len())
		}
	}
}

func TestCancelledRunLeavesTheQueue(t *testing.T) {
	f := newFixture(t, "")
	f.registry.update(hello{Protocol: protocol, Languages: []string{"c"}, Slots: 1})
	queued := func() uint64 {
		return must(must(f.broker.js.Stream(t.Context(), jobStream)).Info(t.Context())).State.Msgs
	}
	ctx, cancel := context.WithCancel(t.Context())
	run := f.task("c", "")
	run.SamplesOnly = true
	var both sync.WaitGroup
	for _, task := range []queue.Task{run, f.task("c", "")} {
		both.Go(func() { f.Judge(ctx, task, func(judge.Event) {}) })
	}
	eventually(t, "both jobs are queued", func() bool { return queued() == 2 })
	cancel()
	if both.Wait(); queued() != 1 {
		t.Errorf("%d jobs are queued, want the submission's alone", queued())
	}
}

func TestClusterOutlivesOneBroker(t *testing.T) {
	t.Parallel()
	servers := natstest.StartCluster(t)
	url := servers[0].URL + "," + servers[1].URL + "," + servers[2].URL
	// The first release made streams of one replica.
	conn := must(nats.Connect(url))
	eventually(t, "all three brokers have joined", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := must(jetstream.New(conn)).CreateStream(ctx, jetstream.StreamConfig{Name: "other", Replicas: 3})
		return err == nil
	})
	must(must(jetstream.New(conn)).CreateStream(t.Context(), jetstream.StreamConfig{
		Name: jobStream, Subjects: []string{jobSubject + ">"}, Retention: jetstream.WorkQueuePolicy,
	}))
	conn.Close()
	f := openFixture(t, url, "")
	stopWorker := f.fetchingWorker()
	f.expect(f.sized("before", 300), "before")
	eventually(t, "the streams have replicas", func() bool { return f.Status().Trouble == "" && !f.Status().AtRisk })

	leader := must(f.broker.js.Stream(t.Context(), jobStream)).CachedInfo().Cluster.Leader
	lost := slices.IndexFunc(servers, func(s *natstest.Server) bool { return s.Name == leader })
	servers[lost].Kill()
	f.expect(f.sized("after", slices.Repeat([]int{20}, 20)...), "after")
	eventually(t, "the board sees the loss", func() bool { return f.Status().Trouble == "" && f.Status().AtRisk })

	stopWorker()
	servers[(lost+1)%3].Kill()
	eventually(t, "the board is connected, and sees that this is no use", func() bool {
		trouble := f.Status().Trouble
		return trouble != "" && !strings.Contains(trouble, "reached")
	})
}
