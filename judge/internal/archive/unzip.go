package archive

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/spec"
)

type Limits struct {
	Entries int
	// Bytes is the size of all entries, unpacked.
	Bytes int64
}

// Unzip unpacks the zip at file into dir, which exists and is empty. Files are
// readable by all and keep their executable bit; links must stay inside dir. What is
// wrong with the zip is a *spec.Fault, and past a limit nothing is written. After an
// error dir is the caller's to remove.
func Unzip(file, dir string, limits Limits) error {
	f, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return &spec.Fault{What: err.Error()}
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	entries, err := List(f, info.Size(), limits.Entries, nil)
	if err == nil {
		err = checkEntries(entries, limits.Bytes)
	}
	if err != nil {
		return &spec.Fault{Where: file, What: err.Error(), Hint: "make the zip again, or give the unpacked folder"}
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return unpacker{file, root}.unpack(entries)
}

func checkEntries(entries []Entry, maxBytes int64) error {
	var total int64
	for _, e := range entries {
		if e.Refused != "" {
			return fmt.Errorf("%s %s", e.Name, e.Refused)
		}
		if total += e.Size; total > maxBytes {
			return fmt.Errorf("unpacks to more than the limit of %s", human.Bytes(maxBytes))
		}
	}
	return nil
}

type unpacker struct {
	file string
	root *os.Root
}

func (u unpacker) unpack(entries []Entry) error {
	for _, e := range entries {
		err := u.create(e)
		var corrupt flate.CorruptInputError
		if errors.Is(err, zip.ErrChecksum) || errors.Is(err, zip.ErrFormat) ||
			errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, &corrupt) {
			return &spec.Fault{Where: u.file, What: e.Name + " is damaged", Hint: "make or download the zip again"}
		}
		if err != nil {
			return err
		}
	}
	// A link may lead through other links, so each is tried once all exist.
	for _, e := range entries {
		if e.Mode&fs.ModeSymlink == 0 {
			continue
		}
		if _, err := u.root.Stat(e.Name); err != nil {
			return u.badLink(e)
		}
	}
	return nil
}

func (u unpacker) badLink(e Entry) error {
	return &spec.Fault{Where: u.file, What: e.Name + " is a link to something that is not in the zip",
		Hint: "put the file itself in its place"}
}

// create needs no guard against writing through a link: List refuses a link that
// another entry uses as a folder, and the root confines the rest.
func (u unpacker) create(e Entry) error {
	if e.Mode.IsDir() {
		return u.root.MkdirAll(e.Name, 0o755)
	}
	if err := u.root.MkdirAll(path.Dir(e.Name), 0o755); err != nil {
		return err
	}
	content, err := e.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if e.Mode&fs.ModeSymlink != 0 {
		return u.link(e, content)
	}
	mode := fs.FileMode(0o644)
	if e.Mode&0o100 != 0 {
		mode = 0o755
	}
	out, err := u.root.OpenFile(e.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Close())
}

func (u unpacker) link(e Entry, content io.Reader) error {
	const maxTarget = 1023
	if e.Size == 0 || e.Size > maxTarget {
		return u.badLink(e)
	}
	target, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	return u.root.Symlink(norm.NFC.String(string(target)), e.Name)
}
