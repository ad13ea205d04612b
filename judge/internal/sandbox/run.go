package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

// Slot runs one command at a time.
type Slot struct {
	sandbox *Sandbox
	process *process
}

var errCancelled = errors.New("the run was ended early")

// Run runs the command to its end. Its error is ctx's or a fault of the sandbox.
func (s *Slot) Run(ctx context.Context, c Command) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	o, err := s.run(ctx, &c)
	switch {
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case err != nil:
		return Outcome{}, fmt.Errorf("sandbox: %w", err)
	}
	return o, nil
}

func (s *Slot) run(ctx context.Context, c *Command) (o Outcome, err error) {
	request, data, err := c.request()
	if err != nil {
		return o, err
	}
	if s.process == nil {
		if s.process, err = s.sandbox.takeProcess(); err != nil {
			return o, err
		}
	}
	if err = s.process.send(request, data, c.Pipes); err == nil {
		o, err = s.process.await(ctx, c)
	}
	if err != nil && (err != errCancelled || ctx.Err() == nil) {
		_ = s.process.stop() // What it cannot remove, Close reports.
		s.process = nil
	}
	return o, err
}

// smallInput is the size up to which copying an input is cheaper than another write.
const smallInput = 64 << 10

func (p *process) send(r *slot.Request, data [][]byte, pipes *Pipes) (err error) {
	p.out = slot.AppendFrame(p.out[:0], slot.KindRun, r)
	for len(data) > 0 && len(p.out)+len(data[0]) <= smallInput {
		p.out, data = append(p.out, data[0]...), data[1:]
	}
	unsent := p.out
	if pipes != nil {
		err = p.sendPipes(unsent[:1], pipes)
		unsent = unsent[1:]
	}
	if err == nil {
		_, err = p.socket.Write(unsent)
	}
	for ; err == nil && len(data) > 0; data = data[1:] {
		_, err = p.socket.Write(data[0])
	}
	if err != nil {
		return p.failure(err)
	}
	return nil
}

func (p *process) sendPipes(with []byte, pipes *Pipes) error {
	raw, err := p.socket.SyscallConn()
	if err != nil {
		return err
	}
	// Fd also makes the pipes block, as programs expect.
	rights := syscall.UnixRights(int(pipes.Stdin.Fd()), int(pipes.Stdout.Fd()))
	closedErr := raw.Control(func(fd uintptr) { err = syscall.Sendmsg(int(fd), with, rights, nil, 0) })
	return errors.Join(closedErr, err)
}

// await passes a run's output on until its outcome comes.
func (p *process) await(ctx context.Context, c *Command) (Outcome, error) {
	if ctx.Done() != nil {
		sent := make(chan struct{})
		stop := context.AfterFunc(ctx, func() {
			defer close(sent)
			_, _ = p.socket.Write(slot.AppendFrame(nil, slot.KindCancel, nil)) // If this fails, so does reading.
		})
		// A cancellation must not arrive after the next request.
		defer func() {
			if !stop() {
				<-sent
			}
		}()
	}
	writers := [...]io.Writer{slot.KindStdout: c.Stdout, slot.KindStderr: c.Stderr, slot.KindResult: c.Result}
	for {
		kind, body, err := p.receive()
		if err != nil {
			return Outcome{}, err
		}
		switch kind {
		case slot.KindOutcome:
			var o Outcome
			slot.Decode(body, &o)
			p.group.Store(0)
			return o, nil
		case slot.KindCancelled:
			p.group.Store(0)
			return Outcome{}, errCancelled
		case slot.KindGroup:
			var group slot.Group
			slot.Decode(body, &group)
			p.group.Store(int64(group))
		default:
			if _, err := writers[kind].Write(body); err != nil {
				return Outcome{}, fmt.Errorf("save the run's output: %w", err)
			}
		}
	}
}
