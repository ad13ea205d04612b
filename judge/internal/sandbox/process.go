package sandbox

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

// process is the process behind a slot.
type process struct {
	sandbox *Sandbox
	setup   slot.Setup
	os      *os.Process
	socket  *os.File
	reader  *bufio.Reader
	// out and in are buffers for a frame each way.
	out, in []byte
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
	if err := p.sandbox.host.addSlot(&p.setup); err != nil {
		return err
	}
	program, err := ownProgram()
	if err != nil {
		return err
	}
	null, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	defer null.Close()
	far, err := p.connect()
	if err != nil {
		return err
	}
	p.os, err = os.StartProcess(program, []string{slot.Name}, &os.ProcAttr{
		Dir: "/", Env: slotEnv, Files: []*os.File{null, null, os.Stderr, far}, Sys: p.sandbox.host.attributes(&p.setup),
	})
	far.Close()
	if err != nil {
		return startError(p.setup.Level, err)
	}
	if _, err := p.socket.Write(slot.AppendFrame(nil, slot.KindSetup, &p.setup)); err != nil {
		return p.failure(err)
	}
	_, _, err = p.receive()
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
	p.reader = bufio.NewReaderSize(p.socket, 128<<10)
	return os.NewFile(uintptr(ends[1]), "slot"), nil
}

// receive returns the next frame, which is valid until the next call.
func (p *process) receive() (slot.Kind, []byte, error) {
	header, err := p.reader.Peek(slot.HeaderSize)
	if err != nil {
		return 0, nil, fmt.Errorf("the slot died: %w", err)
	}
	kind, n := slot.ParseHeader(header)
	p.in = slices.Grow(p.in[:0], slot.HeaderSize+n)[:slot.HeaderSize+n]
	if _, err := io.ReadFull(p.reader, p.in); err != nil {
		return 0, nil, fmt.Errorf("the slot died: %w", err)
	}
	body := p.in[slot.HeaderSize:]
	if kind == slot.KindFailure {
		return 0, nil, errors.New(string(body))
	}
	return kind, body, nil
}

// failure explains a write that failed, by the slot's last words if it had any.
func (p *process) failure(writeErr error) error {
	p.hangUp()
	if _, _, err := p.receive(); err != nil {
		return err
	}
	return writeErr
}

// hangUp tells the slot to kill its run and exit, just as gavel's death would.
func (p *process) hangUp() {
	if raw, err := p.socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = syscall.Shutdown(int(fd), syscall.SHUT_WR) })
	}
}

func (p *process) end() error {
	if p.socket != nil {
		p.hangUp()
		p.socket.Close()
	}
	if p.os != nil {
		if p.setup.Level.HasNamespaces() {
			_ = p.os.Kill() // Its namespace goes with it, whatever it is doing.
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
