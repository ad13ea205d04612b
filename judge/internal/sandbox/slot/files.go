package slot

import (
	"errors"
	"io"
	"os"
	"path"
	"syscall"
)

// placeFiles copies the request's files into the scratch folder.
func (r *run) placeFiles() error {
	for _, f := range r.Files {
		if err := r.place(f); err != nil {
			return during("put "+f.Name+" in the scratch folder", err)
		}
	}
	return nil
}

func (r *run) place(f Input) error {
	name, mode := r.jail.scratch+"/"+f.Name, uint32(0o644)
	if f.Executable {
		mode = 0o755
	}
	if path.Dir(f.Name) != "." {
		if err := os.MkdirAll(path.Dir(name), 0o755); err != nil {
			return err
		}
	}
	fd, err := syscall.Open(name, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_TRUNC|syscall.O_CLOEXEC, mode)
	if err != nil {
		return err
	}
	defer syscall.Close(fd)
	for part := f.Name; r.jail.SwitchUser && part != "."; part = path.Dir(part) {
		if err := syscall.Chown(r.jail.scratch+"/"+part, Nobody, Nobody); err != nil {
			return err
		}
	}
	return r.copyInput(fd, f)
}

// placedSize returns the room that the request's files take, in whole pages.
func placedSize(r *Request) (size int64) {
	block := int64(os.Getpagesize())
	for _, f := range r.Files {
		size += (f.Size + block - 1) / block * block
	}
	return size
}

// keep copies files out of the scratch folder. Nothing of the run is alive any
// more, so what is checked here cannot change.
func (r *run) keep() error {
	for part := r.KeepFrom; part != "."; part = path.Dir(part) {
		if info, err := os.Lstat(r.jail.scratch + "/" + part); err != nil || !info.IsDir() {
			return nil
		}
	}
	// Holes and hard links can make a tree far larger than the room that it takes.
	room := r.Limits.Scratch + placedSize(r.Request)
	return r.keepFolder(r.jail.scratch+"/"+r.KeepFrom, r.KeepTo, &room)
}

func (r *run) keepFolder(from, to string, room *int64) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, e := range entries {
		from, to := from+"/"+e.Name(), to+"/"+e.Name()
		if e.IsDir() {
			if err = os.MkdirAll(to, 0o755); err == nil {
				err = r.keepFolder(from, to, room)
			}
		} else if e.Type().IsRegular() {
			err = r.keepFile(from, to, room)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) keepFile(from, to string, room *int64) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if *room -= info.Size(); *room < 0 {
		r.broke = OutputLimit
		return nil
	}
	mode := os.FileMode(0o644)
	// Under Landlock chmod does nothing, so a linker cannot mark its output.
	if info.Mode()&0o100 != 0 || r.jail.Level == Landlock {
		mode = 0o755
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// renewFolder leaves an empty folder at dir, whatever a run has made of it.
func renewFolder(dir string) error {
	if syscall.Rmdir(dir) != nil {
		// Another goroutine means another thread, where no filter disarms chmod.
		done := make(chan error)
		go func() { done <- RemoveTree(dir) }()
		if err := <-done; err != nil {
			return err
		}
	}
	return os.Mkdir(dir, 0o700)
}

// RemoveTree is os.RemoveAll for a tree whose folders may deny their owner access.
func RemoveTree(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	if parent, err := os.OpenRoot(path.Dir(dir)); err == nil {
		unlock(parent, path.Base(dir))
		parent.Close()
	}
	return os.RemoveAll(dir)
}

// unlock opens up what it can. What it cannot, the removal reports.
func unlock(parent *os.Root, name string) {
	_ = parent.Chmod(name, 0o700)
	root, err := parent.OpenRoot(name)
	if err != nil {
		return
	}
	defer root.Close()
	dir, err := root.Open(".")
	if err != nil {
		return
	}
	entries, _ := dir.ReadDir(-1)
	dir.Close()
	for _, e := range entries {
		if e.IsDir() {
			unlock(root, e.Name())
		}
	}
}

// entryCost is what a file or folder counts for, at least, against Limits.Scratch.
const entryCost = 4096

// overflows says that the tree at dir takes more than room. A folder that cannot
// be listed might hold anything, so it does.
func overflows(dir string, room *int64) bool {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return !errors.Is(err, os.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
	}
	for _, e := range entries {
		info, err := e.Info()
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		if err != nil {
			return true
		}
		if *room -= max(info.Size(), entryCost); *room < 0 || e.IsDir() && overflows(dir+"/"+e.Name(), room) {
			return true
		}
	}
	return false
}

// scratchRoom returns how much a scratch folder on disk may hold.
func scratchRoom(r *Request) int64 {
	return r.Limits.Scratch + placedSize(r) + int64(len(r.Files))*entryCost
}
