package blob

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/text"
)

// ErrNotText says that content which should be text is not UTF-8, nor UTF-16 with
// a byte order mark.
var ErrNotText = errors.New("is not UTF-8 text")

const (
	kind        = "inputs"
	contentFile = "content"
	hashFile    = "sha256"

	// Blobs up to smallSize stay in memory, until a store holds memoryBudget of them.
	smallSize    = 64 << 10
	memoryBudget = 24 << 20
)

// Store takes snapshots, so that an edit during a run cannot put a result under
// the wrong hash. They last as long as the caller's hold on the cache.
type Store struct {
	Cache *cache.Cache

	inMemory atomic.Int64
}

type Form bool

const (
	// Text is cleaned, and gets a final newline unless it is empty.
	Text Form = false
	// Raw is taken byte for byte.
	Raw Form = true
)

// FromBytes returns data in the form. It always stays in memory.
func FromBytes(data []byte, form Form) (Blob, error) {
	if form == Raw {
		return Of(data), nil
	}
	data = text.Clean(data)
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return Blob{}, ErrNotText
	}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	return Of(data), nil
}

func (s *Store) File(ctx context.Context, path string, form Form) (Blob, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Blob{}, err
	}
	if !info.Mode().IsRegular() {
		return Blob{}, &os.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	return s.Snapshot(ctx, Blob{Path: path, Size: info.Size()}, form)
}

// Snapshot returns a lasting copy of source in the form.
func (s *Store) Snapshot(ctx context.Context, source Blob, form Form) (Blob, error) {
	if s.fits(source.Size) {
		data, err := source.Bytes()
		if err != nil {
			return Blob{}, err
		}
		return FromBytes(data, form)
	}
	before, err := source.Sum()
	if err != nil {
		return Blob{}, err
	}
	return s.Made(ctx, cache.NewKey(before, form), form, func(keep func(Blob) error) error {
		if err := keep(source); err != nil {
			return err
		}
		if after, err := source.Sum(); err != nil || after != before {
			return errors.Join(err, fmt.Errorf("%s changed while it was being read", source.Path))
		}
		return nil
	})
}

// Fetch returns the raw content of that hash, which fetch supplies where the cache
// lacks it. Taking a snapshot of the blob later finds this same entry.
func (s *Store) Fetch(ctx context.Context, hash string, fetch func(io.Writer) error) (Blob, error) {
	return s.Made(ctx, cache.NewKey(hash, Raw), Raw, func(keep func(Blob) error) error {
		spool := &Spool{Dir: s.Cache.TempDir()}
		defer spool.Close()
		if err := fetch(spool); err != nil {
			return err
		}
		if sum, err := spool.Blob().Sum(); err != nil || sum != hash {
			return errors.Join(err, fmt.Errorf("what came for %s has the hash %s", hash, sum))
		}
		return keep(spool.Blob())
	})
}

// Path returns a file with the content of a blob that has its hash.
func (s *Store) Path(ctx context.Context, b Blob) (string, error) {
	dir, err := s.entry(ctx, cache.NewKey(b.Hash, Raw), Raw, func(keep func(Blob) error) error { return keep(b) })
	return filepath.Join(dir, contentFile), err
}

// Producer makes content and passes it to keep, after which it need not last.
type Producer func(keep func(Blob) error) error

// Made returns the blob stored under key, or else produces and stores it.
func (s *Store) Made(ctx context.Context, key cache.Key, form Form, produce Producer) (Blob, error) {
	dir, err := s.entry(ctx, key, form, produce)
	if err != nil {
		return Blob{}, err
	}
	path := filepath.Join(dir, contentFile)
	info, err := os.Stat(path)
	if err != nil {
		return Blob{}, err
	}
	if s.fits(info.Size()) {
		data, err := os.ReadFile(path)
		return Of(data), err
	}
	hash, err := os.ReadFile(filepath.Join(dir, hashFile))
	return Blob{Path: path, Size: info.Size(), Hash: string(hash)}, err
}

func (s *Store) entry(ctx context.Context, key cache.Key, form Form, produce Producer) (string, error) {
	return s.Cache.Entry(ctx, kind, key, func(dir string) error {
		return produce(func(source Blob) error {
			return source.Read(func(r *io.SectionReader) error { return write(dir, r, form) })
		})
	})
}

func (s *Store) fits(size int64) bool {
	return size <= smallSize && s.inMemory.Add(size) <= memoryBudget
}

func write(dir string, r io.Reader, form Form) error {
	file, err := os.Create(filepath.Join(dir, contentFile))
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	w := bufio.NewWriterSize(io.MultiWriter(file, hash), copyBuffer)
	if form == Raw {
		_, err = io.Copy(w, r)
	} else {
		err = copyText(w, bufio.NewReaderSize(r, copyBuffer))
	}
	if err := errors.Join(err, w.Flush(), file.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, hashFile), hex.AppendEncode(nil, hash.Sum(nil)), 0o644)
}

// copyText is FromBytes for a stream.
func copyText(w io.Writer, r io.Reader) error {
	lines := &lineWriter{to: w}
	_, err := io.Copy(lines, transform.NewReader(text.NewReader(r), encoding.UTF8Validator))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return ErrNotText
	}
	if err == nil && lines.open {
		_, err = w.Write([]byte("\n"))
	}
	return err
}

type lineWriter struct {
	to io.Writer
	// open says that the last line has no newline yet.
	open bool
}

func (w *lineWriter) Write(p []byte) (int, error) {
	if bytes.IndexByte(p, 0) >= 0 {
		return 0, ErrNotText
	}
	if len(p) > 0 {
		w.open = p[len(p)-1] != '\n'
	}
	return w.to.Write(p)
}
