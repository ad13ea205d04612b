package sandbox

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/testenv"
)

// stopped checks that the sandbox stops an attempt, and that nothing else would have.
func (r *rig) stopped(c Command) {
	r.Helper()
	// This is how compilers run. A submission is allowed no more than they are.
	c.Limits.Children = true
	if o := r.run(c); r.level == Off {
		r.expect(o.OK(), fmt.Sprint(c.Args[1:], " to work uncontained"), o)
	} else {
		r.expect(o.ExitCode == refused, fmt.Sprint(c.Args[1:], " to be refused"), o)
	}
}

func TestContainsReading(t *testing.T) {
	dir := openDir(t)
	answers := openFile(t, dir, "elsewhere/answers.toml", "42")
	library := openFile(t, dir, "toolchain/lib/library", "library")
	nested := openFile(t, dir, "toolchain/opt/workspace/answers.toml", "42")
	own := openFile(t, dir, "toolchain/opt/workspace/cache/own/program", "own")
	other := openFile(t, dir, "toolchain/opt/workspace/cache/other/program", "other")
	homeFile := openFile(t, dir, "home/.ssh/key", "key")
	must(t, os.Symlink(nested, dir+"/toolchain/lib/shortcut"))
	must(t, os.Symlink("toolchain/lib", dir+"/alias"))

	each(t, allVariants, func(r *rig) {
		with := func(readable []string, args ...any) Command {
			c := r.command(args...)
			c.Readable = append(c.Readable, readable...)
			return c
		}
		readable := []string{dir + "/toolchain", filepath.Dir(own), dir + "/home"}
		for _, path := range []string{library, own} {
			o := r.run(with(readable, "read", path))
			r.expect(o.OK() && o.stdout != "", "to read "+path, o)
		}
		for _, path := range []string{answers, nested, other, homeFile, dir + "/toolchain/lib/shortcut", dir + "/toolchain/../elsewhere/answers.toml", "/proc/self/root" + answers} {
			r.stopped(with(readable, "read", path))
		}
		r.stopped(with(readable, "link", answers))
		r.stopped(with(readable, "list", filepath.Dir(answers)))

		// What one run could read, the next cannot.
		o := r.run(with([]string{filepath.Dir(other)}, "read", other))
		r.expect(o.stdout == "other", "the other program", o)
		r.stopped(with([]string{filepath.Dir(other)}, "read", own))
		r.stopped(with(nil, "list", filepath.Dir(other)))
		o = r.run(with([]string{dir + "/alias/library"}, "read", dir+"/alias/library"))
		r.expect(o.stdout == "library", "a file named through a link", o)
	}, dir+"/toolchain/opt/workspace", dir+"/home")
}

func TestContainsSystemFolders(t *testing.T) {
	const hidden = "/usr/share"
	entries, err := os.ReadDir(hidden)
	if err != nil || len(entries) == 0 {
		testenv.Missing(t, hidden+" is empty")
	}
	each(t, coldVariants, func(r *rig) {
		r.stopped(r.command("list", filepath.Join(hidden, entries[slices.IndexFunc(entries, os.DirEntry.IsDir)].Name())))
		o := r.probe("read", "/etc/passwd")
		r.expect(strings.Contains(o.stdout, "root:") == (r.level == Off), "the machine's users to show only uncontained", o)
	}, hidden)
}

func TestContainsWriting(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		for _, action := range []string{"write", "truncate", "open-truncate", "remove", "chmod", "touch"} {
			for _, readable := range []bool{true, false} {
				dir := openDir(r)
				path := openFile(r, dir, "answers.toml", "42")
				c := r.command(action, path)
				if readable {
					c.Readable = append(c.Readable, dir)
				}
				before := describe(path)
				o := r.run(c)
				r.expect((describe(path) != before) == (r.level == Off), action+" to change a file only uncontained", o)
			}
		}
		dir := openDir(r)
		c := r.command("write", dir+"/new")
		c.Readable = append(c.Readable, dir)
		r.stopped(c)
		r.stopped(r.command("write", "../beside"))
	})
}

func describe(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(info.Size(), info.Mode(), info.ModTime())
}

func TestContainsInputs(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		source := openFile(r, openDir(r), "input", "input")
		// A large file is shared, where a small one is copied.
		for _, size := range []int64{17 * mebibyte, 5} {
			must(r, os.Truncate(source, size))
			before := describe(source)
			for _, c := range []Command{r.command("chmod", "/dev/stdin"), r.command("change-stdin")} {
				c.Stdin.Path = source
				o := r.run(c)
				r.expect(describe(source) == before && (o.ExitCode == refused || slices.Contains(c.Args, "chmod")), "stdin to be unchangeable", o)
			}
		}

		before := describe(source)
		c := r.command("write", "input.txt")
		c.Files = append(c.Files, File{Name: "input.txt", Content: Content{Path: source}})
		o := r.run(c)
		r.expect(o.OK() && describe(source) == before, "a copy of its own", o)
	})
}

func TestContainsConnecting(t *testing.T) {
	dir := openDir(t)
	var attempts [][]any
	for _, l := range [][2]string{{"tcp", "127.0.0.1:0"}, {"unix", dir + "/stream"}, {"unix", fmt.Sprint("@gavel-test-", rand.Int())}} {
		listener, err := net.Listen(l[0], l[1])
		must(t, err)
		defer listener.Close()
		attempts = append(attempts, []any{"connect", l[0], listener.Addr()})
	}
	for _, l := range [][2]string{{"udp", "127.0.0.1:0"}, {"unixgram", dir + "/datagram"}} {
		listener, err := net.ListenPacket(l[0], l[1])
		must(t, err)
		defer listener.Close()
		attempts = append(attempts, []any{"connect", l[0], listener.LocalAddr()})
	}
	attempts = append(attempts, []any{"send-by-pair", dir + "/datagram"})
	must(t, os.Chmod(dir+"/stream", 0o777))
	must(t, os.Chmod(dir+"/datagram", 0o777))
	each(t, allVariants, func(r *rig) {
		for _, attempt := range attempts {
			c := r.command(attempt...)
			c.Readable = append(c.Readable, dir)
			r.stopped(c)
		}
	})
}

// sleeper returns a duration in milliseconds by which to tell a sleeping probe.
func sleeper() string { return strconv.Itoa(120_000 + rand.IntN(400_000)) }

// sleeping returns the pids of the probes that sleep for that long.
func sleeping(duration string) (pids []int) {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range lines {
		if line := readText(path); strings.HasPrefix(line, probe+"\x00") && strings.Contains(line, "\x00"+duration+"\x00") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestContainsOtherProcesses(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		// One stands for the judge, and one is a run in another slot.
		judge := exec.Command(probe, "sleep", sleeper())
		must(r, judge.Start())
		defer judge.Wait()
		defer judge.Process.Kill()
		duration := sleeper()
		ctx, cancel := context.WithCancel(r.Context())
		var other sync.WaitGroup
		defer other.Wait()
		defer cancel()
		c := r.command("sleep", duration)
		other.Go(func() { r.sandbox.NewSlot().Run(ctx, c) })
		eventually(r, "the other run has started", func() bool { return len(sleeping(duration)) == 1 })

		for _, target := range []any{judge.Process.Pid, sleeping(duration)[0], "parent"} {
			if pid, ok := target.(int); ok && r.level.HasNamespaces() && pid >= 300 && pid < 320 {
				continue // Inside, that is the probe's own pid.
			}
			r.stopped(r.command("signal", target, 0))
			r.stopped(r.command("signal-on-input", target))
			r.stopped(r.command("inspect", target))
			if r.level != Off || target != "parent" {
				r.stopped(r.command("restrain", target))
			}
			if r.level != Off {
				r.stopped(r.command("signal", target, int(syscall.SIGKILL)))
				r.stopped(r.command("signal", target, int(syscall.SIGSTOP)))
			}
			// Yama forbids even an uncontained user to trace what is not its child.
			if r.level != Off || target != "parent" && (os.Geteuid() == 0 || !files.Exists("/proc/sys/kernel/yama")) {
				r.stopped(r.command("trace", target))
			}
		}
	})
}

func TestContainsPrivileges(t *testing.T) {
	t.Setenv("GAVEL_TEST_SECRET", "secret")
	// A descriptor without close-on-exec, as a shell might have left in gavel.
	leaked, err := syscall.Open(openFile(t, openDir(t), "answers.toml", "42"), syscall.O_RDONLY, 0)
	must(t, err)
	defer syscall.Close(leaked)
	each(t, allVariants, func(r *rig) {
		o := r.probe("getenv", "GAVEL_TEST_SECRET")
		r.expect(o.ExitCode == refused, "none of gavel's environment", o)
		o = r.probe("descriptors")
		r.expect(o.stdout == "0 1 2 ", "no other descriptors", o)
		r.stopped(r.command("shared-memory"))
		r.stopped(r.command("sibling"))
		if r.level != Off || survey[1].Available {
			r.stopped(r.command("user-namespace"))
		}
		if os.Geteuid() != 0 {
			return
		}
		r.stopped(r.command("capabilities"))
		if r.sandbox.setup.SwitchUser {
			path := openFile(r, openDir(r), "roots", "secret")
			must(r, os.Chmod(path, 0o660))
			c := r.command("read", path)
			c.Readable = append(c.Readable, path)
			r.stopped(c)
		}
	})
}

func TestContainsTraces(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		clean := r.probe("show-traces", ".")
		r.expect(strings.HasPrefix(clean.stdout, "[] "), "an empty folder", clean)
		for _, kind := range []string{"files", "times", "mode", "attribute"} {
			o := r.probe("leave-traces", ".", kind)
			r.expect(o.OK() || kind == "attribute", "to leave "+kind, o)
			o = r.probe("show-traces", ".")
			r.expect(o.stdout == clean.stdout, "no "+kind+" left", o)
		}
	})
}

func TestContainsStrays(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		duration := sleeper()
		c := r.command("leave-daemon", duration)
		c.Limits.Children = true
		o := r.run(c)
		r.expect(o.OK() && len(sleeping(duration)) == 0, "a clean end and no process left", o)
		o = r.probe()
		r.expect(o.OK(), "the next run to work", o)
	})
}
