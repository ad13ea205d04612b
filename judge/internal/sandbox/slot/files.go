package slot

import (
	"errors"
	"io"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

func (r *run) place(f Input) error {
	name, mode := r.box.scratch+"/"+f.Name, uint32(0o644)
	if f.Executable {
		mode = 0o755
	}
	if err := os.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	fd, err := unix.Open(name, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC|unix.O_CLOEXEC|OwnOpen, mode)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	for part := f.Name; r.box.SwitchUser && part != "."; part = path.Dir(part) {
		if err := unix.Chown(r.box.scratch+"/"+part, Nobody, Nobody); err != nil {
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
		if info, err := os.Lstat(r.box.scratch + "/" + part); err != nil || !info.IsDir() {
			return nil
		}
	}
	// Holes and hard links can make a tree far larger than the room that it takes.
	room := r.Limits.Scratch + placedSize(r.Request)
	return r.keepFolder(r.box.scratch+"/"+r.KeepFrom, r.KeepTo, &room)
}

// sendResultFile sends the file, or notes why there is none. As for keep, what is
// checked here cannot change.
func (r *run) sendResultFile(o *Outcome) error {
	for part := r.ResultFile; part != "."; part = path.Dir(part) {
		if info, err := os.Lstat(r.box.scratch + "/" + part); err == nil && info.Mode()&os.ModeSymlink != 0 {
			o.NoResult = "is a link"
			return nil
		}
	}
	name := r.box.scratch + "/" + r.ResultFile
	switch info, err := os.Lstat(name); {
	case err != nil:
		o.NoResult = "is missing"
	case !info.Mode().IsRegular():
		o.NoResult = "is not a regular file"
	case info.Size() > r.Limits.Output:
		r.broke, o.ResultTooLarge = OutputLimit, true
	default:
		fd, err := open(name, unix.O_RDONLY)
		if errors.Is(err, unix.EACCES) {
			o.NoResult = "may not be read"
			return nil
		} else if err != nil {
			return err
		}
		defer unix.Close(fd)
		for {
			n, err := rawFile(fd).Read(r.buffer)
			if err == io.EOF {
				break
			} else if err != nil {
				return err
			}
			r.conn.queueOutput(KindResult, r.buffer[:n])
			if err := r.conn.flush(0); err != nil {
				return err
			}
		}
	}
	return nil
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
	if info.Mode()&0o100 != 0 || r.box.Level == Landlock {
		mode = 0o755
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|OwnOpen, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// resetFolder leaves an empty folder at dir, whatever a run has done to it.
func resetFolder(dir string) error {
	if unix.Rmdir(dir) != nil {
		// Another goroutine means another thread, which has no filter to disable chmod.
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
		makeRemovable(parent, path.Base(dir))
		parent.Close()
	}
	return os.RemoveAll(dir)
}

// makeRemovable gives the owner access to each folder. The removal reports failures.
func makeRemovable(parent *os.Root, name string) {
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
			makeRemovable(root, e.Name())
		}
	}
}

// entryCost is what a file or folder counts for, at least, against Limits.Scratch.
const entryCost = 4096

// overflows says that the tree at dir takes more than room. A folder that cannot
// be listed might hold anything, so it counts as too much.
func overflows(dir string, room *int64) bool {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return !errors.Is(err, os.ErrNotExist) && !errors.Is(err, unix.ENOTDIR)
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
