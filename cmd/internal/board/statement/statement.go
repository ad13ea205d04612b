// Package statement turns a problem's Markdown into HTML that is safe in a page and
// loads nothing from elsewhere.
//
// HTML is shown as text, but for sub, sup, br and comments. Maths between $ or $$ comes
// out as its TeX, untouched, in an element of class "math" for a script to typeset. An
// image on another site becomes a link, and so does one in PDF.
package statement

import (
	"html/template"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/internal/markdown"
)

type Statement struct {
	HTML template.HTML
	// Images lists the image files that it shows, relative to the statement's folder.
	Images []string
	Maths  bool
	// Teaser is its first paragraph that has no image.
	Teaser template.HTML

	// refused lists the image files that the board never serves.
	refused []string
}

// Render renders Markdown. The address of an image file starts with imageBase.
func Render(text, imageBase string) Statement {
	source := []byte(text)
	document, engine := markdown.Parse(source, util.Prioritized(mathsRenderer{}, 150), util.Prioritized(tagRenderer{}, 150))
	var s Statement
	teaser := firstTextParagraph(document)
	for _, node := range markdown.Descendants(document) {
		switch node := node.(type) {
		case *ast.Image:
			s.placeImage(node, imageBase)
		case *markdown.Formula, *markdown.FormulaBlock:
			s.Maths = true
		}
	}
	render := func(node ast.Node) template.HTML {
		var html strings.Builder
		engine.Render(&html, source, node) // a builder takes every write
		return template.HTML(html.String())
	}
	s.HTML = render(document)
	if teaser != nil {
		// The page with the teaser does not have the footnotes.
		for _, node := range markdown.Descendants(teaser) {
			if node.Kind() == extast.KindFootnoteLink {
				node.Parent().RemoveChild(node.Parent(), node)
			}
		}
		s.Teaser = render(teaser)
	}
	return s
}

func firstTextParagraph(document ast.Node) ast.Node {
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindParagraph && !slices.ContainsFunc(markdown.Descendants(node), isImage) {
			return node
		}
	}
	return nil
}

func isImage(node ast.Node) bool { return node.Kind() == ast.KindImage }

var (
	comment = lazy.Regexp(`(?s)<!--.*?(?:-->|$)`)
	// keptTag matches, once escaped, the tags that Markdown has no other way to say.
	// One that is left open ends with its paragraph.
	keptTag = lazy.Regexp(`(?i)&lt;(/?su[bp]|br) ?/?&gt;`)
)

// tagRenderer shows HTML as the text that it is. Dropping it would change what a
// statement says: 10<sup>9</sup> to 109, and list<int> to list.
type tagRenderer struct{}

func (tagRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindRawHTML, renderTags)
	r.Register(ast.KindHTMLBlock, renderTags)
}

func renderTags(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var shown string
	switch node := node.(type) {
	case *ast.RawHTML:
		shown = asText(node.Segments.Value(source))
	case *ast.HTMLBlock:
		raw := node.Lines().Value(source)
		if node.HasClosure() {
			raw = append(raw, node.ClosureLine.Value(source)...)
		}
		if shown = asText(raw); !util.IsBlank([]byte(shown)) {
			shown = "<p>" + shown + "</p>\n"
		}
	}
	_, err := w.WriteString(shown)
	return ast.WalkContinue, err
}

func asText(html []byte) string {
	return keptTag().ReplaceAllString(string(util.EscapeHTML(comment().ReplaceAll(html, nil))), "<$1>")
}
