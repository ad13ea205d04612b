package slot

import (
	"io"
	"syscall"
	"time"
)

// socketFD is where a slot finds its end of the socket.
const socketFD = 3

// conn is the slot's buffered end of the socket.
type conn struct {
	buffer, control []byte
	unread          []byte
	// received holds the descriptors that came with what has been read.
	received []int
	unsent   []byte
}

func newConn() *conn {
	return &conn{buffer: make([]byte, 64<<10), control: make([]byte, syscall.CmsgSpace(2*4))}
}

// next returns between 1 and limit bytes, which are valid until the next call.
func (c *conn) next(limit int64) ([]byte, error) {
	for len(c.unread) == 0 {
		if err := c.fill(); err != nil && err != syscall.EINTR {
			return nil, err
		}
	}
	chunk := c.unread[:min(limit, int64(len(c.unread)))]
	c.unread = c.unread[len(chunk):]
	return chunk, nil
}

func (c *conn) fill() error {
	// While runs follow closely, this is the cheaper wait. The one below lets an
	// idle slot sleep soundly.
	if err := poll([]pollFD{readable(socketFD)}, 50*time.Millisecond); err != nil {
		return err
	}
	n, controlSize, _, _, err := syscall.Recvmsg(socketFD, c.buffer, c.control, 0)
	if err != nil {
		return err
	}
	if n == 0 {
		return io.EOF
	}
	c.unread = c.buffer[:n]
	messages, err := syscall.ParseSocketControlMessage(c.control[:controlSize])
	for _, m := range messages {
		fds, _ := syscall.ParseUnixRights(&m)
		for _, fd := range fds {
			syscall.CloseOnExec(fd)
		}
		c.received = append(c.received, fds...)
	}
	return err
}

func (c *conn) read(n int) ([]byte, error) {
	data := make([]byte, 0, n)
	for len(data) < n {
		chunk, err := c.next(int64(n - len(data)))
		if err != nil {
			return nil, err
		}
		data = append(data, chunk...)
	}
	return data, nil
}

// receive reads the next frame of that kind. Any other is a cancellation that
// has been acted on already, or that came too late.
func (c *conn) receive(want Kind, m Message) error {
	for {
		header, err := c.read(HeaderSize)
		if err != nil {
			return err
		}
		kind, n := ParseHeader(header)
		body, err := c.read(n)
		if err != nil {
			return err
		}
		if kind == want {
			Decode(body, m)
			return nil
		}
	}
}

func (c *conn) queue(kind Kind, body []byte) {
	c.unsent = append(appendHeader(c.unsent, kind, len(body)), body...)
}

// send sends all that is queued, and then a frame.
func (c *conn) send(kind Kind, m Message) error {
	c.unsent = AppendFrame(c.unsent, kind, m)
	return c.flush(0)
}

// flush sends what is queued; with MSG_DONTWAIT, as much as there is room for.
func (c *conn) flush(flags int) error {
	for len(c.unsent) > 0 {
		n, err := syscall.SendmsgN(socketFD, c.unsent, nil, nil, flags|noSignal)
		switch err {
		case nil:
			c.unsent = c.unsent[:copy(c.unsent, c.unsent[n:])]
		case syscall.EINTR:
		case syscall.EAGAIN:
			return nil
		default:
			return err
		}
	}
	return nil
}
