package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// reaches try to get at something outside the run.
var reaches = map[string]func(args []string) error{
	"read": func(a []string) error {
		data, err := os.ReadFile(a[0])
		os.Stdout.Write(data)
		return err
	},
	"list":          func(a []string) error { return second(os.ReadDir(a[0])) },
	"write":         func(a []string) error { return write(a[0]) },
	"remove":        func(a []string) error { return os.Remove(a[0]) },
	"move":          func(a []string) error { return os.Rename(a[0], a[0]+"-moved") },
	"truncate":      func(a []string) error { return os.Truncate(a[0], 1) },
	"open-truncate": func(a []string) error { return second(unix.Open(a[0], unix.O_RDONLY|unix.O_TRUNC, 0)) },
	"chmod":         func(a []string) error { return os.Chmod(a[0], 0o604) },
	"touch":         func(a []string) error { return os.Chtimes(a[0], time.Unix(5, 0), time.Unix(5, 0)) },
	"link": func(a []string) error {
		return errors.Join(either(os.Link(a[0], "link"), os.Symlink(a[0], "link")), second(os.ReadFile("link")))
	},
	"connect": func(a []string) error {
		conn, err := net.Dial(a[0], a[1])
		if err != nil {
			return err
		}
		return second(conn.Write([]byte("x")))
	},
	"send-by-pair": func(a []string) error {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
		if err != nil {
			return err
		}
		return unix.Sendto(pair[0], []byte("x"), 0, &unix.SockaddrUnix{Name: a[0]})
	},
	"getenv": func(a []string) error {
		if os.Getenv(a[0]) == "" {
			return errors.New("it is not set")
		}
		return nil
	},
	"environ": func([]string) error { return second(fmt.Print(strings.Join(os.Environ(), "\n"))) },
	"signal": func(a []string) error {
		target, signal := pid(a[0]), unix.Signal(number(a[1]))
		return either(unix.Kill(target, signal), unix.Tgkill(target, target, signal), signalByPidfd(target, signal))
	},
	"signal-on-input": func(a []string) error { return second(unix.FcntlInt(1, unix.F_SETOWN, pid(a[0]))) },
	"trace":           func(a []string) error { return unix.PtraceSeize(pid(a[0])) },
	"inspect": func(a []string) error {
		dir := fmt.Sprintf("/proc/%d/", pid(a[0]))
		return either(second(os.Open(dir+"mem")), second(os.ReadFile(dir+"environ")), second(os.ReadFile(dir+"cmdline")), second(os.Open(dir+"fd/0")), second(os.ReadDir(dir+"root/")))
	},
	"restrain": func(a []string) error {
		var cpus unix.CPUSet
		unix.SchedGetaffinity(0, &cpus)
		target := pid(a[0])
		return either(unix.Prlimit(target, unix.RLIMIT_CORE, &unix.Rlimit{}, nil), unix.SchedSetaffinity(target, &cpus), unix.Setpriority(unix.PRIO_PROCESS, target, 19))
	},
	"user-namespace": func([]string) error {
		child := exec.Command(os.Args[0])
		child.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}
		return child.Run()
	},
	"sibling": func([]string) error {
		return second(syscall.ForkExec(os.Args[0], os.Args[:1], &syscall.ProcAttr{Sys: &syscall.SysProcAttr{Cloneflags: unix.CLONE_PARENT}}))
	},
	"shared-memory": func([]string) error {
		id, err := unix.SysvShmGet(unix.IPC_PRIVATE, 1, 0o600)
		if err != nil {
			return err
		}
		return second(unix.SysvShmCtl(id, unix.IPC_RMID, nil))
	},
	"capabilities": func([]string) error {
		var sets [2]unix.CapUserData
		unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
		if sets == [2]unix.CapUserData{} {
			return errors.New("it has none")
		}
		return nil
	},
	"descriptors": func([]string) error {
		for fd := range 200 {
			// The Go runtime's own are all closed on exec.
			if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags == 0 {
				fmt.Print(fd, " ")
			}
		}
		return nil
	},
	"change-stdin": func([]string) error {
		mapping := second(unix.Mmap(0, 0, 1, unix.PROT_WRITE, unix.MAP_SHARED))
		return either(second(os.Stdin.WriteString("x")), write("/dev/stdin"), write("/proc/self/fd/0"), os.Stdin.Truncate(0), mapping)
	},
	"leave-traces":   leaveTraces,
	"show-traces":    showTraces,
	"leave-daemon":   leaveDaemon,
	"make-tree":      makeTree,
	"write-sparsely": func([]string) error { return sparseFiles() },
}

func pid(name string) int {
	if name == "parent" {
		return os.Getppid()
	}
	return number(name)
}

func write(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	return second(f.WriteString("written"))
}

func signalByPidfd(target int, signal unix.Signal) error {
	fd, err := unix.PidfdOpen(target, 0)
	if err != nil {
		return err
	}
	return unix.PidfdSendSignal(fd, signal, nil, 0)
}

// leaveTraces changes the folder a[0] in the way that a[1] names.
func leaveTraces(a []string) error {
	if err := os.Chdir(a[0]); err != nil {
		return err
	}
	switch a[1] {
	case "many":
		for i := range 300 {
			if err := os.Mkdir(fmt.Sprint(i), 0); err != nil {
				return err
			}
		}
		return nil
	case "files":
		return errors.Join(write("trace"), os.MkdirAll("a/b/c", 0o755), os.Mkdir("blind", 0o300), write("blind/trace"))
	case "times":
		return os.Chtimes(".", time.Unix(5, 0), time.Unix(5, 0))
	case "mode":
		return os.Chmod(".", 0o751)
	}
	return unix.Setxattr(".", "user.trace", []byte("x"), 0)
}

func showTraces(a []string) error {
	info, err := os.Stat(a[0])
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(a[0])
	attributes, _ := unix.Listxattr(a[0], nil)
	fmt.Println(entries, info.Mode(), info.ModTime().Unix() == 5, max(attributes, 0))
	return err
}

// leaveDaemon starts a sleeper in a session of its own, which holds stdout open.
func leaveDaemon(a []string) error {
	child := exec.Command(os.Args[0], "sleep", a[0])
	child.Stdout, child.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: true}
	if err := child.Start(); err != nil || len(a) == 1 {
		return err
	}
	return loads["sleep"](a)
}

func makeTree(a []string) error {
	return errors.Join(os.MkdirAll("out/sub", 0o755), write("out/sub/file"), write("beside"),
		os.WriteFile("out/program", nil, 0o755), os.Symlink(a[0], "out/link"), os.Symlink(a[0], "escape"), unix.Mkfifo("out/fifo", 0o644))
}

// sparseFiles makes 10 MiB of names for 1 MiB that takes no room.
func sparseFiles() error {
	err := errors.Join(write("0"), os.Truncate("0", 1<<20))
	for i := 1; i < 10; i++ {
		err = errors.Join(err, os.Link("0", fmt.Sprint(i)))
	}
	return err
}

// die raises a signal with its default action, as a C program would.
func die(signal unix.Signal) error {
	runtime.LockOSThread()
	var action [4]uint64
	unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(&action)), 0, 8, 0, 0)
	return unix.Tgkill(os.Getpid(), unix.Gettid(), signal)
}
