package slot

import (
	"errors"
	"syscall"
	"time"
	"unsafe"
)

const (
	locale   = "en_US.UTF-8"
	noSignal = 0
)

// jail measures the runs of a slot. On macOS it does not contain them.
type jail struct {
	Setup
	scratch string
	// listener is always -1: there is no filter to ask questions.
	listener int
	// group is the process group of the current run, or 0.
	group int
	used  usage
	// ticksPerSecond is the unit of the kernel's CPU times.
	ticksPerSecond float64
}

func newJail(setup Setup) (*jail, error) {
	j := &jail{Setup: setup, scratch: setup.Dir + "/scratch", listener: -1}
	frequency, err := syscall.Sysctl("hw.tbfrequency")
	if err != nil {
		return nil, during("read the clock's frequency", err)
	}
	for i := len(frequency) - 1; i >= 0; i-- {
		j.ticksPerSecond = j.ticksPerSecond*256 + float64(frequency[i])
	}
	return j, errors.Join(syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}), renewFolder(j.scratch))
}

func (j *jail) prepare(r *Request) error {
	j.used = usage{}
	// A run inherits this. Where macOS refuses the size, the usual one stays.
	stack := stackLimit(r.Limits)
	_ = syscall.Setrlimit(syscall.RLIMIT_STACK, &stack)
	return nil
}

// stdin returns a nameless copy of the input.
func (j *jail) stdin(_ Input, fill func(fd int) error) (int, error) {
	name := j.Dir + "/stdin"
	fd, err := syscall.Open(name, syscall.O_RDWR|syscall.O_CREAT|syscall.O_TRUNC|syscall.O_CLOEXEC, 0o600)
	if err != nil {
		return -1, err
	}
	if err := errors.Join(syscall.Unlink(name), fill(fd)); err != nil {
		return -1, err
	}
	_, err = syscall.Seek(fd, 0, 0)
	return fd, err
}

func (j *jail) start(r *Request, fds []int) (process, error) {
	attributes := &syscall.ProcAttr{Dir: j.scratch, Env: environment(r, j.scratch), Sys: &syscall.SysProcAttr{Setsid: true}}
	for _, fd := range fds {
		attributes.Files = append(attributes.Files, uintptr(fd))
	}
	pid, err := syscall.ForkExec(r.Args[0], r.Args, attributes)
	if err != nil {
		return process{}, during("execute "+r.Args[0], err)
	}
	j.group = pid
	queue, err := syscall.Kqueue()
	if err != nil {
		return process{}, during("watch the run", err)
	}
	event := syscall.Kevent_t{Ident: uint64(pid), Filter: syscall.EVFILT_PROC, Flags: syscall.EV_ADD, Fflags: syscall.NOTE_EXIT}
	if _, err = syscall.Kevent(queue, []syscall.Kevent_t{event}, nil, nil); err == syscall.ESRCH {
		// It has ended already, so make the queue readable at once.
		event = syscall.Kevent_t{Filter: syscall.EVFILT_TIMER, Flags: syscall.EV_ADD}
		_, err = syscall.Kevent(queue, []syscall.Kevent_t{event}, nil, nil)
	}
	return process{pid: pid, ended: queue}, during("watch the run", err)
}

func (j *jail) checkEvery() time.Duration { return 10 * time.Millisecond }

func (j *jail) answer(*Request, process) {}

// measure sees the first process alone.
func (j *jail) measure(r *Request, p process) usage {
	const pidRusage = 9
	var info struct { // struct rusage_info_v0
		_            [16]byte
		user, system uint64
		_            [5]uint64
		footprint    uint64
		_            [2]uint64
	}
	if _, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, pidRusage, uintptr(p.pid), 0, 0, uintptr(unsafe.Pointer(&info)), 0); errno == 0 {
		j.used.cpu = time.Duration(float64(info.user+info.system) / j.ticksPerSecond * float64(time.Second))
		j.used.peak = max(j.used.peak, int64(info.footprint))
		j.used.outOfMemory = j.used.peak > r.Limits.Memory
	}
	if room := scratchRoom(r); overflows(j.scratch, &room) {
		j.used.note, j.used.overrun = scratchFullNote, true
	}
	return j.used
}

func (j *jail) finish(r *Request, p process, _ bool, _ time.Duration) (status syscall.WaitStatus, _ usage, err error) {
	j.killAll()
	syscall.Close(p.ended)
	var used syscall.Rusage
	for err = syscall.EINTR; err == syscall.EINTR; {
		_, err = syscall.Wait4(p.pid, &status, 0, &used)
	}
	j.used.cpu, j.used.peak = max(j.used.cpu, cpuTime(&used)), max(j.used.peak, used.Maxrss)
	j.used.outOfMemory = j.used.peak > r.Limits.Memory
	return status, j.used, during("wait for the run", err)
}

func (j *jail) killAll() {
	if j.group != 0 {
		_ = syscall.Kill(-j.group, syscall.SIGKILL) // All may have ended.
		j.group = 0
	}
}

func (j *jail) renew(*Request) error {
	return during("empty the scratch folder", renewFolder(j.scratch))
}

func poll(fds []pollFD, timeout time.Duration) error {
	_, _, errno := syscall.Syscall(syscall.SYS_POLL, uintptr(unsafe.Pointer(&fds[0])), uintptr(len(fds)), uintptr(timeout.Milliseconds()+1))
	if errno != 0 && errno != syscall.EINTR {
		return errno
	}
	return nil
}

// newPipe returns a pipe whose reading end does not block.
func newPipe() (ends [2]int, err error) {
	if err := syscall.Pipe(ends[:]); err != nil {
		return ends, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return ends, syscall.SetNonblock(ends[0], true)
}
