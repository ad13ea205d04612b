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

// Log maps keys to short values in files that only grow, so that storing a result
// costs one write and an interrupted run loses nothing. Each record is a line with
// a checksum of its own; a later one replaces an earlier one.
//
// The files are the pages of a tree. Once a page is full, records go to one of its
// 16 children, by the next digit of their key's hash. So finding a key reads a few
// small pages, however much the log holds.
type Log struct {
	cache *Cache
	dir   string
	// seed makes checksums cover the log's name, so that records hold in no other log.
	seed uint32

	mu    sync.Mutex
	pages map[string]*page
	// file is the page that Put wrote to last.
	file *os.File
}

type page struct {
	path    string
	records map[Key][]byte
	size    int
}

const (
	checksumDigits = 8
	fullPage       = 32 << 10
)

// Log opens the log of that key, which may be empty. It is safe for concurrent use.
func (c *Cache) Log(key Key) *Log {
	l := &Log{cache: c, dir: filepath.Join(c.root, "results", string(key)), seed: crc32.ChecksumIEEE([]byte(key)), pages: map[string]*page{}}
	_ = c.touch(l.dir) // Put makes a log that is not there
	return l
}

// Get returns the value of a key. It does not see what this Log has put.
func (l *Log) Get(key Key) ([]byte, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	value, found, _ := l.find(key)
	return value, found
}

// Put appends a value that has no newline in it. A full disk only loses the record.
func (l *Log) Put(key Key, value []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _, last := l.find(key)
	l.write(last, key, value)
}

// Close closes the file, if Put opened one.
func (l *Log) Close() {
	if l.file != nil {
		l.file.Close()
		l.file = nil
	}
}

// find goes down to the page that takes new records of the key.
func (l *Log) find(key Key) (value []byte, found bool, last *page) {
	name := "page" + l.checksum([]byte(key))
	for end := len("page"); end <= len(name) && (last == nil || last.size >= fullPage); end++ {
		last = l.page(name[:end])
		if newer, ok := last.records[key]; ok {
			value, found = newer, true
		}
	}
	return value, found, last
}

// page reads a page when it is first needed.
func (l *Log) page(name string) *page {
	if p, ok := l.pages[name]; ok {
		return p
	}
	p := &page{path: filepath.Join(l.dir, name), records: map[Key][]byte{}}
	data, _ := os.ReadFile(p.path)
	l.pages[name], p.size = p, len(data)
	lines := 0
	for line := range bytes.Lines(data) {
		if key, value, ok := l.parse(bytes.TrimSuffix(line, []byte("\n"))); ok {
			p.records[key] = value
			lines++
		}
	}
	// A full page must stay full, or its children would not be found.
	if lines > 4*len(p.records) && p.size < fullPage {
		os.Remove(p.path)
		p.size = 0
		for key, value := range p.records {
			l.write(p, key, value)
		}
	}
	return p
}

func (l *Log) write(p *page, key Key, value []byte) {
	if l.file == nil || l.file.Name() != p.path {
		l.Close()
		if p.size == 0 {
			_ = os.MkdirAll(l.dir, 0o700)
			l.cache.grown.Add(2 * blockSize) // the page, and perhaps the folder
		}
		var err error
		if l.file, err = os.OpenFile(p.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err != nil {
			return
		}
	}
	// The newline comes first, so that a torn record does not spoil the next.
	record := fmt.Appendf(nil, "%s %s", key, value)
	written, _ := l.file.Write(fmt.Appendf(nil, "\n%s%s", l.checksum(record), record))
	p.size += written
	l.cache.grown.Add(int64(written))
}

func (l *Log) parse(line []byte) (key Key, value []byte, ok bool) {
	if len(line) < checksumDigits || string(line[:checksumDigits]) != l.checksum(line[checksumDigits:]) {
		return "", nil, false
	}
	name, value, ok := bytes.Cut(line[checksumDigits:], []byte(" "))
	return Key(name), value, ok
}

func (l *Log) checksum(record []byte) string {
	return fmt.Sprintf("%0*x", checksumDigits, crc32.Update(l.seed, crc32.IEEETable, record))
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
