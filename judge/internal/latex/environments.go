package latex

import (
	"slices"
	"strconv"
	"strings"
)

const drawingNote = "*(There is a drawing here that this page cannot show.)*"

// environmentArguments counts the arguments, all about layout, that follow \begin.
var environmentArguments = map[string]int{
	"figure": 0, "table": 0, "itemize": 0, "enumerate": 0, "description": 0, "tabular": 0, "longtable": 0,
	"minipage": 1, "subfigure": 1, "multicols": 1, "tabularx": 1, "wrapfigure": 2, "wraptable": 2,
}

// mathsEnvironments gives the form that each takes inside a formula.
var mathsEnvironments = map[string]string{
	"equation": "", "displaymath": "", "align": "aligned", "flalign": "aligned", "eqnarray": "aligned",
	"gather": "gathered", "multline": "gathered",
}

func (s *scope) environment(starred string) {
	name := strings.TrimSuffix(starred, "*")
	if starred == "tabular*" {
		name = "tabularx"
	}
	if n, ok := environmentArguments[name]; ok {
		s.skipArguments(n)
	}
	body := s.until(cmd("end"))
	s.argument()
	if inner, ok := mathsEnvironments[name]; ok {
		if inner != "" {
			body = slices.Concat([]token{cmd("begin"), char("{" + inner + "}")}, body, []token{cmd("end"), char("{" + inner + "}")})
		}
		s.formula(body, true)
		return
	}
	switch name {
	case "math":
		s.formula(body, false)
	case "itemize", "description":
		s.list(body, "- ")
	case "enumerate":
		s.list(body, "1. ")
	case "tabular", "tabularx", "longtable":
		s.table(body)
	case "quote", "quotation", "verse":
		s.out.block(indent(strings.Join(s.blocks(body, s.style), "\n\n"), "> ", "> "))
	case "tikzpicture", "pspicture", "picture":
		s.out.block(drawingNote)
	case "Input", "Output", "Interaction":
		s.heading(2, name)
		s.out.block(s.blocks(body, s.style)...)
	default:
		inner := s.style
		inner.inTableFloat = inner.inTableFloat || name == "table" || name == "wraptable"
		s.out.block(s.blocks(body, inner)...)
	}
}

// split cuts tokens at each separator that is outside inner groups and environments.
func (s *scope) split(tokens []token, separators ...token) (parts [][]token) {
	for r := s.newReader(tokens); ; {
		part, last := r.cut(func(t token) bool { return slices.Contains(separators, t) })
		if parts = append(parts, part); last.kind == end {
			return parts
		}
	}
}

func (s *scope) list(body []token, marker string) {
	parts := s.split(body, cmd("item"))
	s.out.block(s.blocks(parts[0], s.style)...)
	var items []string
	for _, item := range parts[1:] {
		r := s.newReader(item)
		if label, given := r.option(); given {
			item = slices.Concat([]token{cmd("textbf"), char("{")}, label, []token{char("}"), {space, " "}}, r.until(token{}))
		}
		items = append(items, indent(strings.Join(s.blocks(item, s.style), "\n\n"), marker, strings.Repeat(" ", len(marker))))
	}
	s.out.block(strings.Join(items, "\n"))
}

// maxColumns bounds a table, each of whose rows a page fills up to the widest.
const maxColumns = 40

func (s *scope) table(body []token) {
	r := s.newReader(body)
	alignments := s.alignments(r.argument())
	var rows [][]string
	columns, hasHeader := 0, false
	for _, row := range s.split(r.until(token{}), cmd(`\`), cmd("tabularnewline")) {
		r := s.newReader(row)
		r.skipArguments(0)
		r.skipSpace()
		cells := s.cells(r.until(token{}))
		if strings.Join(cells, "") == "" {
			continue
		}
		// Only a rule under the first row makes it a header.
		hasHeader = hasHeader || len(rows) == 1 && (slices.Contains(row, cmd("hline")) || slices.Contains(row, cmd("midrule")))
		rows, columns = append(rows, cells), max(columns, len(cells))
	}
	if s.oneLine || columns > maxColumns || columns == 0 {
		for _, row := range rows {
			s.out.block(strings.Join(row, " "))
		}
		return
	}
	if !hasHeader {
		rows = slices.Insert(rows, 0, nil)
	}
	rows[0] = append(rows[0], make([]string, columns-len(rows[0]))...)
	rows = slices.Insert(rows, 1, append(alignments, slices.Repeat([]string{"---"}, columns)...)[:columns])
	var lines []string
	for _, row := range rows {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	s.out.block(strings.Join(lines, "\n"))
}

// alignments turns a table's preamble into the delimiters of a Markdown table.
func (s *scope) alignments(preamble []token) (delimiters []string) {
	for r := s.newReader(preamble); r.peek().kind != end; {
		switch r.next().text {
		case "{":
			r.until(char("}"))
		case "l", "p", "m", "b", "X":
			delimiters = append(delimiters, "---")
		case "c":
			delimiters = append(delimiters, ":-:")
		case "r":
			delimiters = append(delimiters, "--:")
		}
	}
	return delimiters
}

func (s *scope) cells(row []token) (cells []string) {
	inner := s.style
	inner.inCell = true
	for _, cell := range s.split(row, char("&")) {
		cells = append(cells, s.line(cell, inner))
		// Markdown has no cell that spans columns, so empty ones follow it.
		if i := slices.Index(cell, cmd("multicolumn")); i >= 0 {
			r := s.newReader(cell[i+1:])
			span, _ := strconv.Atoi(plain(r.argument()))
			cells = append(cells, make([]string, min(max(span, 1), maxColumns)-1)...)
		}
	}
	return cells
}
