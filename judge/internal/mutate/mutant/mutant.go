// Package mutant plants small faults in source code. It goes by tokens alone, so it serves
// every language that has a lexer, and some of its mutants do not compile.
package mutant

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lex"
)

// Kind is a class of faults.
type Kind string

const (
	Comparison Kind = "comparison"
	Bound      Kind = "bound"
	Constant   Kind = "constant"
	Operator   Kind = "operator"
	Narrowing  Kind = "narrowing"
	Statement  Kind = "statement"
)

// Mutant is a source with one fault. It has as many lines as the source.
type Mutant struct {
	Kind Kind
	// Line is the first that differs, and Was and Now are the whole of it.
	Line     int
	Was, Now string
	// MoreLines counts the others, where a type is narrowed throughout.
	MoreLines int

	source string
	edits  []edit
}

// edit replaces the bytes from start to end, within one line.
type edit struct {
	start, end, line int
	text             string
}

// Source returns the whole text of the mutant.
func (m Mutant) Source() string { return apply(m.source, 0, m.edits) }

// apply takes edits that are in order, and a text that starts at that offset.
func apply(text string, offset int, edits []edit) string {
	var b strings.Builder
	done := 0
	for _, e := range edits {
		b.WriteString(text[done:e.start-offset] + e.text)
		done = e.end - offset
	}
	return b.String() + text[done:]
}

// All returns the mutants of a clean source in its order, no two alike. Strings, with what
// they interpolate, and comments stay as they are.
func All(lexer *lex.Lexer, source string) ([]Mutant, error) {
	tokens, err := lexer.Tokens(source)
	if err != nil {
		return nil, err
	}
	c := newCode(source, tokens, dialectOf(lexer.Language))
	for i := range c.tokens {
		if !c.tokens[i].fixed {
			c.swapOperator(i)
			c.swapWord(i)
			c.dropOperator(i)
			c.moveBound(i)
			c.changeConstant(i)
			c.dropStatement(i)
		}
	}
	c.narrowTypes()
	slices.SortStableFunc(c.mutants, func(a, b Mutant) int { return cmp.Compare(a.edits[0].start, b.edits[0].start) })
	type identity struct {
		line, more int
		now        string
	}
	alike := each.Group(c.mutants, func(m Mutant) identity { return identity{m.Line, m.MoreLines, m.Now} })
	return each.Map(alike, func(same []Mutant) Mutant { return same[0] }), nil
}

// maxLine is the length of the longest line to get faults. Longer ones are tables of data.
const maxLine = 1000

func (c *code) add(kind Kind, edits ...edit) {
	first := edits[0]
	start := strings.LastIndexAny(c.source[:first.start], "\r\n") + 1
	was := c.source[start:min(len(c.source), start+maxLine)]
	if end := strings.IndexAny(was, "\r\n"); end >= 0 {
		was = was[:end]
	} else if len(was) == maxLine {
		return
	}
	lines := each.Group(edits, func(e edit) int { return e.line })
	if slices.ContainsFunc(edits, func(e edit) bool { return strings.ContainsAny(c.source[e.start:e.end], "\r\n") }) {
		return
	}
	if now := apply(was, start, lines[0]); now != was {
		c.mutants = append(c.mutants, Mutant{kind, first.line, was, now, len(lines) - 1, c.source, edits})
	}
}

// span is the edit that puts text in place of the tokens from first to last.
func (c *code) span(first, last int, text string) edit {
	return edit{c.tokens[first].start, c.tokens[last].end, c.tokens[first].line, text}
}

func (c *code) replace(kind Kind, i int, texts ...string) {
	for _, text := range texts {
		c.add(kind, c.span(i, i, text))
	}
}

// appendTo puts text after a token.
func (c *code) appendTo(kind Kind, i int, text string) {
	t := c.tokens[i]
	c.add(kind, edit{t.end, t.end, t.line + strings.Count(t.text, "\n"), text})
}
