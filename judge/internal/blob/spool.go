package blob

import (
	"os"
	"slices"
)

const spoolMemory = 1 << 20

// Spool collects a stream: in memory at first, then in a file in Dir.
type Spool struct {
	Dir string

	data []byte
	file *os.File
	size int64
}

func (s *Spool) Write(p []byte) (n int, err error) {
	s.size += int64(len(p))
	if s.size <= spoolMemory {
		s.data = append(s.data, p...)
		return len(p), nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.Dir, "spool"); err != nil {
			return 0, err
		}
		// A checker may run as another user. Dir keeps everyone else out.
		if err := s.file.Chmod(0o644); err != nil {
			return 0, err
		}
		if _, err := s.file.Write(s.data); err != nil {
			return 0, err
		}
		s.data = nil
	}
	return s.file.Write(p)
}

// Blob returns what was written. It is valid until Close.
func (s *Spool) Blob() Blob {
	if s.file != nil {
		return Blob{Path: s.file.Name(), Size: s.size}
	}
	return Blob{Data: s.data, Size: s.size}
}

func (s *Spool) Close() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}

// Ends keeps the first and the last Keep bytes of a stream.
type Ends struct {
	Keep int

	head, tail []byte
	size       int64
}

func (e *Ends) Write(p []byte) (int, error) {
	e.size += int64(len(p))
	toHead := min(len(p), e.Keep-len(e.head))
	e.head = append(e.head, p[:toHead]...)
	e.tail = append(e.tail, p[max(toHead, len(p)-e.Keep):]...)
	if len(e.tail) > 2*e.Keep {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-e.Keep:]...)
	}
	return len(p), nil
}

func (e *Ends) Size() int64 { return e.size }

// Bytes returns the two ends, with a line "…" between them if anything was dropped.
func (e *Ends) Bytes() []byte {
	if e.size <= int64(2*e.Keep) {
		return slices.Concat(e.head, e.tail)
	}
	return slices.Concat(e.head, []byte("\n…\n"), e.tail[len(e.tail)-e.Keep:])
}
