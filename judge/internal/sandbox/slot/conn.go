package slot

import (
	"io"
	"time"

	"golang.org/x/sys/unix"
)

const socketFD = 3

type conn struct {
	*Wire
	// passedFDs are the descriptors that came with what has been read.
	passedFDs []int
}

func (c *conn) Read(p []byte) (int, error) {
	// While runs follow closely, polling is the cheaper wait. An idle slot goes on
	// to block in recvmsg, where the Go runtime can sleep too.
	if err := poll([]unix.PollFd{readable(socketFD)}, 50*time.Millisecond); err != nil {
		return 0, err
	}
	control := make([]byte, unix.CmsgSpace(2*4))
	n, controlSize, _, _, err := unix.Recvmsg(socketFD, p, control, 0)
	switch {
	case err == unix.EINTR:
		return c.Read(p)
	case err != nil:
		return 0, err
	case n == 0:
		return 0, io.EOF
	}
	messages, err := unix.ParseSocketControlMessage(control[:controlSize])
	for _, m := range messages {
		fds, _ := unix.ParseUnixRights(&m)
		for _, fd := range fds {
			unix.CloseOnExec(fd)
		}
		c.passedFDs = append(c.passedFDs, fds...)
	}
	return n, err
}

// receive decodes the next message. It skips cancellations, which have either
// been acted on already or come too late.
func (c *conn) receive(value any) error {
	for {
		kind, err := c.ReadByte()
		if err != nil {
			return err
		}
		if Kind(kind) != KindCancel {
			return c.Decode(value)
		}
	}
}

// send sends all that is queued, and then a message.
func (c *conn) send(kind Kind, value any) error {
	c.Queue(kind, value)
	return c.flush(0)
}

// flush sends what is queued; with MSG_DONTWAIT, as much as there is room for.
func (c *conn) flush(flags int) error {
	for c.Unsent.Len() > 0 {
		n, err := unix.SendmsgN(socketFD, c.Unsent.Bytes(), nil, nil, flags|noSignal)
		switch err {
		case nil:
			c.Unsent.Next(n)
		case unix.EINTR:
		case unix.EAGAIN:
			return nil
		default:
			return err
		}
	}
	return nil
}
