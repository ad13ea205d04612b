package statement

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

var (
	comment = regexp.MustCompile(`(?s)<!--.*?(?:-->|$)`)
	// keptTag matches, once escaped, the tags that Markdown has no other way to say.
	// One that is left open ends with its paragraph.
	keptTag = regexp.MustCompile(`(?i)&lt;(/?su[bp]|br) ?/?&gt;`)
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
	return keptTag.ReplaceAllString(string(util.EscapeHTML(comment.ReplaceAll(html, nil))), "<$1>")
}
