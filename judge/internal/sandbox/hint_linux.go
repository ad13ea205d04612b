package sandbox

import (
	"errors"
	"os"
	"strings"

	"github.com/gavel/gavel/internal/files"
)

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
