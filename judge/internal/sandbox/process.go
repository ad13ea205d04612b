package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

type process struct {
	sandbox *Sandbox
	setup   slot.Setup
	os      *os.Process
	socket  *os.File
	wire    *slot.Wire
	// group is the process group of the current run, where it could outlive the slot.
	group atomic.Int64
	// stop ends the process and removes what was made for it.
	stop func() error
}

// slotEnv keeps the slot's runtime small and free of signals.
var slotEnv = []string{"GOMAXPROCS=1", "GODEBUG=asyncpreemptoff=1", "GORACE=atexit_sleep_ms=0"}

func (s *Sandbox) startProcess() (*process, error) {
	p := &process{sandbox: s, setup: s.setup}
	p.stop = sync.OnceValue(p.end)
	err := p.start()
	if err == nil {
		s.mu.Lock()
		if s.closed {
			err = errClosed
		} else {
			s.live[p] = true
		}
		s.mu.Unlock()
	}
	if err != nil {
		return nil, errors.Join(err, p.stop())
	}
	return p, nil
}

func (p *process) start() (err error) {
	if p.setup.Dir, err = os.MkdirTemp(p.setup.Dir, "slot-"); err != nil {
		return err
	}
	program, err := ownProgram()
	if err != nil {
		return err
	}
	slotEnd, err := p.connect()
	if err != nil {
		return err
	}
	cmd := exec.Cmd{
		Path: program, Args: []string{slot.Name}, Dir: "/", Env: slotEnv,
		Stderr: os.Stderr, ExtraFiles: []*os.File{slotEnd}, SysProcAttr: p.sandbox.host.attributes(&p.setup),
	}
	err = cmd.Start()
	p.os = cmd.Process
	slotEnd.Close()
	if errno, ok := errors.AsType[syscall.Errno](err); ok && p.setup.Level.HasNamespaces() {
		return fmt.Errorf("make namespaces: %w", errno)
	} else if err != nil {
		return err
	}
	// The helper's Go runtime starts meanwhile.
	if err := p.sandbox.host.addSlot(&p.setup); err != nil {
		return err
	}
	if err := p.send(slot.KindSetup, &p.setup, nil, nil); err != nil {
		return err
	}
	_, err = p.receive()
	return err
}

// connect makes the socket, and returns the slot's end. Both ends block: the
// kernel then wakes the waiting thread itself, which is quicker than Go's poller.
func (p *process) connect() (*os.File, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	p.socket = os.NewFile(uintptr(ends[0]), "slot")
	p.wire = slot.NewWire(p.socket)
	return os.NewFile(uintptr(ends[1]), "slot"), nil
}

// closeWrite tells the slot to kill its run and exit, as it does when gavel dies.
func (p *process) closeWrite() {
	if raw, err := p.socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = syscall.Shutdown(int(fd), syscall.SHUT_WR) })
	}
}

func (p *process) end() error {
	if p.socket != nil {
		p.closeWrite()
		p.socket.Close()
	}
	if p.os != nil {
		if p.setup.Level.HasNamespaces() {
			_ = p.os.Kill() // This kills everything in its pid namespace.
		}
		state, err := p.os.Wait()
		if group := p.group.Load(); group > 0 && (err != nil || !state.Success()) {
			_ = syscall.Kill(-int(group), syscall.SIGKILL)
		}
	}
	p.sandbox.mu.Lock()
	delete(p.sandbox.live, p)
	p.sandbox.mu.Unlock()
	if p.setup.Dir == "" {
		return nil
	}
	return errors.Join(p.sandbox.host.removeSlot(&p.setup), slot.RemoveTree(p.setup.Dir))
}
