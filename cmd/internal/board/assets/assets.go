// Package assets serves the board's styles and scripts.
//
// The files in static are ours, and are served as they are. Those in generated are
// bundled from npm packages by go generate, and are not committed. A board works
// without them: the editor is then a textarea, and maths is shown as TeX.
package assets

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/klauspost/compress/gzhttp"
)

//go:generate npm ci --prefix editor --ignore-scripts --no-audit --no-fund
//go:generate go run bundle.go

//go:embed static all:generated
var embedded embed.FS

// load returns the files of both folders by base name, since their scripts import each other.
// The prefix changes when any file does, so browsers may cache them for ever.
var load = sync.OnceValues(func() (files map[string][]byte, prefix string) {
	files, sum := map[string][]byte{}, sha256.New()
	// Embedded files can always be listed and read.
	paths, _ := fs.Glob(embedded, "*/[^.]*")
	for _, name := range paths {
		data, _ := embedded.ReadFile(name)
		sum.Write(data)
		files[path.Base(name)] = data
	}
	return files, fmt.Sprintf("/assets/%x/", sum.Sum(nil)[:6])
})

// URL returns the address of a file, or "" where there is no such file.
func URL(name string) string {
	if files, prefix := load(); files[name] != nil {
		return prefix + name
	}
	return ""
}

func Serve(mux *http.ServeMux) {
	files, prefix := load()
	for name, data := range files {
		mux.Handle("GET "+prefix+name, gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
		})))
	}
}
