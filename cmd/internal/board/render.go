package board

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/gavel/gavel/cmd/internal/store"
)

// Each file in templates/pages defines the "main" of templates/layout.html.
//
//go:embed templates
var templates embed.FS

// frame is what the layout shows around a page.
type frame struct {
	Site, Title, Path string
	User              store.User
	XP                int
	CSRF, Nonce       string
	Closed            bool
	// Page is what the page's own template shows.
	Page any
}

func (b *Board) parsePages() (map[string]*template.Template, error) {
	layout, err := template.New("layout.html").Funcs(b.templateFuncs()).ParseFS(templates, "templates/*.html")
	if err != nil {
		return nil, err
	}
	files, err := fs.Glob(templates, "templates/pages/*.html")
	if err != nil {
		return nil, err
	}
	pages := map[string]*template.Template{}
	for _, file := range files {
		page, err := template.Must(layout.Clone()).ParseFS(templates, file)
		if err != nil {
			return nil, err
		}
		pages[strings.TrimSuffix(path.Base(file), ".html")] = page
	}
	return pages, nil
}

// render answers with a page, or for a script with the page's "fragment" alone.
func (b *Board) render(r *request, status int, name, title string, page any) error {
	f := frame{Site: b.options.Title, Title: title, Path: r.URL.Path, User: r.user, Nonce: r.nonce, Closed: b.options.Closed, Page: page}
	if r.user.ID != 0 {
		f.XP, f.CSRF = b.standings.XP(r.user.ID, b.shares()), r.csrfToken()
	}
	t := b.pages[name]
	if fragment := t.Lookup("fragment"); fragment != nil && r.wantsFragment() {
		t = fragment
	}
	var html bytes.Buffer
	if err := t.Execute(&html, f); err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(status)
	r.w.Write(html.Bytes())
	return nil
}

func (b *Board) page(r *request, name, title string, page any) error {
	return b.render(r, http.StatusOK, name, title, page)
}
