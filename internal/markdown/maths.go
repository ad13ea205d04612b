package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	KindFormula      = ast.NewNodeKind("Formula")
	KindFormulaBlock = ast.NewNodeKind("FormulaBlock")

	displaySign = []byte("$$")
)

// Formula is maths within a paragraph.
type Formula struct {
	ast.BaseInline
	TeX     []byte
	Display bool
}

func (*Formula) Kind() ast.NodeKind              { return KindFormula }
func (f *Formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// FormulaBlock is maths between lines of $$, whose own lines may look like Markdown.
type FormulaBlock struct{ ast.BaseBlock }

func (*FormulaBlock) Kind() ast.NodeKind              { return KindFormulaBlock }
func (*FormulaBlock) IsRaw() bool                     { return true }
func (f *FormulaBlock) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

type inlineMaths struct{}

func (inlineMaths) Trigger() []byte { return []byte("$") }

// Parse takes $...$ as maths where no space stands just inside either sign and no
// digit follows, so that "$5 or $10" stays money.
func (inlineMaths) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	f := &Formula{Display: bytes.HasPrefix(line, displaySign)}
	sign := []byte("$")
	if f.Display {
		sign = displaySign
	} else if len(line) < 2 || util.IsSpace(line[1]) {
		return nil
	}
	startLine, start := reader.Position()
	reader.Advance(len(sign))
	for line, _ = reader.PeekLine(); line != nil; line, _ = reader.PeekLine() {
		end := indexUnescaped(line, sign)
		if end < 0 {
			f.TeX = append(f.TeX, line...)
			reader.AdvanceLine()
			continue
		}
		f.TeX = append(f.TeX, line[:end]...)
		after := line[end+len(sign):]
		if len(f.TeX) == 0 || !f.Display && (util.IsSpace(f.TeX[len(f.TeX)-1]) || len(after) > 0 && util.IsNumeric(after[0])) {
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
	return &FormulaBlock{}, parser.NoChildren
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
