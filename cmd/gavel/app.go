package main

import (
	"fmt"
	"io"
	"os"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

// workspace is where cases/ and submissions/ are, once -C has been applied.
const workspace = "."

// app is what the commands share.
type app struct {
	// The report goes to stdout; progress and warnings go to stderr.
	stdout, stderr io.Writer
	// screen shows progress on a terminal, and nothing elsewhere.
	screen *report.Screen

	dirs    []string
	color   choice
	jobs    int
	sandbox choice
}

func newApp() *app {
	return &app{
		stdout:  os.Stdout,
		stderr:  os.Stderr,
		screen:  report.NewScreen(nil, false),
		color:   choice{value: "auto", allowed: []string{"auto", "always", "never"}},
		sandbox: choice{allowed: []string{"auto", "namespaces+cgroup", "namespaces", "landlock", "off"}},
	}
}

func (a *app) globalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVarP(&a.dirs, "directory", "C", nil, "run as if gavel was started in `DIR`")
	root.MarkPersistentFlagDirname("directory")
	flags.Var(&a.color, "color", "colour `WHEN`: auto, always or never")
	a.color.complete(root, "color")
}

// judgeFlags adds the flags that openJudge reads: --jobs and --sandbox.
func (a *app) judgeFlags(cmd *cobra.Command) {
	cmd.Flags().IntVarP(&a.jobs, "jobs", "j", 0, "run `N` programs at once (default: the usable CPUs)")
	cmd.Flags().Var(&a.sandbox, "sandbox", "insist on a `LEVEL` that gavel doctor lists")
	a.sandbox.complete(cmd, "sandbox")
}

func (a *app) setUp() error {
	if err := a.changeDir(); err != nil {
		return err
	}
	// If stdout is a pipe, a pager may be drawing on the terminal, so show no progress.
	if !isTerminal(os.Stderr) || isPipe(os.Stdout) {
		return nil
	}
	a.screen = report.NewScreen(os.Stderr, a.styleOf(os.Stderr).Color)
	a.stderr = a.screen
	if isTerminal(os.Stdout) {
		a.stdout = a.screen
	}
	return nil
}

// changeDir applies each -C relative to the one before, as git does.
func (a *app) changeDir() error {
	for _, dir := range a.dirs {
		if dir == "" {
			continue
		}
		if err := os.Chdir(dir); err != nil {
			return usagef("", "-C %s: %v", dir, cause(err))
		}
	}
	return nil
}

// style is how text is drawn on stdout.
func (a *app) style() report.Style { return a.styleOf(os.Stdout) }

func (a *app) styleOf(f *os.File) report.Style {
	var s report.Style
	if isTerminal(f) {
		s.Width, _ = report.TerminalSize(f)
	}
	s.Color = a.color.value == "always" || a.color.value == "auto" && s.Width > 0 && os.Getenv("NO_COLOR") == ""
	return s
}

func isTerminal(f *os.File) bool {
	width, _ := report.TerminalSize(f)
	return width > 0 && os.Getenv("TERM") != "dumb"
}

func isPipe(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
}

// openJudge opens a judge that hides the given folders from programs, besides
// those that it always hides.
func (a *app) openJudge(hide ...string) (*judge.Judge, error) {
	if a.jobs < 0 {
		return nil, usagef("leave it out to use every CPU", "--jobs %d: must not be negative", a.jobs)
	}
	return judge.Open(judge.Options{
		Workspace: workspace,
		Sandbox:   a.sandbox.value,
		Jobs:      a.jobs,
		Hide:      hide,
		Notify:    a.notify,
	})
}

func (a *app) notify(n judge.Notice) {
	if n.Warning {
		a.warnf("%s", n.Text)
	} else {
		a.printProgress(n.Text)
	}
}

func (a *app) printProgress(text string) {
	fmt.Fprintln(a.stderr, a.styleOf(os.Stderr).Dim(report.Safe(text)))
}

func (a *app) warnf(format string, args ...any) {
	fmt.Fprintln(a.stderr, a.styleOf(os.Stderr).Warn("warning:"), report.Safe(fmt.Sprintf(format, args...)))
}
