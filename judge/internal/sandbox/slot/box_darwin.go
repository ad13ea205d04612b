package slot

import (
	"errors"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	locale   = "en_US.UTF-8"
	noSignal = 0
)

// box measures the runs of a slot. On macOS it does not contain them.
type box struct {
	Setup
	scratch string
	// listener is always -1: there is no seccomp filter.
	listener int
	// group is the process group of the current run, or 0.
	group int
	used  usage
	// ticksPerSecond is the unit of the kernel's CPU times.
	ticksPerSecond float64
}

func newBox(setup Setup) (*box, error) {
	b := &box{Setup: setup, scratch: setup.Dir + "/scratch", listener: -1}
	frequency, err := unix.SysctlUint64("hw.tbfrequency")
	if err != nil {
		return nil, wrap("read the clock's frequency", err)
	}
	b.ticksPerSecond = float64(frequency)
	return b, errors.Join(unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}), resetFolder(b.scratch))
}

func (b *box) prepare(r *Request) error {
	b.used = usage{}
	// A run inherits this. Where macOS refuses the size, the usual one stays.
	stack := stackLimit(r.Limits)
	_ = unix.Setrlimit(unix.RLIMIT_STACK, &stack)
	return nil
}

// stdin returns a nameless copy of the input.
func (b *box) stdin(_ Input, fill func(fd int) error) (int, error) {
	name := b.Dir + "/stdin"
	fd, err := unix.Open(name, unix.O_RDWR|unix.O_CREAT|unix.O_TRUNC|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return -1, err
	}
	if err := errors.Join(unix.Unlink(name), fill(fd)); err != nil {
		return -1, err
	}
	_, err = unix.Seek(fd, 0, 0)
	return fd, err
}

func (b *box) start(r *Request, fds []int) (process, error) {
	attributes := &syscall.ProcAttr{Dir: b.scratch, Env: environment(r, b.scratch), Sys: &syscall.SysProcAttr{Setsid: true}}
	for _, fd := range fds {
		attributes.Files = append(attributes.Files, uintptr(fd))
	}
	pid, err := syscall.ForkExec(r.Args[0], r.Args, attributes)
	if err != nil {
		return process{}, wrap("execute "+r.Args[0], err)
	}
	b.group = pid
	queue, err := unix.Kqueue()
	if err != nil {
		return process{}, wrap("watch the run", err)
	}
	event := unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}
	if _, err = unix.Kevent(queue, []unix.Kevent_t{event}, nil, nil); err == unix.ESRCH {
		// It has ended already, so make the queue readable at once.
		event = unix.Kevent_t{Filter: unix.EVFILT_TIMER, Flags: unix.EV_ADD}
		_, err = unix.Kevent(queue, []unix.Kevent_t{event}, nil, nil)
	}
	return process{pid: pid, ended: queue}, wrap("watch the run", err)
}

func (b *box) checkEvery() time.Duration { return 10 * time.Millisecond }

func (b *box) handleNotification(*Request, process) {}

// measure sees the first process alone.
func (b *box) measure(r *Request, p process) usage {
	const pidRusage = 9
	var info struct { // struct rusage_info_v0
		_            [16]byte
		user, system uint64
		_            [5]uint64
		footprint    uint64
		_            [2]uint64
	}
	if _, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, pidRusage, uintptr(p.pid), 0, 0, uintptr(unsafe.Pointer(&info)), 0); errno == 0 {
		b.used.cpu = time.Duration(float64(info.user+info.system) / b.ticksPerSecond * float64(time.Second))
		b.used.peak = max(b.used.peak, int64(info.footprint))
		b.used.outOfMemory = b.used.peak > r.Limits.Memory
	}
	if room := scratchRoom(r); overflows(b.scratch, &room) {
		b.used.note, b.used.overrun = scratchFullNote, true
	}
	return b.used
}

func (b *box) finish(r *Request, p process, _ bool, _ time.Duration) (status unix.WaitStatus, _ usage, err error) {
	b.killAll()
	unix.Close(p.ended)
	var used unix.Rusage
	for err = unix.EINTR; err == unix.EINTR; {
		_, err = unix.Wait4(p.pid, &status, 0, &used)
	}
	b.used.cpu, b.used.peak = max(b.used.cpu, cpuTime(&used)), max(b.used.peak, used.Maxrss)
	b.used.outOfMemory = b.used.peak > r.Limits.Memory
	return status, b.used, wrap("wait for the run", err)
}

func (b *box) killAll() {
	if b.group != 0 {
		_ = unix.Kill(-b.group, unix.SIGKILL) // All may have ended.
		b.group = 0
	}
}

func (b *box) reset() error {
	return wrap("empty the scratch folder", resetFolder(b.scratch))
}

func poll(fds []unix.PollFd, timeout time.Duration) error {
	if _, err := unix.Poll(fds, int(timeout.Milliseconds()+1)); err != unix.EINTR {
		return err
	}
	return nil
}

// newPipe returns a pipe whose reading end does not block.
func newPipe() (ends [2]int, err error) {
	if err := unix.Pipe(ends[:]); err != nil {
		return ends, err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return ends, unix.SetNonblock(ends[0], true)
}
