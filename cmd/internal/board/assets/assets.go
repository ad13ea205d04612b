// Package assets serves the board's styles and scripts.
//
// The files in static are ours, and are served as they are. Those in generated are
// bundled from npm packages by go generate, and are not committed. A board works
// without them: the editor is then a textarea, and maths is shown as TeX.
package assets

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
)

//go:generate npm ci --prefix editor --ignore-scripts --no-audit --no-fund
//go:generate go run bundle.go

//go:embed static all:generated
var embedded embed.FS

// Set is the files, under an address that changes when any of them does.
type Set struct {
	prefix string
	files  map[string]file
}

type file struct {
	plain   []byte
	gzipped func() []byte
}

// Load reads the embedded files.
func Load() (*Set, error) {
	paths, err := fs.Glob(embedded, "*/[^.]*")
	if err != nil {
		return nil, err
	}
	set, sum := &Set{files: map[string]file{}}, sha256.New()
	for _, name := range paths {
		data, err := embedded.ReadFile(name)
		if err != nil {
			return nil, err
		}
		sum.Write(data)
		set.files[path.Base(name)] = file{data, sync.OnceValue(func() []byte { return compress(data) })}
	}
	set.prefix = fmt.Sprintf("/assets/%x/", sum.Sum(nil)[:6])
	return set, nil
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Write(data)
	w.Close()
	return packed.Bytes()
}

// Prefix is what the address of every file starts with.
func (s *Set) Prefix() string { return s.prefix }

// URL returns the address of a file, or "" where there is no such file.
func (s *Set) URL(name string) string {
	if _, ok := s.files[name]; !ok {
		return ""
	}
	return s.prefix + name
}

func (s *Set) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, s.prefix)
	f, ok := s.files[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	header, body := w.Header(), f.plain
	header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	header.Set("Vary", "Accept-Encoding")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		body = f.gzipped()
	}
	w.Write(body)
}
