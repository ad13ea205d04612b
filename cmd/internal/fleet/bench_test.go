package fleet

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/internal/natstest"
	"github.com/gavel/gavel/judge"
)

// BenchmarkResults finds how fast a real board and broker take results. It stores
// b.N submissions, and then starts workers that judge in no time: each sends the
// progress of 30 cases and a result.
func BenchmarkResults(b *testing.B) {
	const cases, workers, slots = 30, 4, 8
	server, dir := natstest.Start(b, ""), b.TempDir()
	binary := filepath.Join(dir, "gavel")
	must(exec.Command("go", "build", "-o", binary, "github.com/gavel/gavel/cmd/gavel").Output())
	os.MkdirAll(filepath.Join(dir, "cases/p"), 0o755)
	result := judge.Result{Problem: "p", Language: "c", Verdict: judge.AC, Score: new(100.0), MaxScore: 100}
	var toml string
	for i := range cases {
		toml += fmt.Sprintf("[[case]]\nname = 'case %d'\ninput = '%[1]d'\nexpect = 1\n", i)
		result.Cases = append(result.Cases, judge.CaseResult{Name: fmt.Sprint("case ", i), Verdict: judge.AC, CPUMillis: 1.25, WallMillis: 1.5, MemoryKiB: 900})
	}
	os.WriteFile(filepath.Join(dir, "cases/p/problem.toml"), []byte(toml), 0o644)
	var tokens []string
	for i := range 100 {
		tokens = append(tokens, strings.TrimSpace(string(must(exec.Command(binary, "-C", dir, "user", "add", fmt.Sprint("user", i)).Output()))))
	}
	board := exec.CommandContext(b.Context(), binary, "-C", dir, "serve", "--addr", "127.0.0.1:0", "--rate", "0", "--nats", server.URL)
	board.Env = append(os.Environ(), "GAVEL_CACHE="+b.TempDir())
	board.Cancel = func() error { return board.Process.Signal(os.Interrupt) }
	stdout := bufio.NewReader(must(board.StdoutPipe()))
	must(0, board.Start())
	b.Cleanup(func() { board.Wait() })
	url := strings.TrimSpace(must(stdout.ReadString('\n')))
	send := func(method, path, token, body string) string {
		request := must(http.NewRequest(method, url+path, strings.NewReader(body)))
		request.Header.Set("Authorization", "Bearer "+token)
		response := must(http.DefaultClient.Do(request))
		defer response.Body.Close()
		reply := string(must(io.ReadAll(response.Body)))
		if response.StatusCode >= 300 {
			b.Fatal(reply)
		}
		return reply
	}
	for i := range b.N {
		send("POST", "/api/v1/submissions", tokens[i%len(tokens)], fmt.Sprintf(`{"problem": "p", "language": "c", "source": "%1000d"}`, i))
	}

	b.ResetTimer()
	for range workers {
		work(b, server.URL, hello{Languages: []string{"c"}, Slots: slots}, func(_ context.Context, _ job, tell func(judge.Event)) (judge.Result, error) {
			tell(judge.Event{Kind: judge.Started})
			for i := range result.Cases {
				tell(judge.Event{Kind: judge.CaseJudged, Case: &result.Cases[i], CaseIndex: i})
			}
			return result, nil
		})
	}
	for !strings.Contains(send("GET", "/metrics", tokens[0], ""), fmt.Sprintf("gavel_results_total{verdict=\"AC\"} %d\n", b.N)) {
		time.Sleep(50 * time.Millisecond)
	}
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "results/s")
}
