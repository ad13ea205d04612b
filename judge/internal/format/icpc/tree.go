package icpc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

const (
	// Links between folders can make a small package list without end.
	maxEntries = 1_000_000
	maxDepth   = 32
	// maxRead binds each program or settings file that is held in memory.
	maxRead = 64 << 20
)

// tree is the only way to a package's files. Names are relative, with slashes.
type tree struct {
	// root has no links in it. shown is the package as the user named it.
	root, shown string
	listed      int
}

func (t *tree) fault(name, hint, format string, args ...any) error {
	return &spec.Fault{Where: filepath.Join(t.shown, name), What: fmt.Sprintf(format, args...), Hint: hint}
}

// has says whether there is an entry of that name, be it a broken link.
func (t *tree) has(name string) bool {
	_, err := os.Lstat(filepath.Join(t.root, name))
	return err == nil
}

// resolve returns the real path of a folder or regular file inside the package.
func (t *tree) resolve(name string) (real string, info fs.FileInfo, err error) {
	if real, err = filepath.EvalSymlinks(filepath.Join(t.root, name)); err == nil {
		info, err = os.Stat(real)
	}
	below, _ := filepath.Rel(t.root, real)
	switch {
	case errors.Is(err, fs.ErrNotExist) && t.has(name):
		return "", nil, t.fault(name, "restore its target, or remove the link", "is a link to nothing")
	case err != nil:
		return "", nil, t.failed(name, err)
	case !filepath.IsLocal(below):
		return "", nil, t.fault(name, "copy its target into the package", "is a link that leads out of the package")
	case !info.IsDir() && !info.Mode().IsRegular():
		return "", nil, t.fault(name, "", "is neither a regular file nor a folder")
	}
	return real, info, nil
}

func (t *tree) failed(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return t.fault(name, "", "%v", err)
}

// file returns the real path of a regular file.
func (t *tree) file(name string) (string, error) {
	real, info, err := t.resolve(name)
	if err == nil && info.IsDir() {
		err = t.fault(name, "", "is a folder, where a file is needed")
	}
	return real, err
}

// isDir follows links, but only a later call of list or file trusts them.
func (t *tree) isDir(name string) bool {
	info, err := os.Stat(filepath.Join(t.root, name))
	return err == nil && info.IsDir()
}

// list returns a folder's entries in order, under their full names, without those
// that the format treats as absent. A missing folder is empty.
func (t *tree) list(dir string) ([]string, error) {
	if !t.has(dir) {
		return nil, nil
	}
	real, _, err := t.resolve(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(real)
	if err != nil {
		return nil, t.failed(dir, err)
	}
	if t.listed += len(entries); t.listed > maxEntries || strings.Count(dir, "/") > maxDepth {
		return nil, t.fault(dir, "look for a link that leads back to a folder above it", "has too many files or levels of folders")
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && name[0] != '-' && name != "__pycache__" && name != "__MACOSX" {
			names = append(names, path.Join(dir, name))
		}
	}
	return names, nil
}

// walk returns the files at or below name.
func (t *tree) walk(name string) ([]string, error) {
	if !t.isDir(name) {
		return []string{name}, nil
	}
	entries, err := t.list(name)
	var files []string
	for _, entry := range entries {
		below, err := t.walk(entry)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	return files, err
}

// read returns files, each under its name relative to dir.
func (t *tree) read(dir string, names ...string) ([]spec.File, error) {
	var files []spec.File
	var total int64
	for _, name := range names {
		real, info, err := t.resolve(name)
		if err != nil {
			return nil, err
		}
		if total += info.Size(); total > maxRead {
			return nil, t.fault(name, "", "takes the size past %d MiB", maxRead>>20)
		}
		data, err := os.ReadFile(real)
		if err != nil {
			return nil, t.failed(name, err)
		}
		files = append(files, spec.File{Name: strings.TrimPrefix(name, dir+"/"), Data: data})
	}
	return files, nil
}

// text returns a file as clean text, and nothing where it is missing.
func (t *tree) text(name string) (string, error) {
	if !t.has(name) {
		return "", nil
	}
	files, err := t.read("", name)
	if err != nil {
		return "", err
	}
	return string(text.Clean(files[0].Data)), nil
}

func (t *tree) first(names ...string) string {
	if i := slices.IndexFunc(names, t.has); i >= 0 {
		return names[i]
	}
	return ""
}
