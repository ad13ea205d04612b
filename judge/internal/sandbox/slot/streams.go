package slot

import (
	"errors"
	"math"
	"syscall"
)

// stream is the slot's end of a pipe from the run. Output goes through pipes, so
// that it is never the run's memory. The slot holds the other end too, and so
// never waits for a stray child to close it.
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
			err = during("make a pipe", pipeErr)
			return
		}
		r.open = append(r.open, ends[:]...)
		r.streams = append(r.streams, &stream{ends[0], kind, wanted, room})
		fds = append(fds, ends[1])
	}
	if r.Piped {
		if len(r.received) != 2 {
			return nil, errors.New("the run's pipes did not arrive")
		}
		fds = append(fds, r.received...)
	} else {
		stdin, err := r.jail.stdin(r.Stdin, func(fd int) error { return r.copyInput(fd, r.Stdin) })
		if err != nil {
			return nil, during("prepare the input", err)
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

// take reads a stream once, and says whether more may be waiting.
func (r *run) take(s *stream) (more bool) {
	n, err := syscall.Read(s.fd, r.chunk)
	if n <= 0 {
		return err == syscall.EINTR
	}
	allowed := min(int64(n), s.room)
	if s.room -= allowed; allowed < int64(n) {
		r.broke = OutputLimit
	}
	if s.wanted && allowed > 0 {
		r.queue(s.kind, r.chunk[:allowed])
	}
	return true
}

// forward reads the streams that are ready, and sends what has piled up.
func (r *run) forward(ready []pollFD) error {
	for i, fd := range ready {
		if fd.revents != 0 {
			r.take(r.streams[i])
		}
	}
	if len(r.unsent) < len(r.chunk) {
		return nil
	}
	return r.flush(syscall.MSG_DONTWAIT)
}

// drain reads what the run left in its pipes.
func (r *run) drain() error {
	for _, s := range r.streams {
		for r.take(s) {
			if len(r.unsent) < backlog {
				continue
			}
			if err := r.flush(0); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyInput writes an input to fd through a small buffer: the kernel counts the
// slot's own peak memory into that of the processes that it starts.
func (r *run) copyInput(fd int, in Input) error {
	next := r.next
	if in.Path != "" {
		source, err := syscall.Open(in.Path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err != nil {
			return during("open "+in.Path, err)
		}
		defer syscall.Close(source)
		next = func(limit int64) ([]byte, error) {
			n, err := syscall.Read(source, r.chunk[:min(limit, int64(len(r.chunk)))])
			if n == 0 {
				err = errors.New("the file has shrunk")
			}
			return r.chunk[:max(n, 0)], during("read "+in.Path, err)
		}
	}
	for left := in.Size; left > 0; {
		chunk, err := next(left)
		if err != nil {
			return err
		}
		left -= int64(len(chunk))
		for len(chunk) > 0 {
			n, err := syscall.Write(fd, chunk)
			if err != nil {
				return err
			}
			chunk = chunk[n:]
		}
	}
	return nil
}
