package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
)

const (
	// A save is several operations. They are over once none has come for settleTime.
	settleTime = 20 * time.Millisecond
	// maxWait bounds the delay, since events in a busy folder may never stop.
	maxWait = 500 * time.Millisecond
)

// fileWatch says when something may have changed in a set of files and folders.
// It watches folders only, because a watch on a file is lost when an editor
// replaces that file.
type fileWatch struct {
	notify  *fsnotify.Watcher
	changes chan struct{}
	// outputs and streams are what gavel itself writes.
	outputs []string
	streams []fs.FileInfo

	mu    sync.Mutex
	roots []string
}

func newFileWatch(outputs ...string) (*fileWatch, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	f := &fileWatch{notify: notify, changes: make(chan struct{}, 1)}
	for _, path := range outputs {
		if path != "" {
			f.outputs = append(f.outputs, absolute(path), resolved(path))
		}
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil {
			f.streams = append(f.streams, info)
		}
	}
	go f.debounce()
	return f, nil
}

func (f *fileWatch) close() { f.notify.Close() }

// watch covers the paths as they are now. Calling it before reading them leaves
// no moment at which a change could be missed.
func (f *fileWatch) watch(paths []string) error {
	var roots []string
	for _, path := range paths {
		// Both a link and what it leads to may change.
		roots = append(roots, resolved(path), filepath.Join(resolved(filepath.Dir(absolute(path))), filepath.Base(absolute(path))))
	}
	roots = each.Distinct(roots)
	f.mu.Lock()
	f.roots = roots
	f.mu.Unlock()
	var full error
	add := func(dir string) {
		if err := f.notify.Add(dir); errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
			full = human.WithHint(fmt.Errorf("cannot watch %s: the system's limit on watched folders is reached", dir), "name a smaller PATH")
		}
	}
	for _, root := range roots {
		parent := filepath.Dir(root)
		for !files.IsDir(parent) {
			parent = filepath.Dir(parent)
		}
		add(parent)
		f.walk(root, func(path string, entry fs.DirEntry) error {
			if entry.IsDir() {
				add(path)
			}
			return nil
		})
	}
	return full
}

// stamp differs whenever a file at or below path does, except in its submissions folder.
func (f *fileWatch) stamp(path string) string {
	var b strings.Builder
	root := resolved(path)
	f.walk(root, func(path string, entry fs.DirEntry) error {
		if path == filepath.Join(root, "submissions") {
			return fs.SkipDir
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			fmt.Fprintln(&b, path, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return b.String()
}

// walk visits what can be read at and below root, except editors' files and gavel's output.
func (f *fileWatch) walk(root string, visit func(path string, entry fs.DirEntry) error) {
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil
		case path == root || !isEditorFile(entry.Name()) && !f.isOutput(path):
			return visit(path, entry)
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}

// isEditorFile recognises what editors and tools leave beside source files.
func isEditorFile(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasSuffix(name, "~") ||
		name == "__pycache__" || name == "node_modules"
}

func (f *fileWatch) isOutput(path string) bool {
	if slices.Contains(f.outputs, path) {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(f.streams, func(stream fs.FileInfo) bool { return os.SameFile(stream, info) })
}

func (f *fileWatch) matters(path string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.ContainsFunc(f.roots, func(root string) bool {
		return within(root, path) || within(path, root) && !isEditorFile(filepath.Base(path)) && !f.isOutput(path)
	})
}

// debounce turns each burst of events into one change.
func (f *fileWatch) debounce() {
	var settled, overdue <-chan time.Time
	for {
		select {
		case e, ok := <-f.notify.Events:
			if !ok {
				return
			}
			if f.matters(e.Name) {
				if settled = time.After(settleTime); overdue == nil {
					overdue = time.After(maxWait)
				}
			}
			continue
		case <-f.notify.Errors: // events were lost
		case <-settled:
		case <-overdue:
		}
		settled, overdue = nil, nil
		select {
		case f.changes <- struct{}{}:
		default:
		}
	}
}
