package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

// systemPaths are what every run may read, where they exist.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store",
	"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom",
	// The dynamic loader, and the links behind cc and java.
	"/etc/ld.so.cache", "/etc/ld-musl-*.path", "/etc/alternatives",
	// Distributions keep parts of these runtimes in /etc.
	"/etc/java*", "/etc/python3*", "/etc/pypy*", "/etc/crypto-policies",
	// Node does not start if this exists and cannot be read.
	"/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf",
	// Runtimes size themselves by these.
	"/sys/devices/system/cpu", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat",
}

// privatePaths lie under systemPaths, but hold a machine's own settings and programs.
var privatePaths = []string{"/usr/local/etc", "/usr/src"}

type host struct {
	cgroups    *cgroupTree
	uids, gids []syscall.SysProcIDMap
}

func (h *host) open(setup *slot.Setup) (err error) {
	switch setup.Level {
	case Off:
		return nil
	case Landlock:
		if setup.LandlockABI, err = landlockABI(); err != nil {
			return err
		}
	default:
		setup.SwitchUser = h.mapIdentities()
	}
	setup.Hidden = append(setup.Hidden, privatePaths...)
	setup.System = expand(systemPaths)
	if setup.Filters, err = buildFilters(setup); err != nil || setup.Level != NamespacesCgroup {
		return err
	}
	if h.cgroups, err = openCgroupTree(); err != nil {
		return cgroupError{err}
	}
	return nil
}

// expand matches the patterns among paths, all of which lie directly in /etc.
// filepath.Glob would read that folder again for each pattern.
func expand(paths []string) []string {
	var names, all []string
	if etc, err := os.Open("/etc"); err == nil {
		names, _ = etc.Readdirnames(-1)
		etc.Close()
	}
	for _, path := range paths {
		if !strings.Contains(path, "*") {
			all = append(all, path)
			continue
		}
		for _, name := range names {
			if ok, _ := filepath.Match(filepath.Base(path), name); ok {
				all = append(all, "/etc/"+name)
			}
		}
	}
	return all
}

func landlockABI() (int, error) {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, fmt.Errorf("the kernel offers no Landlock: %w", errno)
	}
	return int(abi), nil
}

// mapIdentities chooses the users of a slot's namespace. Root stays itself there,
// to reach any file, and has runs switch to another user. Anyone else has only
// one identity to map, which appears as nobody inside.
func (h *host) mapIdentities() (switchUser bool) {
	hasNobody := func(m syscall.SysProcIDMap) bool { return m.HostID <= slot.Nobody && slot.Nobody-m.HostID < m.Size }
	if os.Geteuid() == 0 {
		h.uids, h.gids = knownIDs("/proc/self/uid_map"), knownIDs("/proc/self/gid_map")
		if slices.ContainsFunc(h.uids, hasNobody) && slices.ContainsFunc(h.gids, hasNobody) {
			return true
		}
	}
	h.uids = []syscall.SysProcIDMap{{ContainerID: slot.Nobody, HostID: os.Geteuid(), Size: 1}}
	h.gids = []syscall.SysProcIDMap{{ContainerID: slot.Nobody, HostID: os.Getegid(), Size: 1}}
	return false
}

// knownIDs maps each id of gavel's own user namespace to itself.
func knownIDs(mapFile string) (ids []syscall.SysProcIDMap) {
	for line := range strings.Lines(readText(mapFile)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ids = append(ids, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ids
}

// readText returns the text of a kernel file, or "" if there is none.
func readText(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}

// attributes give a slot a session of its own, which Ctrl-C does not reach.
func (h *host) attributes(setup *slot.Setup) *syscall.SysProcAttr {
	a := &syscall.SysProcAttr{Setsid: true}
	if !setup.Level.HasNamespaces() {
		return a
	}
	a.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC
	a.UidMappings, a.GidMappings, a.GidMappingsEnableSetgroups = h.uids, h.gids, setup.SwitchUser
	if !setup.SwitchUser {
		a.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_SYS_PTRACE, unix.CAP_DAC_OVERRIDE}
	}
	return a
}

func (h *host) addSlot(setup *slot.Setup) (err error) {
	if h.cgroups != nil {
		if setup.Cgroup, err = h.cgroups.add(filepath.Base(setup.Dir)); err != nil {
			return cgroupError{err}
		}
	}
	return nil
}

func (h *host) removeSlot(setup *slot.Setup) (err error) {
	for _, dir := range folders(setup.Cgroup) {
		err = errors.Join(err, removeCgroup(dir))
	}
	return err
}

func (h *host) close() error {
	if h.cgroups == nil {
		return nil
	}
	return h.cgroups.close()
}

// ownProgram works even after the binary has been replaced.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// cgroupError is a failure to get a cgroup, rather than namespaces.
type cgroupError struct{ error }

// hint says how to get a level that has failed with err.
func hint(level Level, err error) string {
	_, forCgroup := errors.AsType[cgroupError](err)
	switch {
	case level == Off:
		return ""
	case level == Landlock:
		return "it needs Linux 5.13 or later with landlock among the lsm= boot options, and in a container Docker 23 or later"
	case forCgroup:
		return cgroupHint()
	}
	return namespacesHint(err)
}

func cgroupHint() string {
	switch {
	case inContainer():
		return "start the container with a writable cgroup and gavel as its only process: docker run --privileged --cgroupns=private"
	case !files.Exists("/sys/fs/cgroup/cgroup.controllers"):
		return "this machine has cgroup v1, which only root may use: run gavel as root"
	case os.Geteuid() == 0:
		return "start gavel in a cgroup of its own: systemd-run --scope -p Delegate=yes gavel ..."
	}
	return "start gavel in a cgroup of its own: systemd-run --user --scope -p Delegate=yes gavel ..."
}

func namespacesHint(err error) string {
	switch {
	case inContainer():
		return "start the container with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
	case strings.Contains(err.Error(), "function not implemented"):
		return "it needs Linux 5.12 or later"
	case readText("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") == "1":
		return "AppArmor restricts user namespaces: give gavel a profile with the rule \"userns,\", or run sysctl kernel.apparmor_restrict_unprivileged_userns=0"
	case readText("/proc/sys/kernel/unprivileged_userns_clone") == "0":
		return "allow user namespaces: sysctl kernel.unprivileged_userns_clone=1"
	case readText("/proc/sys/user/max_user_namespaces") == "0":
		return "allow user namespaces: sysctl user.max_user_namespaces=10000"
	}
	return "it needs Linux 5.12 or later, with user namespaces allowed"
}

func inContainer() bool { return files.Exists("/.dockerenv") || files.Exists("/run/.containerenv") }
