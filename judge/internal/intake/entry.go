package intake

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/archive"
)

// entry is a file or folder, on disk or in a zip.
type entry struct {
	name string
	// fullName is its path in the upload, as reports show it.
	fullName string
	folder   bool
	size     int64
	junk     bool
	// refused, where set, says why it must not be read, as in "is encrypted".
	refused string

	// On disk. path leads through no link, but may itself be one.
	path string
	link bool

	// In a zip.
	zipped   *archive.Entry
	children []*entry
}

func (e *entry) isZip() bool {
	return !e.folder && strings.EqualFold(path.Ext(e.name), ".zip")
}

func (e *entry) holdsEntries() bool { return e.folder || e.isZip() }

// fullNames names the entry, or for the folder that joins a student's files, those.
func (e *entry) fullNames() []string {
	if e.fullName != "" {
		return []string{e.fullName}
	}
	var names []string
	for _, child := range e.children {
		names = append(names, child.fullName)
	}
	return slices.Compact(names)
}

// diskName makes a name on disk the same as that name in a zip.
func (r *reader) diskName(name string) string {
	if !utf8.ValidString(name) {
		name = archive.DecodeName(name, r.Encoding)
		r.UnknownEncoding = r.UnknownEncoding || r.Encoding == nil
	}
	return norm.NFC.String(name)
}

func resolve(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// entryAt returns what a path leads to, as yet without a name.
func entryAt(path string) (*entry, error) {
	target, err := resolve(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return nil, err
	}
	e := diskEntry(target, info)
	// A link named like a program must not lead to answers.toml, which the compile
	// error would then quote.
	if !e.folder && !strings.EqualFold(filepath.Ext(path), filepath.Ext(target)) {
		e.refused = "is a link to a file of another kind"
	}
	return e, nil
}

func diskEntry(path string, info fs.FileInfo) *entry {
	e := &entry{folder: info.IsDir(), size: info.Size(), path: path}
	if e.link = info.Mode()&fs.ModeSymlink != 0; e.link {
		e.refused = "is a link that leads outside, or nowhere"
	} else if !e.folder && !info.Mode().IsRegular() {
		e.refused = "is not a regular file"
	}
	return e
}

// anywhere is the bound on the links of a problem's author.
const anywhere = string(os.PathSeparator)

// follow returns what a link leads to, if that is below bound. Otherwise it returns
// the entry itself, which for a link is a refused one.
func (e *entry) follow(bound string) *entry {
	if !e.link {
		return e
	}
	target, err := entryAt(e.path)
	if err != nil || !strings.HasPrefix(target.path, strings.TrimSuffix(bound, anywhere)+anywhere) {
		return e
	}
	target.name, target.fullName, target.junk = e.name, e.fullName, e.junk
	return target
}

// openFile neither follows a link nor waits on a pipe that has taken a file's place.
func (e *entry) openFile() (*os.File, error) {
	return os.OpenFile(e.path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
}

// content reads a file whose size the caller has checked.
func (e *entry) content() ([]byte, error) {
	var in io.ReadCloser
	var err error
	if e.zipped != nil {
		in, err = e.zipped.Open()
	} else {
		in, err = e.openFile()
	}
	var data []byte
	if err == nil {
		defer in.Close()
		// One byte more lets a zip's reader get as far as its checksum.
		data, err = io.ReadAll(io.LimitReader(in, e.size+1))
	}
	if err != nil && e.zipped != nil {
		return nil, errors.New("is damaged in the zip")
	}
	return data, err
}

// reason words an error to follow the name of the file that it is about.
func reason(err error) string {
	var pathErr *fs.PathError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "does not exist"
	case errors.As(err, &pathErr):
		return "cannot be read: " + pathErr.Err.Error()
	}
	return err.Error()
}

// list returns what a folder or zip holds, by name, with junk marked.
func (r *reader) list(e *entry) ([]*entry, error) {
	entries, err := r.listAll(e)
	if err != nil {
		return nil, err
	}
	r.entries += len(entries)
	if r.isToolFolder(entries) {
		return nil, errToolFolder
	}
	for _, child := range entries {
		child.fullName, child.junk = cmp.Or(child.fullName, path.Join(e.fullName, child.name)), r.isJunk(child)
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return strings.Compare(a.name, b.name) })
	return entries, nil
}

func (r *reader) listAll(e *entry) ([]*entry, error) {
	switch {
	case e.refused != "":
		return nil, errors.New(e.refused)
	case e.isZip():
		return r.listZip(e)
	case e.path == "":
		return e.children, nil
	}
	listed, err := os.ReadDir(e.path)
	entries := make([]*entry, 0, len(listed))
	for _, d := range listed {
		info, err := d.Info()
		if errors.Is(err, fs.ErrNotExist) { // an editor's file may be gone already
			continue
		}
		child := &entry{}
		if err == nil {
			child = diskEntry(filepath.Join(e.path, d.Name()), info)
		} else {
			child.refused = reason(err)
		}
		child.name = r.diskName(d.Name())
		entries = append(entries, child)
	}
	return entries, err
}

func (r *reader) listZip(e *entry) ([]*entry, error) {
	if e.size > r.limit.zipped {
		return nil, fmt.Errorf("is a zip of more than %s", human.Bytes(r.limit.zipped))
	}
	r.zipped += e.size
	data, err := e.content()
	if err != nil {
		return nil, err
	}
	return r.zipEntries(bytes.NewReader(data), int64(len(data)))
}

// zipEntries arranges a zip's flat list as folders, and returns those at its top.
func (r *reader) zipEntries(zip io.ReaderAt, size int64) ([]*entry, error) {
	listed, err := archive.List(zip, size, r.limit.allEntries, r.Encoding)
	folders := map[string]*entry{".": {}}
	var folder func(name string) *entry
	folder = func(name string) *entry {
		if folders[name] == nil {
			parent := folder(path.Dir(name))
			folders[name] = &entry{name: path.Base(name), folder: true}
			parent.children = append(parent.children, folders[name])
		}
		return folders[name]
	}
	for i, z := range listed {
		r.UnknownEncoding = r.UnknownEncoding || z.Guessed
		if z.Mode.IsDir() {
			if z.Refused == "" {
				folder(z.Name)
			}
			continue
		}
		e := &entry{name: path.Base(z.Name), size: z.Size, refused: z.Refused, zipped: &listed[i]}
		if e.refused == "" && z.Mode&fs.ModeSymlink != 0 {
			e.refused = "is a link in a zip, and is not followed"
		}
		parent := folder(path.Dir(z.Name))
		parent.children = append(parent.children, e)
	}
	return folders["."].children, err
}
