package cache

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	filesFolder  = "files"
	manifestFile = "manifest"
)

// Lookup returns the folder of an entry, if it is there and intact. The folder
// stays until the release of a Hold that was taken before.
func (c *Cache) Lookup(kind string, key Key) (dir string, ok bool) {
	entry := filepath.Join(c.root, kind, string(key))
	return filepath.Join(entry, filesFolder), c.touch(entry) == nil && intact(kind, entry)
}

// Entry is Lookup, but where there is no entry it has fill make one in an empty
// folder, which is then moved. Goroutines that want the same entry wait for one
// fill. A failed fill stores nothing.
func (c *Cache) Entry(ctx context.Context, kind string, key Key, fill func(dir string) error) (string, error) {
	release, err := c.claim(ctx, kind+"/"+string(key))
	if err != nil {
		return "", err
	}
	defer release()
	dir, ok := c.Lookup(kind, key)
	if ok {
		return dir, nil
	}
	draft, err := os.MkdirTemp(c.temp, kind)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	files := filepath.Join(draft, filesFolder)
	if err := os.Mkdir(files, 0o755); err != nil {
		return "", err
	}
	if err := fill(files); err != nil {
		return "", err
	}
	if err := c.publish(kind, draft, filepath.Dir(dir)); err != nil {
		return "", fmt.Errorf("store in the cache: %w", err)
	}
	return dir, nil
}

func (c *Cache) claim(ctx context.Context, name string) (release func(), err error) {
	done := make(chan struct{})
	for {
		other, taken := c.filling.LoadOrStore(name, done)
		if !taken {
			return func() {
				c.filling.Delete(name)
				close(done)
			}, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (c *Cache) publish(kind, draft, entry string) error {
	if err := makeReadable(filepath.Join(draft, filesFolder)); err != nil {
		return err
	}
	manifest, err := describe(kind, draft)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(draft, manifestFile), manifest, 0o644); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(entry), 0o700); err != nil {
		return err
	}
	c.grown.Add(diskSize(draft))
	return locked(c.root, exclusive, func() error {
		// Another process may have been quicker, and be using its entry by now.
		if !intact(kind, entry) {
			if err := os.RemoveAll(entry); err != nil {
				return err
			}
			if err := os.Rename(draft, entry); err != nil {
				return err
			}
		}
		return stamp(entry, time.Now())
	})
}

// makeReadable undoes the umask: runs may have another user than gavel. The cache
// folder itself keeps others out.
func makeReadable(dir string) error {
	return walk(dir, func(path string, info fs.FileInfo) error {
		mode := fs.FileMode(0o644)
		if info.IsDir() || info.Mode()&0o100 != 0 {
			mode = 0o755
		}
		if info.Mode().Perm() == mode || info.Mode()&fs.ModeSymlink != 0 {
			return nil
		}
		return os.Chmod(path, mode)
	})
}

func intact(kind, entry string) bool {
	recorded, err := os.ReadFile(filepath.Join(entry, manifestFile))
	if err != nil {
		return false
	}
	found, err := describe(kind, entry)
	return err == nil && bytes.Equal(recorded, found)
}

// describe lists an entry's files with a checksum of each. Reading all of a
// toolchain's would cost much of what it saves, so there the time of the last
// write stands in.
func describe(kind, entry string) ([]byte, error) {
	var manifest []byte
	err := walk(filepath.Join(entry, filesFolder), func(path string, info fs.FileInfo) (err error) {
		var size, mark int64
		switch {
		case !info.Mode().IsRegular():
		case kind == Toolchains:
			size, mark = info.Size(), info.ModTime().UnixNano()
		default:
			size, mark, err = checksum(path)
		}
		manifest = fmt.Appendf(manifest, "%v %d %d %q\n", info.Mode(), size, mark, path[len(entry):])
		return err
	})
	return manifest, err
}

func checksum(path string) (size, sum int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	hash := crc32.NewIEEE()
	size, err = io.Copy(hash, file)
	return size, int64(hash.Sum32()), err
}

func walk(dir string, visit func(path string, info fs.FileInfo) error) error {
	return filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		return visit(path, info)
	})
}

const recordFile = "record.json"

// Record is Entry for a fill that also has a value to keep, as JSON.
func Record[T any](ctx context.Context, c *Cache, kind string, key Key, fill func(dir string) (T, error)) (value T, dir string, err error) {
	dir, err = c.Entry(ctx, kind, key, func(dir string) error {
		value, err := fill(dir)
		if err != nil {
			return err
		}
		data, err := json.Marshal(value)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, recordFile), data, 0o644)
	})
	if err != nil {
		return value, "", err
	}
	data, err := os.ReadFile(filepath.Join(dir, recordFile))
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, dir, err
}
