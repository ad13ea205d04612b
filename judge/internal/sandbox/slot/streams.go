package slot

import (
	"cmp"
	"errors"
	"io"
	"math"

	"golang.org/x/sys/unix"
)

// stream is the slot's end of a pipe from the run. Output goes through pipes, so
// that it is never the run's memory. The slot holds the other end too, and so
// never waits for a leftover child to close it.
type stream struct {
	fd     int
	kind   Kind
	wanted bool
	// room is how many more bytes the output limit allows.
	room int64
}

// openStreams returns the run's descriptors, from 0 up.
func (r *run) openStreams() (fds []int, err error) {
	add := func(kind Kind, wanted bool, room int64) {
		ends, pipeErr := newPipe()
		if pipeErr != nil {
			err = wrap("make a pipe", pipeErr)
			return
		}
		r.open = append(r.open, ends[:]...)
		r.streams = append(r.streams, &stream{ends[0], kind, wanted, room})
		fds = append(fds, ends[1])
	}
	if r.Piped {
		if len(r.conn.passedFDs) != 2 {
			return nil, errors.New("the run's pipes did not arrive")
		}
		fds = append(fds, r.conn.passedFDs...)
	} else {
		stdin, err := r.box.stdin(r.Stdin, func(fd int) error { return r.copyInput(fd, r.Stdin) })
		if err != nil {
			return nil, wrap("prepare the input", err)
		}
		r.open, fds = append(r.open, stdin), append(fds, stdin)
		add(KindStdout, r.Stdout, r.Limits.Output)
	}
	add(KindStderr, r.Stderr, math.MaxInt64)
	if r.Result {
		add(KindResult, true, r.Limits.Output)
	}
	return fds, err
}

// readStream reads a stream once, and says whether more may be waiting.
func (r *run) readStream(s *stream) (more bool) {
	n, err := unix.Read(s.fd, r.buffer)
	if n <= 0 {
		return err == unix.EINTR
	}
	allowed := min(int64(n), s.room)
	if s.room -= allowed; allowed < int64(n) {
		r.broke = OutputLimit
	}
	if s.wanted && allowed > 0 {
		r.conn.queueOutput(s.kind, r.buffer[:allowed])
	}
	return true
}

func (r *run) forward(ready []unix.PollFd) error {
	for i, fd := range ready {
		if fd.Revents != 0 {
			r.readStream(r.streams[i])
		}
	}
	if r.conn.Unsent.Len() < chunkSize {
		return nil
	}
	return r.conn.flush(unix.MSG_DONTWAIT)
}

// drain reads what the run left in its pipes.
func (r *run) drain() error {
	for _, s := range r.streams {
		for r.readStream(s) {
			if r.conn.Unsent.Len() < maxUnsent {
				continue
			}
			if err := r.conn.flush(0); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyInput writes an input to fd through a small buffer: the kernel counts the
// slot's own peak memory into that of the processes that it starts.
func (r *run) copyInput(fd int, in Input) error {
	var source io.Reader = r.conn.Wire
	if in.Path != "" {
		file, err := open(in.Path, unix.O_RDONLY)
		if err != nil {
			return err
		}
		defer unix.Close(file)
		source = rawFile(file)
	}
	n, err := io.CopyBuffer(rawFile(fd), io.LimitReader(source, in.Size), r.buffer)
	if err == nil && n < in.Size {
		err = io.ErrUnexpectedEOF
	}
	return wrap("copy "+cmp.Or(in.Path, "the data"), err)
}
