package statement

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/gavel/gavel/internal/markdown"
)

type mathsRenderer struct{}

func (mathsRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(markdown.KindFormula, renderMaths)
	r.Register(markdown.KindFormulaBlock, renderMaths)
}

func renderMaths(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	f, inline := node.(*markdown.Formula)
	if !inline {
		f = &markdown.Formula{TeX: node.Lines().Value(source), Display: true}
	}
	class := "math"
	if f.Display {
		class = "math display"
	}
	_, err := w.WriteString(`<span class="` + class + `">` + string(util.EscapeHTML(bytes.TrimSpace(f.TeX))) + "</span>")
	return ast.WalkContinue, err
}
