package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed testdata
var programs embed.FS

// rig is a temporary folder with a gavel binary and a cache of its own.
type rig struct {
	ctx     context.Context
	dir     string
	rounds  int
	goJudge string
	// serial makes each program written differ from all before it.
	serial int
}

func (r *rig) setUp() error {
	build := r.command("go", "build", "-o", filepath.Join(r.dir, "gavel"), "github.com/gavel/gavel/cmd/gavel")
	build.Dir, build.Env = "", append(os.Environ(), "CGO_ENABLED=0")
	if _, err := output(build); err != nil {
		return err
	}
	report, err := output(r.grade(r.problem(1), r.program("sum.c")))
	_, level, _ := strings.Cut(report, "sandbox: ")
	fmt.Printf("%d CPUs, medians of %d rounds, sandbox %s\n", runtime.GOMAXPROCS(0), r.rounds, level)
	return err
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, args[0], args[1:]...)
	cmd.Dir = r.dir
	return cmd
}

// grade is a command that fails unless every submission gets AC.
func (r *rig) grade(args ...string) *exec.Cmd {
	cmd := r.command(append([]string{filepath.Join(r.dir, "gavel"), "grade"}, args...)...)
	cmd.Env = append(os.Environ(), "GAVEL_CACHE="+filepath.Join(r.dir, "cache"))
	return cmd
}

func (r *rig) grading(args ...string) side {
	return func() error {
		_, err := output(r.grade(args...))
		return err
	}
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%v: %w\n%.2000s%.2000s", cmd.Args, err, stdout, stderr.String())
	}
	return string(stdout), err
}

// write leaves its errors to whatever reads the file next.
func (r *rig) write(name, content string) string {
	path := filepath.Join(r.dir, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	_ = os.WriteFile(path, []byte(content), 0o644)
	return path
}

func (r *rig) folder(prefix string) string {
	r.serial++
	return prefix + strconv.Itoa(r.serial)
}

func input(i int) string  { return fmt.Sprintf("%d 1\n", i) }
func answer(i int) string { return fmt.Sprintf("%d\n", i+1) }

// problem writes a problem of n sums, with more of problem.toml ahead of them.
func (r *rig) problem(n int, settings ...string) string {
	var toml strings.Builder
	toml.WriteString(strings.Join(settings, "\n") + "\n")
	for i := range n {
		fmt.Fprintf(&toml, "[[case]]\nname = \"sum %d\"\ninput = %q\nexpect = %s", i, input(i), answer(i))
	}
	return r.write(r.folder("problem")+"/problem.toml", toml.String())
}

// program writes a program that no cache has seen.
func (r *rig) program(name string) string {
	return r.programIn(r.folder("program"), name, r.serial)
}

func (r *rig) programIn(folder, name string, serial int) string {
	source, _ := programs.ReadFile("testdata/" + name)
	return r.write(filepath.Join(folder, name), strings.ReplaceAll(string(source), "SERIAL", strconv.Itoa(serial)))
}

// submissions writes a folder with a new submission of each name, and lists them.
func (r *rig) submissions(names []string) (folder string, sources []string) {
	folder = r.folder("class")
	for _, name := range names {
		student := r.folder("student")
		sources = append(sources, r.programIn(filepath.Join(folder, student), name, r.serial))
	}
	return folder, sources
}

type side func() error

func (s side) timed() (time.Duration, error) {
	start := time.Now()
	err := s()
	return time.Since(start), err
}

// interleave returns the median time of each side. A first round, which prepares
// toolchains and warms the page cache, does not count.
func (r *rig) interleave(sides ...side) ([]time.Duration, error) {
	times := make([][]time.Duration, len(sides))
	for range 1 + r.rounds {
		for i, s := range sides {
			took, err := s.timed()
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	medians := make([]time.Duration, len(sides))
	for i := range times {
		medians[i] = slices.Sorted(slices.Values(times[i][1:]))[r.rounds/2]
	}
	return medians, nil
}

func show(work, result, target string) {
	if target != "" {
		target = "target: " + target
	}
	fmt.Println(strings.TrimSpace(fmt.Sprintf("%-44s %-44s %s", work, result, target)))
}

func faster(took, baseline time.Duration) string {
	return fmt.Sprintf("%.2f× faster (%s against %s)", baseline.Seconds()/took.Seconds(), brief(took), brief(baseline))
}

func multiple(took, baseline time.Duration) string {
	return fmt.Sprintf("%.2f× the time (%s against %s)", took.Seconds()/baseline.Seconds(), brief(took), brief(baseline))
}

func brief(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}
