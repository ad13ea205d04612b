package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"syscall"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

// smallInput is the size up to which copying an input is cheaper than another write.
const smallInput = 64 << 10

// send writes a message and the data that follows it. The pipes may be nil.
func (p *process) send(kind slot.Kind, value any, data [][]byte, pipes *Pipes) (err error) {
	unsent := &p.wire.Unsent
	p.wire.Queue(kind, value)
	for len(data) > 0 && unsent.Len()+len(data[0]) <= smallInput {
		unsent.Write(data[0])
		data = data[1:]
	}
	if pipes != nil {
		err = p.sendPipes(unsent.Next(1), pipes)
	}
	if err == nil {
		_, err = unsent.WriteTo(p.socket)
	}
	for ; err == nil && len(data) > 0; data = data[1:] {
		_, err = p.socket.Write(data[0])
	}
	if err == nil {
		return nil
	}
	// If the slot has sent an error, that explains more.
	p.closeWrite()
	_, slotErr := p.receive()
	return cmp.Or(slotErr, err)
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

// reply is a message from a slot. Its kind says which other field is set.
type reply struct {
	kind    slot.Kind
	output  []byte
	group   int64
	outcome Outcome
}

// receive returns the next message, whose output is valid until the next call.
func (p *process) receive() (r reply, err error) {
	kind, err := p.wire.ReadByte() // After an error it is 0, which no case matches.
	switch r.kind = slot.Kind(kind); r.kind {
	case slot.KindStdout, slot.KindStderr, slot.KindResult:
		r.output, err = p.wire.ReadOutput()
	case slot.KindGroup:
		err = p.wire.Decode(&r.group)
	case slot.KindOutcome:
		err = p.wire.Decode(&r.outcome)
	case slot.KindFailure:
		var text string
		if err = p.wire.Decode(&text); err == nil {
			return r, errors.New(text)
		}
	}
	if err != nil {
		return r, fmt.Errorf("the slot died: %w", err)
	}
	return r, nil
}

// await forwards a run's output until its outcome comes.
func (p *process) await(ctx context.Context, c *Command) (Outcome, error) {
	sent := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(sent)
		_, _ = p.socket.Write([]byte{byte(slot.KindCancel)}) // If this fails, so does reading.
	})
	// A cancellation must not arrive after the next request.
	defer func() {
		if !stop() {
			<-sent
		}
	}()
	writers := [...]io.Writer{slot.KindStdout: c.Stdout, slot.KindStderr: c.Stderr, slot.KindResult: c.Result}
	for {
		r, err := p.receive()
		if err != nil {
			return Outcome{}, err
		}
		switch r.kind {
		case slot.KindOutcome:
			p.group.Store(0)
			return r.outcome, nil
		case slot.KindCancelled:
			p.group.Store(0)
			return Outcome{}, errCancelled
		case slot.KindGroup:
			p.group.Store(r.group)
		default:
			if _, err := writers[r.kind].Write(r.output); err != nil {
				return Outcome{}, fmt.Errorf("save the run's output: %w", err)
			}
		}
	}
}
