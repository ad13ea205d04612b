package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

// parentCgroup is the cgroup that gavel was started in. All that gavel makes lies
// below it, so that its limits still apply.
type parentCgroup struct {
	mu    sync.Mutex
	users int
	slot.Cgroup
	// leaf is where gavel has moved itself, if it has.
	leaf string
}

// ownCgroup is shared by all sandboxes, since it is the whole process that moves.
var ownCgroup parentCgroup

func (p *parentCgroup) acquire() (_ slot.Cgroup, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.users == 0 && p.leaf == "" {
		if p.Cgroup, err = findCgroup(readText("/proc/self/cgroup"), readText("/proc/self/mountinfo")); err != nil {
			return p.Cgroup, err
		}
		if p.Unified {
			if err := p.delegate(); err != nil {
				return p.Cgroup, err
			}
		}
	}
	p.users++
	return p.Cgroup, nil
}

// delegate turns on the controllers for the cgroups below. On v2 a cgroup cannot
// do that while it holds a process, so gavel moves itself into a leaf.
func (p *parentCgroup) delegate() error {
	dir := p.Memory
	if hasControllers(dir + "/cgroup.subtree_control") {
		return nil
	}
	if !hasControllers(dir + "/cgroup.controllers") {
		return fmt.Errorf("the cgroup %s lacks the memory or pids controller", dir)
	}
	if isRoot := !files.Exists(dir + "/cgroup.type"); isRoot {
		return enableControllers(dir)
	}
	if readText(dir+"/cgroup.procs") != strconv.Itoa(os.Getpid()) {
		return fmt.Errorf("gavel shares the cgroup %s with other processes", dir)
	}
	leaf := dir + "/gavel-self"
	if err := os.MkdirAll(leaf, 0o755); err != nil {
		return err
	}
	p.leaf = leaf
	err := writeText(leaf+"/cgroup.procs", "0")
	if err == nil {
		err = enableControllers(dir)
	}
	if err != nil {
		return errors.Join(err, p.moveBack())
	}
	return nil
}

func (p *parentCgroup) release() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	// While gavel's own children are in the leaf, it has to stay.
	if p.users--; p.users > 0 || p.leaf == "" || strings.Contains(readText(p.leaf+"/cgroup.procs"), "\n") {
		return nil
	}
	return p.moveBack()
}

func (p *parentCgroup) moveBack() error {
	leaf := p.leaf
	p.leaf = ""
	return errors.Join(writeText(p.Memory+"/cgroup.subtree_control", "-memory -pids"), writeText(p.Memory+"/cgroup.procs", "0"), removeCgroup(leaf))
}

func hasControllers(file string) bool {
	names := strings.Fields(readText(file))
	return slices.Contains(names, "memory") && slices.Contains(names, "pids")
}

func enableControllers(dir string) error {
	return writeText(dir+"/cgroup.subtree_control", "+memory +pids")
}

func writeText(path, text string) error { return os.WriteFile(path, []byte(text), 0) }

// findCgroup locates a process's cgroups, given its cgroup and mountinfo files.
// The version is the one that has the memory controller.
func findCgroup(memberships, mounts string) (slot.Cgroup, error) {
	paths := map[string]string{}
	for line := range strings.Lines(memberships) {
		if parts := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3); len(parts) == 3 {
			for controller := range strings.SplitSeq(parts[1], ",") {
				paths[controller] = parts[2]
			}
		}
	}
	if _, v1 := paths["memory"]; !v1 {
		dir, err := locate("", paths[""], mounts)
		return slot.Cgroup{Unified: true, Memory: dir, CPU: dir, Pids: dir}, err
	}
	memory, memoryErr := locate("memory", paths["memory"], mounts)
	cpu, cpuErr := locate("cpuacct", paths["cpuacct"], mounts)
	pids, pidsErr := locate("pids", paths["pids"], mounts)
	return slot.Cgroup{Memory: memory, CPU: cpu, Pids: pids}, errors.Join(memoryErr, cpuErr, pidsErr)
}

// locate finds the folder of a cgroup: of v2 if controller is empty.
func locate(controller, path, mounts string) (string, error) {
	for line := range strings.Lines(mounts) {
		before, after, _ := strings.Cut(line, " - ")
		mount, source := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(source) < 3 {
			continue
		}
		matches := source[0] == "cgroup2"
		if controller != "" {
			matches = source[0] == "cgroup" && slices.Contains(strings.Split(source[2], ","), controller)
		}
		// In a container the mount may begin partway down the hierarchy.
		if rest, err := filepath.Rel(mount[3], path); matches && err == nil && filepath.IsLocal(rest) && !strings.HasPrefix(path, "/..") {
			return filepath.Join(mount[4], rest), nil
		}
	}
	return "", fmt.Errorf("gavel's %s is not mounted", strings.TrimSpace(controller+" cgroup"))
}
