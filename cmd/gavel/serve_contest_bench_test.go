package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// The size of BenchmarkContest. Each probe is a team that solves its first problem while it is timed.
const (
	contestTeams       = 500
	contestProbes      = 20
	contestProblems    = 13
	contestSubmissions = 20_000
	contestWatchers    = 1000
	contestSenders     = 4
)

// BenchmarkContest measures the built binary during a large contest, while both slots judge
// and scoreboards are open. Run it with -benchtime 1x.
func BenchmarkContest(b *testing.B) {
	binary := buildGavel(b)
	for b.Loop() {
		l := newContestLoad(b, binary)
		l.start()
		l.measure()
	}
	b.ReportMetric(0, "ns/op")
}

type contestLoad struct {
	boardLoad
	// awaited is the solve that open scoreboards are looking for.
	awaited atomic.Pointer[probe]
}

type probe struct {
	row  []byte
	seen chan time.Time
}

func contestSlug(i int) string { return fmt.Sprint("p", i%contestProblems) }

func newContestLoad(b *testing.B, binary string) *contestLoad {
	l := &contestLoad{boardLoad: boardLoad{boardProcess: newBoardProcess(b, binary), b: b}}
	s, err := store.Open(filepath.Join(l.dir, ".gavel"))
	l.check(err)
	defer s.Close()
	var slugs, teams []string
	for i := range contestProblems {
		l.addProblem(contestSlug(i))
		slugs = append(slugs, fmt.Sprintf("%q", contestSlug(i)))
	}
	for i := range contestTeams {
		token, err := s.AddUser(fmt.Sprint("user", i), false)
		l.check(err)
		l.tokens, teams = append(l.tokens, token), append(teams, fmt.Sprintf("Crew %d,user%d", i, i))
	}
	start := time.Now().Add(-3 * time.Hour)
	l.writeContest("teams.csv", "%s", strings.Join(teams, "\n"))
	l.writeContest("cup.toml", "start = %s\nduration = '5h'\nfreeze = '1h'\nteams = 'teams.csv'\nproblems = [%s]",
		start.Format(time.RFC3339), strings.Join(slugs, ","))

	var writers errgroup.Group
	writers.SetLimit(256)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range contestSubmissions {
		draft := store.Draft{
			User: 1 + contestProbes + random.Int64N(contestTeams-contestProbes), Problem: contestSlug(random.Int()),
			Language: "python", Source: fmt.Sprintf("%01000d", i), Received: start.Add(3 * time.Hour / contestSubmissions * time.Duration(i)),
		}
		result := judge.Result{Verdict: judge.WA, Cases: make([]judge.CaseResult, 10)}
		if random.IntN(6) == 0 {
			result.Verdict = judge.AC
		}
		writers.Go(func() error {
			work, err := s.Submit(draft)
			if err == nil {
				_, err = s.Record(work, result)
			}
			return err
		})
	}
	l.check(writers.Wait())
	return l
}

func (l *contestLoad) measure() {
	// The first page waits until the board has found its toolchains.
	l.get("/problems/p0")
	ctx, stop := context.WithCancel(l.b.Context())
	var busy sync.WaitGroup
	defer busy.Wait()
	defer stop()
	for range contestWatchers {
		l.watch(ctx, &busy)
	}
	start := time.Now()
	var judged atomic.Int64
	for range contestSenders {
		busy.Go(func() {
			for ctx.Err() == nil {
				l.solve(contestProbes+rand.IntN(contestTeams-contestProbes), contestSlug(rand.Int()), rand.IntN(6) == 0)
				judged.Add(1)
			}
		})
	}
	var pages, answers, shown []time.Duration
	busy.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			pages, answers = append(pages, l.get("/contests/cup/scoreboard")), append(answers, l.get("/api/v1/contests/cup/scoreboard"))
		}
	})
	for team := range contestProbes {
		shown = append(shown, l.timeSolve(team)...)
	}
	l.b.ReportMetric(float64(judged.Load())/time.Since(start).Seconds(), "submissions/s")
	stop()
	busy.Wait()
	l.report(pages, 95, "page-p95-ms")
	l.report(answers, 95, "api-p95-ms")
	l.report(shown, 50, "shown-p50-ms")
	l.report(shown, 100, "shown-max-ms")
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", l.cmd.Process.Pid))
	l.check(err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	_, err = fmt.Sscan(peak, &kib)
	l.check(err)
	l.b.ReportMetric(kib/1024, "peak-MiB")
}

// get returns how long it took to load an address whole.
func (l *contestLoad) get(path string) time.Duration {
	start := time.Now()
	if _, status, err := l.send("GET", path, ""); err != nil || status != 200 {
		l.b.Errorf("%s: %d %v", path, status, err)
	}
	return time.Since(start)
}

// watch opens the stream of a scoreboard's page, and returns when it has the whole scoreboard.
func (l *contestLoad) watch(ctx context.Context, busy *sync.WaitGroup) {
	request, err := http.NewRequestWithContext(ctx, "GET", l.url.Load().(string)+"/contests/cup/events?since", nil)
	l.check(err)
	response, err := l.client.Do(request)
	l.check(err)
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 4<<20)
	for lines.Scan() && !bytes.Contains(lines.Bytes(), []byte(`"rows"`)) {
	}
	l.check(lines.Err())
	busy.Go(func() {
		defer response.Body.Close()
		var last *probe
		for lines.Scan() {
			if p := l.awaited.Load(); p != last && bytes.Contains(lines.Bytes(), p.row) {
				last = p
				p.seen <- time.Now()
			}
		}
	})
}

// solve submits a program that keeps a core busy for a moment, and waits for its verdict.
func (l *contestLoad) solve(team int, problem string, right bool) {
	factor := map[bool]int{true: 2, false: 3}[right]
	source := fmt.Sprintf("sum(range(10**6))  # %d\nprint(%d * int(input()))", rand.Int(), factor)
	body, _ := json.Marshal(map[string]string{"problem": problem, "language": "python", "source": source})
	var accepted struct{ ID int64 }
	l.api(l.tokens[team], "POST", "submissions", string(body), &accepted)
	l.api(l.tokens[team], "GET", fmt.Sprintf("submissions/%d/events", accepted.ID), "", nil)
}

// timeSolve returns, for each open scoreboard, the time from a team's verdict until it shows.
func (l *contestLoad) timeSolve(team int) (times []time.Duration) {
	p := &probe{fmt.Appendf(nil, `<bdi>Crew %d</bdi></th><td class=\"total\">1<`, team), make(chan time.Time, contestWatchers)}
	l.awaited.Store(p)
	l.solve(team, "p0", true)
	verdict, deadline := time.Now(), time.After(time.Minute)
	for range contestWatchers {
		select {
		case seen := <-p.seen:
			times = append(times, max(seen.Sub(verdict), 0))
		case <-deadline:
			l.b.Fatalf("the solve of team %d showed on only %d scoreboards", team, len(times))
		}
	}
	return times
}
