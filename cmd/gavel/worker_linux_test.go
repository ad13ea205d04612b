package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/internal/natstest"
	"github.com/gavel/gavel/judge"
)

// fleetProcesses is a broker, a board and workers, each in a process of its own.
type fleetProcesses struct {
	*boardProcess
	broker *natstest.Server
	token  string
}

func newFleet(t *testing.T) *fleetProcesses {
	t.Parallel()
	r := &fleetProcesses{boardProcess: newBoardProcess(t, "gavel")}
	r.useBroker()
	return r
}

func (r *fleetProcesses) useBroker() {
	r.broker = natstest.Start(r.tb, "")
	r.args = []string{"--nats", r.broker.URL}
}

type workerProcess struct {
	*exec.Cmd
	logFile string
}

// worker starts one in an empty folder.
func (r *fleetProcesses) worker(args ...string) *workerProcess {
	w := &workerProcess{Cmd: r.command(slices.Concat([]string{"worker", "-v"}, r.args, args)...)}
	w.Dir = r.tb.TempDir()
	w.logFile = filepath.Join(w.Dir, "log")
	log, err := os.Create(w.logFile)
	r.check(err)
	defer log.Close()
	w.Stderr = log
	r.check(w.Start())
	r.tb.Cleanup(func() {
		w.Process.Signal(syscall.SIGTERM)
		w.Process.Signal(syscall.SIGCONT)
		if w.Wait(); r.tb.Failed() {
			r.tb.Logf("a worker's log ends:\n%s", w.log()[max(0, len(w.log())-2000):])
		}
	})
	return w
}

// freeze stops a worker as if its machine hung. Here all share one cache, so it must not
// stop while it has the cache's lock.
func (r *fleetProcesses) freeze(w *workerProcess) {
	lock := flock.New(filepath.Join(r.cache, "v1/lock"), flock.SetFlag(os.O_RDONLY))
	r.check(lock.Lock())
	defer lock.Close()
	r.check(w.Process.Signal(syscall.SIGSTOP))
	r.check(unix.Waitid(unix.P_PID, w.Process.Pid, nil, unix.WSTOPPED|unix.WNOWAIT, nil))
}

func (w *workerProcess) log() string {
	data, _ := os.ReadFile(w.logFile)
	return string(data)
}

func (w *workerProcess) count(message string) int { return strings.Count(w.log(), "msg="+message) }

func (r *fleetProcesses) metric(name string) (sum int) {
	page, _, _ := r.send("GET", "/metrics", "")
	for _, match := range regexp.MustCompile(`(?m)^`+name+`(?:\{.*\})? (\d+)$`).FindAllSubmatch(page, -1) {
		var n int
		fmt.Sscan(string(match[1]), &n)
		sum += n
	}
	return sum
}

func (r *fleetProcesses) post(problem, source string) int64 {
	body, _ := json.Marshal(map[string]string{"problem": problem, "language": "python", "source": source})
	var accepted struct{ ID int64 }
	r.api(r.token, "POST", "submissions", string(body), &accepted)
	return accepted.ID
}

func (r *fleetProcesses) result(id int64) judge.Result {
	var sub struct{ Result judge.Result }
	r.verdict(r.token, id)
	r.api(r.token, "GET", fmt.Sprint("submissions/", id), "", &sub)
	return sub.Result
}

func (r *fleetProcesses) open() {
	out, err := r.command("user", "add", "admin", "--admin").Output()
	r.check(err)
	r.token = strings.TrimSpace(string(out))
	r.start()
}

func verdicts(result judge.Result) string {
	line := fmt.Sprint(result.Verdict, " ", *cmp.Or(result.Score, new(-1.0)), ":")
	for _, c := range result.Cases {
		line += " " + string(c.Verdict)
	}
	return line
}

func TestFleetSurvivesEveryFailure(t *testing.T) {
	const submissions = 500
	r := newFleet(t)
	r.open()
	programs := []string{"print(2 * int(input()))", "print(abs(2 * int(input())))", "print(8 // (int(input()) - 2))", "print("}
	ids := make([]int64, submissions)
	for i := range ids {
		ids[i] = r.post("double", fmt.Sprintf("# %d %s\n%s\n", i, r.dir, programs[i%len(programs)]))
	}
	killed, frozen, steady := r.worker("-j2"), r.worker("-j2"), r.worker("-j2")
	recorded := func(n int) {
		eventually(t, fmt.Sprint(n, " results are in"), func() bool { return r.metric("gavel_results_total") >= n })
	}
	busy := func(w *workerProcess) *workerProcess {
		eventually(t, "the worker holds a job", func() bool { return w.count("started") > w.count("judged") })
		return w
	}
	recorded(40)
	r.check(busy(killed).Process.Kill())
	r.freeze(busy(frozen))
	r.worker("-j2")
	recorded(120)
	r.broker.Restart()
	recorded(200)
	r.broker.Wipe()
	recorded(280)
	r.stop(syscall.SIGKILL)
	before, _ := os.ReadFile(filepath.Join(r.dir, "log"))
	r.start()
	recorded(60)
	r.check(frozen.Process.Signal(syscall.SIGCONT))

	var alone struct{ Results []judge.Result }
	for i, program := range programs {
		saveFile(t, filepath.Join(r.dir, "submissions/double", fmt.Sprint(i, ".py")), program)
	}
	report, _ := r.command("grade", "--format", "json").Output()
	r.check(json.Unmarshal(report, &alone))
	for i, id := range ids {
		if got, want := verdicts(r.result(id)), verdicts(alone.Results[i%len(programs)]); got != want {
			t.Errorf("submission %d got %s, and on one machine %s", id, got, want)
		}
	}
	after, _ := os.ReadFile(filepath.Join(r.dir, "log"))
	logged := regexp.MustCompile(`msg=judged submission=\d+`).FindAllString(string(before)+string(after), -1)
	// The kill may fall between a result's record and its line in the log.
	if distinct := slices.Compact(slices.Sorted(slices.Values(logged))); len(distinct) != len(logged) || len(logged) < submissions-20 {
		t.Errorf("%d results were recorded for %d submissions", len(logged), len(distinct))
	}
	if steady.count("judged") == 0 {
		t.Error("a worker judged nothing")
	}
}

func TestJobThatKillsWorkersBecomesJE(t *testing.T) {
	r := newFleet(t)
	r.open()
	id := r.submit(r.token, "poison", 4)
	for range 4 {
		w := r.worker()
		eventually(t, "the worker takes the job", func() bool { return w.count("started") > 0 })
		r.check(w.Process.Kill())
	}
	r.worker()
	if result := r.result(id); result.Verdict != judge.JE || !strings.Contains(result.Message, "4 workers") {
		t.Errorf("%+v", result)
	}
	if verdict := r.verdict(r.token, r.submit(r.token, "harmless", 0)); verdict != "AC" {
		t.Errorf("the next submission got %s", verdict)
	}
}

func TestWorkerFinishesWhatItHolds(t *testing.T) {
	r := newFleet(t)
	r.open()
	w := r.worker("-j1")
	id := r.submit(r.token, "slow", 1)
	eventually(t, "the worker takes the job", func() bool { return w.count("started") > 0 })
	if workers, slots := r.metric("gavel_fleet_workers"), r.metric("gavel_fleet_seats"); workers != 1 || slots != 1 {
		t.Errorf("the metrics show %d workers with %d slots", workers, slots)
	}
	r.check(w.Process.Signal(syscall.SIGTERM))
	r.check(w.Wait())
	if verdict := r.verdict(r.token, id); verdict != "AC" || r.metric("gavel_fleet_workers") != 0 || r.metric("gavel_fleet_wait_seconds_count") != 1 {
		t.Errorf("verdict %s, with %d workers left", verdict, r.metric("gavel_fleet_workers"))
	}
}

func TestLateResultLosesToARejudge(t *testing.T) {
	r := newFleet(t)
	r.open()
	late := r.worker("-j1")
	id := r.submit(r.token, "slow", 1)
	eventually(t, "the worker takes the job", func() bool { return late.count("started") > 0 })
	r.freeze(late)

	saveFile(t, filepath.Join(r.dir, "cases/double/problem.toml"), "title = 'Edited'\n[[case]]\nname = 'a'\ninput = '1'\nexpect = 3")
	eventually(t, "the board has the edit", func() bool {
		page, _, _ := r.send("GET", "/api/v1/problems/double", "")
		return strings.Contains(string(page), "Edited")
	})
	r.api(r.token, "POST", "rejudge", `{"problem": "double"}`, nil)
	r.worker()
	first := r.verdict(r.token, id)
	r.check(late.Process.Signal(syscall.SIGCONT))
	eventually(t, "the late result is sent", func() bool {
		return late.count("judged") > 0 && r.metric("gavel_queue_in_flight") == 0
	})
	if last := r.verdict(r.token, id); first != "WA" || last != "WA" || r.metric("gavel_results_total") != 1 {
		t.Errorf("the verdict was %s and then %s", first, last)
	}
}

func TestWorkerGetsWhatAProblemNeeds(t *testing.T) {
	r := newFleet(t)
	for name, content := range map[string]string{
		"problem.toml": "reference = 'sum.py'\ncheck.program = 'check.py'\n[[case]]\nname = 'sample'\ninput = '1 2'\nsample = true\n[[case]]\nname = 'large'\ngenerate = 'gen.py'",
		"sum.py":       "print(sum(map(int, input().split())))",
		"gen.py":       fmt.Sprintf("print(*range(400000), %d)", time.Now().UnixNano()),
		"check.py":     "import sys, near\nsys.exit(not near.near(*(int(open(f).read()) for f in sys.argv[2:])))",
		"near.py":      "def near(a, b): return abs(a - b) <= 1",
	} {
		saveFile(t, filepath.Join(r.dir, "cases/near", name), content)
	}
	r.check(r.command("regen").Run())
	r.open()
	r.cache = t.TempDir()
	r.worker()
	const nearly = "print(sum(map(int, input().split())) + 1)"
	if got := verdicts(r.result(r.post("near", nearly))); got != "AC 100: AC AC" {
		t.Errorf("got %s", got)
	}
	r.broker.Wipe()
	if got := verdicts(r.result(r.post("near", nearly+" or exit(1)"))); got != "RE 0: RE RE" {
		t.Errorf("with the problem in the worker's cache alone: %s", got)
	}
	for input, want := range map[string]string{"": "4", "40 2": "43"} {
		request := map[string]any{"problem": "near", "language": "python", "source": nearly}
		if input != "" {
			request["input"] = input
		}
		body, _ := json.Marshal(request)
		var run struct{ Result judge.Result }
		r.api(r.token, "POST", "runs", string(body), &run)
		if c := run.Result.Cases; len(c) != 1 || c[0].Verdict != judge.AC || c[0].Detail.Got != want {
			t.Errorf("a run on %q: %+v", input, run)
		}
	}
}

func TestWorkerHidesItsCredentials(t *testing.T) {
	t.Parallel()
	secure := natstest.StartSecure(t)
	r := &fleetProcesses{broker: secure.Server, boardProcess: newBoardProcess(t, "gavel")}
	r.args = []string{"--nats", secure.URL, "--nats-creds", secure.Credentials, "--nats-ca", secure.Cert, "--nats-cert", secure.Cert, "--nats-key", secure.Key}
	r.open()
	r.worker()
	spy := fmt.Sprintf(`import glob
for path in [%q, %q] + glob.glob("/proc/*/cmdline") + glob.glob("/proc/*/environ"):
    try:
        assert b"nats" not in open(path, "rb").read().lower() and path.startswith("/proc")
    except OSError:
        pass
print(2 * int(input()))`, secure.Credentials, secure.Key)
	if got := verdicts(r.result(r.post("double", spy))); got != "AC 100: AC AC AC" {
		t.Errorf("got %s", got)
	}
	for omitted := 2; omitted <= 6; omitted += 2 {
		args := slices.Delete(slices.Clone(r.args), omitted, omitted+2+omitted/6*2)
		out, err := r.command(append([]string{"worker"}, args...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), "connect to the broker") {
			t.Errorf("without %s: %v: %s", r.args[omitted], err, out)
		}
	}
}

func TestWorkerSaysThatNoBoardIsThere(t *testing.T) {
	r := newFleet(t)
	r.open()
	// Which URL a worker picks is chance, so neither is the board's.
	lost := r.worker("--nats", natstest.Start(t, "").URL+","+natstest.Start(t, "").URL)
	eventually(t, "the worker complains", func() bool { return strings.Contains(lost.log(), "no board is at this broker") })
	if n := r.metric("gavel_fleet_workers"); n != 0 {
		t.Errorf("the board counts %d workers", n)
	}
	right := r.worker()
	if verdict := r.verdict(r.token, r.submit(r.token, "one", 0)); verdict != "AC" || strings.Contains(right.log(), "no board") {
		t.Errorf("verdict %s from a worker that logged:\n%s", verdict, right.log())
	}
}

func TestHealthFollowsTheBroker(t *testing.T) {
	r := newFleet(t)
	r.open()
	expect := func(status, connected int) {
		eventually(t, fmt.Sprint("/healthz answers ", status), func() bool {
			_, got, _ := r.send("GET", "/healthz", "")
			return got == status && r.metric("gavel_fleet_connected") == connected
		})
	}
	expect(200, 1)
	r.broker.Kill()
	expect(503, 0)
	r.broker.Wipe()
	expect(200, 1)
}
