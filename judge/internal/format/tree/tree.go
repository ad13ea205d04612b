// Package tree reads the files of a problem package, and refuses any name or link that
// leads out of it. Every error is a *spec.Fault.
package tree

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

// Tree is the only way to a package's files. Names are relative, with slashes.
type Tree struct {
	// Root has no links in it. Shown is the package as the user named it.
	Root, Shown string
	// Slug is the name of the folder, or of the link to it.
	Slug   string
	listed int
}

// Open takes the package in dir. Messages call it shown.
func Open(dir, shown string) (Tree, error) {
	absolute, err := filepath.Abs(dir)
	t := Tree{Shown: shown, Slug: filepath.Base(absolute)}
	if err == nil {
		t.Root, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return t, &spec.Fault{Where: shown, What: err.Error()}
	}
	return t, nil
}

// Problem starts the problem that has that main file.
func (t *Tree) Problem(file string, hints spec.Hints) *spec.Problem {
	p := &spec.Problem{Dir: t.Root, File: filepath.Join(t.Shown, file), Hints: hints}
	p.Slug = t.Slug
	return p
}

func (t *Tree) Fault(name, hint, format string, args ...any) error {
	return &spec.Fault{Where: filepath.Join(t.Shown, name), What: fmt.Sprintf(format, args...), Hint: hint}
}

// Has says whether there is an entry of that name, be it a broken link.
func (t *Tree) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(t.Root, name))
	return err == nil && filepath.IsLocal(name)
}

// resolve returns the real path of a folder or regular file inside the package.
func (t *Tree) resolve(name string) (real string, info fs.FileInfo, err error) {
	if !filepath.IsLocal(name) {
		return "", nil, t.Fault("", "name a file inside it", "the path %q leads out of the package", name)
	}
	if real, err = filepath.EvalSymlinks(filepath.Join(t.Root, name)); err == nil {
		info, err = os.Stat(real)
	}
	below, _ := filepath.Rel(t.Root, real)
	switch {
	case errors.Is(err, fs.ErrNotExist) && t.Has(name):
		return "", nil, t.Fault(name, "restore its target, or remove the link", "is a link to nothing")
	case err != nil:
		return "", nil, t.failed(name, err)
	case !filepath.IsLocal(below):
		return "", nil, t.Fault(name, "copy its target into the package", "is a link that leads out of the package")
	case !info.IsDir() && !info.Mode().IsRegular():
		return "", nil, t.Fault(name, "", "is neither a regular file nor a folder")
	}
	return real, info, nil
}

func (t *Tree) failed(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return t.Fault(name, "", "%v", err)
}

// File returns the real path of a regular file.
func (t *Tree) File(name string) (string, error) {
	real, info, err := t.resolve(name)
	if err == nil && info.IsDir() {
		err = t.Fault(name, "", "is a folder, where a file is needed")
	}
	return real, err
}

// IsDir follows links, but only a later call of List or File trusts them.
func (t *Tree) IsDir(name string) bool {
	info, err := os.Stat(filepath.Join(t.Root, name))
	return err == nil && info.IsDir()
}

// List returns a folder's entries in order, under their full names, without those
// that the format treats as absent. A missing folder is empty.
func (t *Tree) List(dir string) ([]string, error) {
	if !t.Has(dir) {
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
		return nil, t.Fault(dir, "look for a link that leads back to a folder above it", "has too many files or levels of folders")
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && name[0] != '-' && name != "__pycache__" && name != "__MACOSX" {
			names = append(names, path.Join(dir, name))
		}
	}
	return names, nil
}

// Walk returns the files at or below name.
func (t *Tree) Walk(name string) ([]string, error) {
	if !t.IsDir(name) {
		return []string{name}, nil
	}
	entries, err := t.List(name)
	var files []string
	for _, entry := range entries {
		below, err := t.Walk(entry)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	return files, err
}

// Read returns files, each under its name relative to dir.
func (t *Tree) Read(dir string, names ...string) ([]spec.File, error) {
	var files []spec.File
	var total int64
	for _, name := range names {
		real, info, err := t.resolve(name)
		if err != nil {
			return nil, err
		}
		if total += info.Size(); total > maxRead {
			return nil, t.Fault(name, "", "takes the size past %d MiB", maxRead>>20)
		}
		data, err := os.ReadFile(real)
		if err != nil {
			return nil, t.failed(name, err)
		}
		files = append(files, spec.File{Name: strings.TrimPrefix(name, dir+"/"), Data: data})
	}
	return files, nil
}

// Bytes returns the content of one file.
func (t *Tree) Bytes(name string) ([]byte, error) {
	files, err := t.Read("", name)
	if err != nil {
		return nil, err
	}
	return files[0].Data, nil
}

// Text returns a file as clean text, and nothing where it is missing.
func (t *Tree) Text(name string) (string, error) {
	if !t.Has(name) {
		return "", nil
	}
	data, err := t.Bytes(name)
	return string(text.Clean(data)), err
}

func (t *Tree) First(names ...string) string {
	if i := slices.IndexFunc(names, t.Has); i >= 0 {
		return names[i]
	}
	return ""
}
