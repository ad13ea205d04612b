package sandbox

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

const (
	// probeVariable names a probe that is built already, for where there is no Go.
	probeVariable = "GAVEL_TEST_PROBE"
	// levelVariable names the level that Open must pick.
	levelVariable = "GAVEL_TEST_LEVEL"
	// slowVariable is set under emulation, where a probe takes long to start.
	slowVariable = "GAVEL_TEST_SLOW"
	// roleVariable says why the test binary has been started again.
	roleVariable = "GAVEL_TEST_ROLE"

	mebibyte = 1 << 20
	// refused is the probe's exit code when it could not do what it tried.
	refused = 3
)

var (
	probe  string
	survey []Availability
)

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "victim":
		playVictim()
	case "user":
		io.Copy(io.Discard, os.Stdin) // Until it has been put in its cgroup.
	}
	os.Exit(runTests(m))
}

func runTests(m *testing.M) int {
	// On cgroup v2 this must come before the tests start other processes.
	if _, err := ownCgroup.acquire(); err == nil {
		defer ownCgroup.release()
	}
	survey = Survey()
	if probe = os.Getenv(probeVariable); probe != "" {
		return m.Run()
	}
	dir, err := os.MkdirTemp("", "gavel-probe-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	probe = dir + "/probe"
	build := exec.Command("go", "build", "-buildvcs=false", "-race=false", "-o", probe, "./testdata/probe")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil || os.Chmod(dir, 0o755) != nil || os.Chmod(probe, 0o755) != nil {
		fmt.Printf("build the probe: %v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// variant is one way to run a command.
type variant struct {
	name  string
	level Level
	// forked runs the probe from a child of the Python fork server.
	forked bool
	// oldKernel has Landlock confine neither signals nor truncation, and leaves
	// the filter without a listener.
	oldKernel bool
}

var (
	coldVariants = []variant{
		{name: "cgroup", level: NamespacesCgroup},
		{name: "namespaces", level: Namespaces},
		{name: "landlock", level: Landlock},
		{name: "old-landlock", level: Landlock, oldKernel: true},
		{name: "off", level: Off},
	}
	forkedVariants = []variant{
		{name: "forked-cgroup", level: NamespacesCgroup, forked: true},
		{name: "forked-namespaces", level: Namespaces, forked: true},
		{name: "forked-landlock", level: Landlock, forked: true},
	}
	allVariants = slices.Concat(coldVariants, forkedVariants)
)

// rig is a slot under test.
type rig struct {
	*testing.T
	variant
	*Slot
}

func each(t *testing.T, variants []variant, test func(*rig), hidden ...string) {
	for _, v := range variants {
		t.Run(v.name, func(t *testing.T) { test(newRig(t, v, hidden...)) })
	}
}

func needLevel(t testing.TB, level Level) {
	if a := survey[slices.Index(levels, level)]; !a.Available {
		testenv.Missing(t, fmt.Sprintf("%s: %s", level, a.Reason))
	}
}

func newRig(t *testing.T, v variant, hidden ...string) *rig {
	needLevel(t, v.level)
	s, err := newSandbox(v.level, Config{TempDir: t.TempDir(), Hidden: hidden})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	if v.oldKernel {
		s.setup.LandlockABI = min(s.setup.LandlockABI, 2)
		s.setup.Filters, err = buildFilters(&s.setup)
		must(t, err)
		s.setup.Filters.Notifying = strings.Repeat("\xff", 8)
	}
	if v.forked && v.level == Landlock && s.setup.LandlockABI < slot.ScopedLandlock {
		t.Skip("this kernel's Landlock cannot shield a fork server, so there is none")
	}
	r := &rig{t, v, s.NewSlot()}
	if v.forked {
		r.warm(r.command())
	}
	return r
}

// sub is the same slot in a subtest.
func (r *rig) sub(name string, test func(*rig)) {
	r.T.Run(name, func(t *testing.T) { test(&rig{t, r.variant, r.Slot}) })
}

// warm runs a command until it comes from the fork server.
func (r *rig) warm(c Command) {
	r.Helper()
	for range 4 {
		o, err := r.Slot.Run(r.Context(), c)
		if must(r, err); o.Forked {
			return
		}
	}
	r.Fatal("the fork server does not start")
}

var usualLimits = Limits{CPU: 20 * time.Second, Wall: 40 * time.Second, Memory: 64 * mebibyte, Output: mebibyte, Scratch: 2 * mebibyte, Processes: 256}

// command runs the probe with these arguments.
func (r *rig) command(args ...any) Command {
	c := Command{Args: []string{probe}, Readable: []string{probe}, Env: []string{"GOMAXPROCS=4"}, Limits: usualLimits}
	for _, arg := range args {
		c.Args = append(c.Args, fmt.Sprint(arg))
	}
	if r.forked {
		// The script removes itself, to leave the probe the same folder as a cold start.
		python := pythonCommand(r, "import os, sys\nos.remove('main.py')\nos.execv(sys.argv[1], sys.argv[1:])")
		c.Args, c.Files, c.PythonScript = append([]string{python.Args[0], "-S", "main.py"}, c.Args...), python.Files, 2
		c.Readable = append(c.Readable, python.Readable...)
	}
	return c
}

// ran is an outcome with the run's output.
type ran struct {
	Outcome
	stdout, stderr string
}

func (o ran) String() string {
	return fmt.Sprintf("%+v, stdout %.300q, stderr %.300q", o.Outcome, o.stdout, o.stderr)
}

func (r *rig) run(c Command) ran {
	r.Helper()
	var stdout, stderr bytes.Buffer
	if c.Stdout == nil {
		c.Stdout = &stdout
	}
	if c.Stderr == nil {
		c.Stderr = &stderr
	}
	if c.PythonScript > 0 && r.forked && (c.Limits.Memory != usualLimits.Memory || c.Limits.SmallStack) {
		idle := r.command()
		idle.Limits.Memory, idle.Limits.SmallStack = c.Limits.Memory, c.Limits.SmallStack
		r.warm(idle)
	}
	o, err := r.Slot.Run(r.Context(), c)
	must(r, err)
	if c.PythonScript > 0 && r.forked && !o.Forked {
		r.Fatalf("%v started cold", c.Args)
	}
	return ran{o, stdout.String(), stderr.String()}
}

func (r *rig) probe(args ...any) ran {
	r.Helper()
	return r.run(r.command(args...))
}

// expect reports the run unless what is said of it holds.
func (r *rig) expect(holds bool, what string, o ran) {
	r.Helper()
	if !holds {
		r.Errorf("want %s, got %v", what, o)
	}
}

var findPython = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("python3", "-c", "import sys; print(sys.executable, sys.base_prefix, sys.prefix, sep='\\n', end='')").Output()
})

func pythonCommand(t testing.TB, source string) Command {
	testenv.Need(t, "python3")
	output, err := findPython()
	must(t, err)
	paths := strings.Split(string(output), "\n")
	return Command{
		Args: []string{paths[0], "main.py"}, PythonScript: 1, Readable: paths, Env: []string{"PYTHONHASHSEED=0"},
		Files: []File{{Name: "main.py", Content: Content{Data: []byte(source)}}}, Limits: usualLimits,
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openDir returns a folder in which file modes alone would let anyone do anything.
func openDir(t testing.TB) string {
	dir := t.TempDir()
	must(t, os.Chmod(filepath.Dir(dir), 0o755))
	must(t, os.Chmod(dir, 0o777))
	return dir
}

// openFile writes a file that is as open as openDir, in folders that are too.
func openFile(t testing.TB, dir, name, text string) string {
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
	for p := path; p != dir; p = filepath.Dir(p) {
		must(t, os.Chmod(p, 0o777))
	}
	return path
}

// eventually waits for what is bound to happen, however busy the machine.
func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(unit / 5) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// writerFunc is told of each write.
type writerFunc func([]byte) error

func (f writerFunc) Write(p []byte) (int, error) { return len(p), f(p) }
