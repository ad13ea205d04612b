package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

func TestOpenPicksTheStrongestLevel(t *testing.T) {
	want := survey[slices.IndexFunc(survey, func(a Availability) bool { return a.Available })].Level
	if required := Level(os.Getenv(levelVariable)); required != "" && want != required {
		t.Fatalf("want %s, but: %+v", required, survey)
	}
	s, err := Open(Config{TempDir: t.TempDir()})
	if want == Off {
		if err == nil {
			t.Fatal("it runs uncontained unasked")
		}
		return
	}
	must(t, err)
	if s.Level() != want {
		t.Errorf("got %s, want %s", s.Level(), want)
	}
	must(t, s.Close())
}

func TestOpenExplainsItself(t *testing.T) {
	if _, err := Open(Config{Level: "strong", TempDir: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "the levels are") {
		t.Errorf("an unknown level gave %v", err)
	}
	// No level can start without its folder, and Off is not even tried.
	_, err := Open(Config{TempDir: t.TempDir() + "/missing"})
	for _, want := range []string{"no sandbox", "\n  namespaces+cgroup: ", "\n  namespaces: ", "\n  landlock: ", "hint: "} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n  off") {
			t.Errorf("want %q in %v", want, err)
		}
	}
	if a := availability(NamespacesCgroup, cgroupError{errors.New("denied")}); a.Reason != "denied" || !strings.Contains(a.Hint, "cgroup") {
		t.Errorf("got %+v", a)
	}
}

func TestFindCgroup(t *testing.T) {
	const v2Mount = "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
	const v1Mounts = "31 30 0:27 /docker/a /cg/memory rw - cgroup cgroup rw,memory\n" +
		"32 30 0:28 /docker/a /cg/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n33 30 0:29 / /cg/pids rw - cgroup cgroup rw,pids\n"
	const scope = "/sys/fs/cgroup/user.slice/a.scope"
	for _, c := range []struct {
		name, memberships, mounts string
		want                      slot.Cgroup
	}{
		{"v2", "0::/user.slice/a.scope\n", v2Mount, slot.Cgroup{Unified: true, Memory: scope, CPU: scope, Pids: scope}},
		{"v1 in a container", "3:pids:/p\n2:cpu,cpuacct:/docker/a\n1:memory:/docker/a/b\n0::/\n", v2Mount + v1Mounts, slot.Cgroup{Memory: "/cg/memory/b", CPU: "/cg/cpu,cpuacct", Pids: "/cg/pids/p"}},
		{"outside the mount", "3:pids:/\n2:cpu,cpuacct:/docker/a\n1:memory:/other\n", v1Mounts, slot.Cgroup{}},
		{"outside the cgroup namespace", "0::/../other\n", v2Mount, slot.Cgroup{}},
		{"no mount", "0::/\n", "", slot.Cgroup{}},
	} {
		got, err := findCgroup(c.memberships, c.mounts)
		if wantErr := c.want == (slot.Cgroup{}); wantErr != (err != nil) || !wantErr && got != c.want {
			t.Errorf("%s: got %+v, %v", c.name, got, err)
		}
	}
}

// Go initialises packages in order of path. Each package of the standard library
// that sorts after x/sys/unix, and is not initialised early for os or fmt, would
// let most of gavel's libraries initialise before the slot.
func TestSlotStartsBeforeOtherPackages(t *testing.T) {
	deps := func(packages ...string) []string {
		output, err := exec.Command("go", append([]string{"list", "-deps"}, packages...)...).Output()
		must(t, err)
		return strings.Fields(string(output))
	}
	const last = "golang.org/x/sys/unix"
	early := deps(last, "fmt", "embed")
	for _, name := range deps("./slot") {
		if name > last && !slices.Contains(early, name) {
			t.Errorf("package slot waits for package %s", name)
		}
	}
}
