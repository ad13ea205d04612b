package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"

	"golang.org/x/text/encoding"
)

type Entry struct {
	// Name is relative, in composed UTF-8 with forward slashes, and has no "." or
	// ".." in it. Where the stored name was unsafe, this one is only good for display.
	Name string
	Mode fs.FileMode
	Size int64
	// Refused, where set, says why the entry must not be used, as in "is encrypted".
	Refused string
	// Guessed says that the encoding of the name was not known.
	Guessed bool

	file *zip.File
}

// Open returns the content, or a link's target. Reading fails on damage.
func (e Entry) Open() (io.ReadCloser, error) { return e.file.Open() }

// List returns the entries of a zip in their stored order. names is the encoding of
// those that the zip does not mark as UTF-8, or nil if unknown. Its errors complete
// the sentence "the file ...".
func List(r io.ReaderAt, size int64, maxEntries int, names encoding.Encoding) ([]Entry, error) {
	z, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errors.New("is not a zip, or is damaged or cut short")
	}
	if len(z.File) > maxEntries {
		return nil, fmt.Errorf("has %d entries; the limit is %d", len(z.File), maxEntries)
	}
	entries := make([]Entry, 0, len(z.File))
	unclaimed := uint64(size)
	for _, f := range z.File {
		if f.CompressedSize64 > unclaimed {
			return nil, errors.New("has entries that overlap, as a zip bomb does")
		}
		unclaimed -= f.CompressedSize64
		if e := describe(f, names); e.Name != "" {
			entries = append(entries, e)
		}
	}
	refuseClashes(entries)
	return entries, nil
}

// maxSize caps Entry.Size, far past every limit, so that sums cannot overflow.
const maxSize = math.MaxInt64 >> 22

func describe(f *zip.File, names encoding.Encoding) Entry {
	stored, guessed := storedName(f, names)
	e := Entry{Mode: f.Mode(), Size: int64(min(f.UncompressedSize64, maxSize)), Guessed: guessed, file: f}
	e.Name, e.Refused = cleanName(stored)
	if strings.HasSuffix(stored, `\`) {
		e.Mode |= fs.ModeDir
	}
	const encrypted = 0x1
	switch {
	case e.Refused != "":
	case e.Mode.IsDir():
	case f.Flags&encrypted != 0:
		e.Refused = "is encrypted"
	case f.Method != zip.Store && f.Method != zip.Deflate:
		e.Refused = fmt.Sprintf("is compressed by method %d, not by deflate", f.Method)
	case e.Mode.Type()&^(fs.ModeSymlink|fs.ModeNamedPipe) != 0:
		// A pipe passes: it is how zip marks a file that it read from stdin.
		e.Refused = "is not a regular file"
	}
	return e
}

// refuseClashes refuses every file whose name another entry has too, since it
// is not known which one was meant.
func refuseClashes(entries []Entry) {
	files, folders := map[string]int{}, map[string]bool{}
	for _, e := range entries {
		if e.Mode.IsDir() {
			folders[e.Name] = true
		} else {
			files[e.Name]++
		}
		for i, c := range e.Name {
			if c == '/' {
				folders[e.Name[:i]] = true
			}
		}
	}
	for i, e := range entries {
		if e.Refused == "" && !e.Mode.IsDir() && (files[e.Name] > 1 || folders[e.Name]) {
			entries[i].Refused = "is in the zip more than once"
		}
	}
}
