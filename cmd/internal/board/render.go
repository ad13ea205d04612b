package board

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
)

// Each file in templates/pages defines the "main" of templates/layout.html.
//
//go:embed templates
var templates embed.FS

// frame is what the layout shows around a page.
type frame struct {
	Site, Title, Path string
	User              Viewer
	XP                int
	CSRF, Nonce       string
	Closed            bool
	// Next is the page to come back to from a form in the frame.
	Next   string
	Notice notice
	News   news
	// Contest is the one that the page belongs to, if any.
	Contest     *contestBar
	HasContests bool
	Alerts      []alert
	Error       string
	// Page is what the page's own template shows.
	Page any
}

// parsePages panics at a mistake in a template, which any test would meet.
func (b *Board) parsePages() map[string]*template.Template {
	layout := template.Must(template.New("layout.html").Funcs(b.templateFuncs()).ParseFS(templates, "templates/*.html"))
	files, _ := templates.ReadDir("templates/pages")
	pages := map[string]*template.Template{}
	for _, file := range files {
		pages[file.Name()] = template.Must(template.Must(layout.Clone()).ParseFS(templates, "templates/pages/"+file.Name()))
	}
	return pages
}

// render answers with a page, or for a script with the page's "fragment" alone. If
// failure is a refusal, the page shows it. Any other failure is returned.
func (b *Board) render(r *request, name, title string, page any, failure error) error {
	f := frame{Site: b.options.Title, Title: title, Path: r.URL.Path, User: r.viewer, Nonce: r.nonce, Closed: b.options.Closed, Page: page}
	f.Contest, f.HasContests, f.Alerts = newContestBar(r.viewer, r.contest), len(b.contests.All()) > 0, b.alerts(r.viewer)
	status := http.StatusOK
	if refused := asRefusal(failure); refused != nil {
		status, f.Error = refused.status, refused.text
	} else if failure != nil {
		return failure
	}
	if r.viewer.ID != 0 {
		f.XP, f.CSRF = b.standings.XP(r.viewer.ID, b.shares()), r.csrfToken()
	}
	if r.viewer.ID != 0 && !r.wantsFragment() {
		var err error
		if f.News, err = b.news(r.viewer); err != nil {
			return err
		}
		if f.Notice = b.takeNotice(r); r.Method == http.MethodGet {
			f.Next = r.URL.RequestURI()
		}
	}
	t := b.pages[name+".html"]
	if fragment := t.Lookup("fragment"); fragment != nil && r.wantsFragment() {
		t = fragment
	}
	var html bytes.Buffer
	if err := t.Execute(&html, f); err != nil {
		return err
	}
	return r.send(status, "text/html; charset=utf-8", html.Bytes())
}

func (b *Board) page(r *request, name, title string, page any) error {
	return b.render(r, name, title, page, nil)
}
