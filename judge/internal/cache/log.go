package cache

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"
)

// Log maps keys to short values in one file that only grows, so that storing a
// result costs one write and an interrupted run loses nothing. Each record is a
// line with a checksum of its own; a later one replaces an earlier one.
type Log struct {
	cache   *Cache
	path    string
	records map[Key][]byte

	mu   sync.Mutex
	file *os.File
}

const checksumDigits = 8

// Log reads the log of that key, which may be empty. It is safe for concurrent use.
func (c *Cache) Log(key Key) *Log {
	l := &Log{cache: c, path: filepath.Join(c.root, "results", string(key)), records: map[Key][]byte{}}
	if c.touch(l.path) != nil {
		return l
	}
	data, _ := os.ReadFile(l.path)
	lines := 0
	for line := range bytes.Lines(data) {
		if key, value, ok := l.parse(bytes.TrimSuffix(line, []byte("\n"))); ok {
			l.records[key] = value
			lines++
		}
	}
	if lines > 4*len(l.records) {
		l.compact()
	}
	return l
}

// Get returns what the log held for key when it was read.
func (l *Log) Get(key Key) ([]byte, bool) {
	value, ok := l.records[key]
	return value, ok
}

// Put appends a value that has no newline in it. A full disk only loses the record.
func (l *Log) Put(key Key, value []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil {
		_ = os.MkdirAll(filepath.Dir(l.path), 0o700)
		var err error
		if l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err != nil {
			return
		}
		l.cache.grown.Add(blockSize)
	}
	written, _ := l.file.Write(l.format(key, value))
	l.cache.grown.Add(int64(written))
}

func (l *Log) Close() {
	if l.file != nil {
		l.file.Close()
	}
}

// format starts with the newline, so that a torn record does not spoil the next.
func (l *Log) format(key Key, value []byte) []byte {
	record := fmt.Appendf(nil, "%s %s", key, value)
	return fmt.Appendf(nil, "\n%s%s", l.checksum(record), record)
}

func (l *Log) parse(line []byte) (key Key, value []byte, ok bool) {
	if len(line) < checksumDigits || string(line[:checksumDigits]) != l.checksum(line[checksumDigits:]) {
		return "", nil, false
	}
	name, value, ok := bytes.Cut(line[checksumDigits:], []byte(" "))
	return Key(name), value, ok
}

// checksum covers the log's name, so that records hold in no other log.
func (l *Log) checksum(record []byte) string {
	name := crc32.ChecksumIEEE([]byte(filepath.Base(l.path)))
	return fmt.Sprintf("%0*x", checksumDigits, crc32.Update(name, crc32.IEEETable, record))
}

func (l *Log) compact() {
	os.Remove(l.path)
	for key, value := range l.records {
		l.Put(key, value)
	}
}

// Load is Get for a value in JSON, and says whether there was one.
func (l *Log) Load(key Key, value any) bool {
	data, ok := l.Get(key)
	return ok && json.Unmarshal(data, value) == nil
}

func (l *Log) Store(key Key, value any) {
	if data, err := json.Marshal(value); err == nil {
		l.Put(key, data)
	}
}
