package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
	"golang.org/x/sync/errgroup"
)

// The size of BenchmarkBoard.
const (
	benchUsers       = 100
	benchEach        = 10
	benchOldUsers    = 2000
	benchOldProblems = 25
)

// BenchmarkBoard measures the built binary over loopback, once on a new store and
// once on one that holds 100,000 submissions. Run it with -benchtime 1x.
func BenchmarkBoard(b *testing.B) {
	binary := buildGavel(b)
	for _, stored := range []int{0, 100_000} {
		b.Run(fmt.Sprint("stored=", stored), func(b *testing.B) {
			for b.Loop() {
				l := newBoardLoad(b, binary, stored)
				l.start()
				l.measureIdleVerdicts()
				l.measureFlood()
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func buildGavel(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "gavel")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return binary
}

type boardLoad struct {
	*boardProcess
	b      *testing.B
	tokens []string
	// session is an admin's, who can open every page. The admin is user0.
	session string
}

func newBoardLoad(b *testing.B, binary string, stored int) *boardLoad {
	l := &boardLoad{boardProcess: newBoardProcess(b, binary), b: b}
	l.cache = b.TempDir()
	for i := range benchOldProblems {
		l.addProblem(fmt.Sprint("old", i))
	}
	s, err := store.Open(filepath.Join(l.dir, ".gavel"))
	l.check(err)
	defer s.Close()
	for i := range 1 + benchUsers + benchOldUsers {
		token, err := s.AddUser(fmt.Sprint("user", i), i == 0)
		l.check(err)
		l.tokens = append(l.tokens, token)
	}
	l.session, err = s.NewSession(1)
	l.check(err)
	var writers errgroup.Group
	writers.SetLimit(256)
	for i := range stored {
		writers.Go(func() error { return storeOldSubmission(s, i) })
	}
	l.check(writers.Wait())
	return l
}

// storeOldSubmission gives every 20th to the admin and the rest to users who take no
// part in the flood. Half are accepted.
func storeOldSubmission(s *store.Store, i int) error {
	draft := store.Draft{
		User: int64(2 + benchUsers + i%benchOldUsers), Problem: fmt.Sprint("old", i/benchOldUsers%benchOldProblems),
		Language: "python", Source: fmt.Sprintf("%01000d", i),
	}
	if i%20 == 0 {
		draft.User = 1
	}
	result := judge.Result{Verdict: judge.WA, Cases: make([]judge.CaseResult, 10)}
	if i/benchOldUsers/benchOldProblems%2 == 1 {
		result.Verdict = judge.AC
	}
	work, err := s.Submit(draft)
	if err == nil {
		_, err = s.Record(work, result)
	}
	return err
}

func (l *boardLoad) report(times []time.Duration, percent int, unit string) {
	slices.Sort(times)
	l.b.ReportMetric(times[(len(times)-1)*percent/100].Seconds()*1000, unit)
}

// measureIdleVerdicts times submissions from the request to the verdict, one at a time.
func (l *boardLoad) measureIdleVerdicts() {
	var times []time.Duration
	for i := range 41 {
		start := time.Now()
		if verdict := l.verdict(l.tokens[0], l.submit(l.tokens[0], fmt.Sprint("idle", i), 0)); verdict != "AC" {
			l.b.Fatalf("the verdict is %q", verdict)
		}
		times = append(times, time.Since(start))
		time.Sleep(50 * time.Millisecond)
	}
	l.report(times[:1], 100, "first-verdict-ms")
	l.report(times[1:], 50, "verdict-p50-ms")
	l.report(times[1:], 95, "verdict-p95-ms")
}

// measureFlood has every user send their submissions at once, kills the board twice
// while it is judging them, and times pages meanwhile.
func (l *boardLoad) measureFlood() {
	start := time.Now()
	ids := make([][]int64, benchUsers+1)
	var sent atomic.Int64
	var users sync.WaitGroup
	for user := 1; user <= benchUsers; user++ {
		users.Go(func() {
			for i := range benchEach {
				ids[user] = append(ids[user], l.submit(l.tokens[user], fmt.Sprint(user, "-", i), 0))
				sent.Add(1)
			}
		})
	}
	restart := func() {
		l.stop(syscall.SIGKILL)
		l.start()
	}
	// The first kill comes among the requests, and the second among the results.
	for sent.Load() < benchUsers*benchEach/2 && !l.b.Failed() {
		time.Sleep(time.Millisecond)
	}
	restart()
	users.Wait()
	times := l.browseUntil(benchUsers * benchEach / 2)
	restart()
	times = append(times, l.browseUntil(0)...)
	l.b.ReportMetric(benchUsers*benchEach/time.Since(start).Seconds(), "submissions/s")
	l.b.ReportMetric(float64(len(times)), "pages")
	l.report(times, 50, "page-p50-ms")
	l.report(times, 95, "page-p95-ms")

	for user := 1; user <= benchUsers; user++ {
		l.expectAccepted(fmt.Sprint("user", user), l.tokens[user], ids[user])
	}
}

// browseUntil times one page after another until so few submissions are left waiting.
func (l *boardLoad) browseUntil(left int) (times []time.Duration) {
	pages := []string{"/", "/problems/double", "/leaderboard", "/progress", "/problems/old1/ranks", "/submissions/1", "/admin"}
	for first := true; first || l.waiting() > left; first = false {
		for _, page := range pages {
			start := time.Now()
			if _, status, err := l.send("GET", page, "", "Cookie", "gavel="+l.session); err != nil || status != 200 {
				l.b.Fatalf("%s: %d %v", page, status, err)
			}
			times = append(times, time.Since(start))
			time.Sleep(10 * time.Millisecond)
		}
	}
	return times
}

func (l *boardLoad) waiting() int {
	metrics, _, err := l.send("GET", "/metrics", "")
	l.check(err)
	_, value, _ := strings.Cut(string(metrics), "\ngavel_queue_waiting ")
	var n int
	_, err = fmt.Sscan(value, &n)
	l.check(err)
	return n
}
