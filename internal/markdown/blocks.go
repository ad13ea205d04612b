package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/gavel/gavel/internal/lazy"
)

// Markdown finds lists and tables before it looks for formulas. This file keeps it
// from finding them inside one.

// blockParsers returns the usual parsers, none of which starts a block within a
// formula that a paragraph has opened with $$.
func blockParsers() []util.PrioritizedValue {
	parsers, scan := append(parser.DefaultBlockParsers(), util.Prioritized(blockMaths{}, 750)), &formulaScan{}
	for i, p := range parsers {
		parsers[i].Value = outsideFormulas{p.Value.(parser.BlockParser), scan}
	}
	return parsers
}

type outsideFormulas struct {
	parser.BlockParser
	scan *formulaScan
}

func (p outsideFormulas) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, line := reader.PeekLine()
	if paragraph, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph); ok && p.scan.inFormula(paragraph, reader.Source(), line.Start) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// formulaScan remembers how far a paragraph has been searched for $$.
type formulaScan struct {
	paragraph *ast.Paragraph
	end       int
}

var emptyLine = lazy.Regexp(`\n[ \t>]*\r?\n`)

func (s *formulaScan) inFormula(paragraph *ast.Paragraph, source []byte, offset int) bool {
	if s.paragraph != paragraph {
		s.paragraph, s.end = paragraph, paragraph.Lines().At(0).Start
	}
	for s.end <= offset {
		start := indexUnescaped(source[s.end:offset], displaySign)
		if start < 0 {
			s.end = offset
			return false
		}
		inCode := bytes.Count(source[s.end:s.end+start], []byte("`"))%2 == 1
		s.end += start + len(displaySign)
		if size := indexUnescaped(source[s.end:], displaySign); size >= 0 && !inCode && !emptyLine().Match(source[s.end:s.end+size]) {
			s.end += size + len(displaySign)
		}
	}
	return true
}

// tablesWithFormulas parses tables from a copy of the source in which the bars of
// formulas and code are blanked out. The cells that it finds still refer to the real source.
type tablesWithFormulas struct{ masked []byte }

var (
	delimiterRow = lazy.Regexp(`^[ \t|:]*-[-\s|:]*$`)
	// rowSpan finds code and formulas, by the rule of inlineMaths but for a digit after it.
	rowSpan = lazy.Regexp(`\\.|\x60[^\x60]+\x60|\$\$.+?\$\$|\$[^\s$](?:(?:\\.|[^$\\])*[^\s$\\])?\$`)
)

func (t tablesWithFormulas) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	var rows [][]byte
	columns := 0
	for _, line := range paragraph.Lines().Sliced(0, paragraph.Lines().Len()) {
		row := t.masked[line.Start:line.Stop]
		if rows = append(rows, row); columns == 0 && delimiterRow().Match(row) {
			columns = countCells(row)
		}
	}
	if columns == 0 {
		return
	}
	for _, row := range rows {
		// A row that fits as it is keeps its cells, as in |5$|10$|.
		if countCells(row) > columns {
			copy(row, rowSpan().ReplaceAllFunc(row, blankBars))
		}
	}
	extension.NewTableParagraphTransformer().Transform(paragraph, text.NewReader(t.masked), pc)
}

func blankBars(match []byte) []byte {
	blanked := bytes.Clone(match)
	for i, b := range match {
		// The table parser has to see an escaped bar, to drop its backslash from code.
		if b == '|' && (match[0] == '$' || match[i-1] != '\\') {
			blanked[i] = '.'
		}
	}
	return blanked
}

func countCells(row []byte) int {
	row = bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(row), []byte("|")), []byte("|"))
	return bytes.Count(row, []byte("|")) - bytes.Count(row, []byte(`\|`)) + 1
}
