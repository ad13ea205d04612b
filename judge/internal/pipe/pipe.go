// Package pipe connects two programs by pipes, and lets the judge decide when each
// sees the other end. Neither ever gets SIGPIPE.
package pipe

import (
	"bytes"
	"io"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/blob"
)

// Pipe carries what one program writes to another. The judge holds both ends open,
// so the reader sees end of file only after CloseWrite.
type Pipe struct {
	// Write is the one program's stdout, and Read the other's stdin.
	Write, Read *os.File

	// direct leads to Read past any tap.
	direct  *os.File
	relayed sync.WaitGroup
}

// New makes a pipe. With a tap, all that is written goes through the judge and
// is copied there; without one it goes straight to the reader.
func New(tap io.Writer) (*Pipe, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &Pipe{Read: read, Write: write, direct: write}
	if tap == nil {
		return p, nil
	}
	var tapped *os.File
	if tapped, p.Write, err = os.Pipe(); err != nil {
		read.Close()
		write.Close()
		return nil, err
	}
	p.relayed.Go(func() {
		defer tapped.Close()
		defer write.Close()
		// It fails only once Close has closed the reader's end.
		_, _ = io.Copy(io.MultiWriter(tap, write), tapped)
	})
	return p, nil
}

// CloseWrite gives the reader end of file, once it has read what was written.
func (p *Pipe) CloseWrite() { p.Write.Close() }

// Drain reads in place of a reader that has ended, so that the writer never blocks.
// It returns at end of file, or with true once more than limit bytes have come.
func (p *Pipe) Drain(limit int64) (overflowed bool) {
	n, _ := io.CopyN(io.Discard, p.Read, limit+1)
	return n > limit
}

func (p *Pipe) Unread() bool {
	readable := []unix.PollFd{{Fd: int32(p.Read.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(readable, 0)
	// A signal interrupts even a poll that does not wait.
	for err == unix.EINTR {
		_, err = unix.Poll(readable, 0)
	}
	return err != nil || readable[0].Revents&unix.POLLIN != 0
}

// Offer puts a space on a pipe that is empty and still open. A reader that takes it
// wants more than it has been sent.
func (p *Pipe) Offer() error {
	_, err := p.direct.WriteString(" ")
	return err
}

// Close closes both ends, and waits until the tap has all that it will get.
func (p *Pipe) Close() {
	p.CloseWrite()
	p.Read.Close()
	p.relayed.Wait()
}

// Transcript merges the taps of two pipes, and keeps its start and end.
type Transcript struct {
	mu   sync.Mutex
	ends blob.Ends
	// open is the tap whose last line has no newline yet.
	open *tap
}

// NewTranscript keeps that many bytes at each end.
func NewTranscript(keep int) *Transcript {
	return &Transcript{ends: blob.Ends{Keep: keep}}
}

// Tap returns a writer whose lines start with prefix in the transcript.
func (t *Transcript) Tap(prefix string) io.Writer { return &tap{t, prefix} }

// Bytes returns the transcript without its last newline.
func (t *Transcript) Bytes() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return bytes.TrimSuffix(t.ends.Bytes(), []byte("\n"))
}

type tap struct {
	transcript *Transcript
	prefix     string
}

func (w *tap) Write(p []byte) (int, error) {
	t := w.transcript
	t.mu.Lock()
	defer t.mu.Unlock()
	for line := range bytes.Lines(p) {
		if t.open != nil && t.open != w {
			t.ends.Write([]byte("\n"))
		}
		if t.open != w {
			t.ends.Write([]byte(w.prefix))
		}
		t.ends.Write(line)
		if t.open = w; line[len(line)-1] == '\n' {
			t.open = nil
		}
	}
	return len(p), nil
}
