package sandbox

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/testenv"
)

func TestSlotThatDiesRestarts(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		r.probe()
		process, duration := r.process.os, sleeper()
		c := r.command("sleep", duration)
		result := r.background(r.Context(), c)
		eventually(r, "it sleeps", func() bool { return len(sleeping(duration)) == 1 })
		must(r, process.Kill())
		if err := <-result; err == nil || !strings.Contains(err.Error(), "the slot died") {
			r.Errorf("got %v", err)
		}
		eventually(r, "the run has gone", func() bool { return len(sleeping(duration)) == 0 })
		if o, err := r.Slot.Run(r.Context(), r.command()); err != nil || !o.OK() {
			r.Errorf("the next run gave %+v, %v", o, err)
		}
	})
}

func TestCloseEndsRuns(t *testing.T) {
	each(t, coldVariants, func(r *rig) {
		duration := sleeper()
		result := r.background(r.Context(), r.command("sleep", duration))
		eventually(r, "it sleeps", func() bool { return len(sleeping(duration)) == 1 })
		must(r, r.sandbox.Close())
		left, _ := os.ReadDir(r.sandbox.setup.Dir)
		if err := <-result; err == nil || len(sleeping(duration)) > 0 || len(left) > 0 {
			r.Errorf("got %v, with %v and %v left", err, sleeping(duration), left)
		}
		if tree := r.sandbox.cgroups; tree != nil && slices.ContainsFunc(folders(tree.Cgroup), files.Exists) {
			r.Errorf("%v is left", tree.Cgroup)
		}
		if _, err := r.Slot.Run(r.Context(), r.command()); err == nil {
			r.Error("it runs after Close")
		}
	})
}

// playVictim is a gavel with a run and a daemon under way. It prints its cgroups,
// then a line for each Ctrl-C.
func playVictim() {
	level, dir, duration := Level(os.Args[1]), os.Args[2], os.Args[3]
	s, err := Open(Config{Level: level, TempDir: dir})
	if err != nil {
		fmt.Println("unavailable:", strings.Join(strings.Fields(err.Error()), " "))
		os.Exit(1)
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	fmt.Println(strings.Join(folders(s.spare.setup.Cgroup), " "))
	go func() {
		for range interrupts {
			fmt.Println("interrupted")
		}
	}()
	program, limits := os.Getenv(probeVariable), usualLimits
	limits.Children = true
	fmt.Println(s.NewSlot().Run(context.Background(), Command{Args: []string{program, "leave-daemon", duration, "stay"}, Readable: []string{program}, Limits: limits}))
	os.Exit(1)
}

func TestKilledGavelLeavesNothing(t *testing.T) {
	for _, level := range levels {
		t.Run(string(level), func(t *testing.T) {
			needLevel(t, level)
			if level == NamespacesCgroup && ownCgroup.leaf != "" {
				t.Skip("on cgroup v2 a second gavel cannot share this one's cgroup")
			}
			bystander := newRig(t, variant{level: level})
			bystander.probe()
			duration := sleeper()
			victim := exec.Command("/proc/self/exe", string(level), t.TempDir(), duration)
			victim.Env = append(os.Environ(), roleVariable+"=victim", probeVariable+"="+probe)
			victim.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			stdout, err := victim.StdoutPipe()
			must(t, err)
			must(t, victim.Start())
			defer victim.Process.Kill()
			lines := bufio.NewScanner(stdout)
			if lines.Scan(); strings.HasPrefix(lines.Text(), "unavailable") {
				t.Fatal(lines.Text())
			}
			cgroups := strings.Fields(lines.Text())
			eventually(t, "both sleep", func() bool { return len(sleeping(duration)) == 2 })

			// A terminal sends Ctrl-C to the whole process group.
			must(t, syscall.Kill(-victim.Process.Pid, syscall.SIGINT))
			if lines.Scan(); lines.Text() != "interrupted" || len(sleeping(duration)) != 2 {
				t.Errorf("Ctrl-C reached the run: %s", lines.Text())
			}
			must(t, victim.Process.Kill())
			victim.Wait()
			eventually(t, "both have gone", func() bool { return len(sleeping(duration)) == 0 })
			eventually(t, "Open has cleared the cgroups", func() bool {
				s, err := Open(Config{Level: level, TempDir: t.TempDir()})
				must(t, err)
				must(t, s.Close())
				return !slices.ContainsFunc(cgroups, files.Exists)
			})
			o := bystander.probe()
			bystander.expect(o.OK(), "a live sandbox to be left alone", o)
		})
	}
}

// TestAsOrdinaryUser runs the other tests again as a user with no privilege, in
// a cgroup that has been delegated to it.
func TestAsOrdinaryUser(t *testing.T) {
	const user = 54321
	if os.Geteuid() != 0 {
		t.Skip("all tests run as an ordinary user already")
	}
	needLevel(t, NamespacesCgroup)
	self, err := os.ReadFile("/proc/self/exe")
	must(t, err)
	dir := openDir(t)
	tests := "Contains|Temp|OrdinaryPython|Limits(Memory|Processes|Scratch|CPU)$|Run(Streams|Files|Pipes)|Dies|Killed|Open|ForkServerIsShielded"
	if chosen := os.Getenv("GAVEL_TEST_USER_RUN"); chosen != "" {
		tests = chosen
	}
	child := exec.Command(openFile(t, dir, "test", string(self)), "-test.v", "-test.run", tests)
	child.Dir = dir
	child.Env = append(os.Environ(), roleVariable+"=user", probeVariable+"="+probe, levelVariable+"="+string(NamespacesCgroup), "PATH=/usr/local/bin:/usr/bin:/bin", "TMPDIR="+dir)
	child.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	var output strings.Builder
	child.Stdout, child.Stderr = &output, &output
	gate, err := child.StdinPipe()
	must(t, err)
	tree, err := openCgroupTree()
	must(t, err)
	defer func() { must(t, tree.close()) }()
	if err := child.Start(); err != nil {
		testenv.Missing(t, "cannot become another user: "+err.Error())
	}
	defer child.Process.Kill()
	for _, parent := range folders(tree.Cgroup) {
		delegated := parent + "/user"
		must(t, os.Chmod(parent, 0o755))
		must(t, os.Mkdir(delegated, 0o755))
		for _, name := range []string{"", "/cgroup.procs", "/cgroup.subtree_control"} {
			if files.Exists(delegated + name) {
				must(t, os.Chown(delegated+name, user, user))
			}
		}
		must(t, writeText(delegated+"/cgroup.procs", fmt.Sprint(child.Process.Pid)))
	}
	gate.Close()
	if err := child.Wait(); err != nil || !strings.Contains(output.String(), "--- PASS: TestOpenPicksTheStrongestLevel") {
		t.Errorf("%v\n%s", err, &output)
	}
	t.Logf("%d tests passed and %d were skipped", strings.Count(output.String(), "--- PASS"), strings.Count(output.String(), "--- SKIP"))
}
