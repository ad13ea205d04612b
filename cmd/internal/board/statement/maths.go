package statement

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	kindFormula      = ast.NewNodeKind("Formula")
	kindFormulaBlock = ast.NewNodeKind("FormulaBlock")

	displaySign = []byte("$$")
)

// formula is maths within a paragraph.
type formula struct {
	ast.BaseInline
	tex     []byte
	display bool
}

func (*formula) Kind() ast.NodeKind              { return kindFormula }
func (f *formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// formulaBlock is maths between lines of $$, whose own lines may look like Markdown.
type formulaBlock struct{ ast.BaseBlock }

func (*formulaBlock) Kind() ast.NodeKind              { return kindFormulaBlock }
func (*formulaBlock) IsRaw() bool                     { return true }
func (f *formulaBlock) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

type inlineMaths struct{}

func (inlineMaths) Trigger() []byte { return []byte("$") }

// Parse takes $...$ as maths where no space stands just inside either sign and no
// digit follows, so that "$5 or $10" stays money.
func (inlineMaths) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	f := &formula{display: bytes.HasPrefix(line, displaySign)}
	sign := []byte("$")
	if f.display {
		sign = displaySign
	} else if len(line) < 2 || util.IsSpace(line[1]) {
		return nil
	}
	startLine, start := reader.Position()
	reader.Advance(len(sign))
	for line, _ = reader.PeekLine(); line != nil; line, _ = reader.PeekLine() {
		end := indexUnescaped(line, sign)
		if end < 0 {
			f.tex = append(f.tex, line...)
			reader.AdvanceLine()
			continue
		}
		f.tex = append(f.tex, line[:end]...)
		after := line[end+len(sign):]
		if len(f.tex) == 0 || !f.display && (util.IsSpace(f.tex[len(f.tex)-1]) || len(after) > 0 && util.IsNumeric(after[0])) {
			break
		}
		reader.Advance(end + len(sign))
		return f
	}
	reader.SetPosition(startLine, start)
	return nil
}

func indexUnescaped(line, sign []byte) int {
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' {
			i++
		} else if bytes.HasPrefix(line[i:], sign) {
			return i
		}
	}
	return -1
}

type blockMaths struct{}

func (blockMaths) Trigger() []byte                             { return []byte("$") }
func (blockMaths) Close(ast.Node, text.Reader, parser.Context) {}
func (blockMaths) CanInterruptParagraph() bool                 { return false }
func (blockMaths) CanAcceptIndentedLine() bool                 { return false }

func (blockMaths) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); string(bytes.TrimSpace(line)) != "$$" {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return &formulaBlock{}, parser.NoChildren
}

func (blockMaths) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	reader.AdvanceToEOL()
	if tex, last := bytes.CutSuffix(util.TrimRightSpace(line), displaySign); last {
		node.Lines().Append(segment.WithStop(segment.Stop - (len(line) - len(tex))))
		return parser.Close
	}
	node.Lines().Append(segment)
	return parser.Continue | parser.NoChildren
}

type mathsRenderer struct{}

func (mathsRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(kindFormula, renderMaths)
	r.Register(kindFormulaBlock, renderMaths)
}

func renderMaths(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	f, inline := node.(*formula)
	if !inline {
		f = &formula{tex: node.Lines().Value(source), display: true}
	}
	class := "math"
	if f.display {
		class = "math display"
	}
	_, err := w.WriteString(`<span class="` + class + `">` + string(util.EscapeHTML(bytes.TrimSpace(f.tex))) + "</span>")
	return ast.WalkContinue, err
}
