// Package latex turns a problem statement in LaTeX into the Markdown that the board
// shows, with its maths left as TeX between dollar signs.
//
// It reads the source as TeX's tokens, expands the statement's own macros, and
// knows the commands and environments that statements use. Any other command is
// dropped and its arguments stay as text. No input is an error, and the work is
// bounded: a statement that passes the bound is cut short, and says so.
package latex

import (
	"fmt"
	"io/fs"
	"strings"
)

// maxWork bounds the tokens that are read, each time that they are. Tests lower it.
var maxWork = 2 << 20

const (
	// maxSource bounds the statement with all that it includes.
	maxSource   = 256 << 10
	maxMarkdown = 1 << 20
	maxDepth    = 32

	cutShortNote = "*The rest of this statement is too long or too complex to show.*"
)

// Options say where a statement finds what it refers to.
type Options struct {
	// Files has the pictures and included files, which the statement names from the
	// folder Dir. The Markdown names pictures from the root of Files.
	Files fs.FS
	Dir   string
	// Constants are the values of \constant.
	Constants map[string]string
	// Guillemets makes quotation marks of << and >>.
	Guillemets bool
}

// Statement is a converted statement.
type Statement struct {
	// Title is the plain text of \problemname, or empty.
	Title    string
	Markdown string
}

// Convert converts a statement.
func Convert(source string, options Options) Statement {
	labels := map[string]string{}
	s := convert(source, options, labels)
	if len(labels) > 0 {
		// As in LaTeX, a reference may come before its label.
		return convert(source, options, labels)
	}
	return s
}

// converter is the state of one pass over a statement.
type converter struct {
	Options
	// work and source count up to maxWork and maxSource.
	work, source int
	cutShort     bool

	title     string
	macros    map[string]macro
	footnotes []string
	// captions counts the figures and the tables. lastNumber is that of the latest.
	captions   map[string]int
	lastNumber string
	labels     map[string]string
}

func convert(source string, options Options, labels map[string]string) Statement {
	c := &converter{Options: options, macros: map[string]macro{}, captions: map[string]int{}, labels: labels}
	blocks := c.blocks(c.tokenize(source), style{})
	for i, note := range c.footnotes {
		blocks = append(blocks, fmt.Sprintf("[^%d]: %s", i+1, note))
	}
	markdown := strings.Join(blocks, "\n\n")
	if c.cutShort || len(markdown) > maxMarkdown {
		markdown = strings.ToValidUTF8(markdown[:min(len(markdown), maxMarkdown)], "") + "\n\n" + cutShortNote
	}
	return Statement{Title: c.title, Markdown: markdown}
}

// style is what a group passes on to the groups inside it.
type style struct {
	font
	// oneLine is set where Markdown allows no blocks, and inCell in a table.
	oneLine, inCell bool
	// inTableFloat makes a caption that of a table, and not of a figure.
	inTableFloat bool
	depth        int
}

// scope converts the tokens of one group or environment.
type scope struct {
	*converter
	reader
	style
	out *writer
}

// write converts tokens to out.
func (c *converter) write(out *writer, tokens []token, st style) {
	if st.depth++; st.depth > maxDepth {
		c.cutShort = true
		return
	}
	s := &scope{c, c.newReader(tokens), st, out}
	for t := s.next(); t.kind != end; t = s.next() {
		s.token(t)
	}
}

// blocks converts tokens to Markdown blocks of their own.
func (c *converter) blocks(tokens []token, st style) []string {
	out := &writer{inCell: st.inCell}
	c.write(out, tokens, st)
	out.endParagraph()
	return out.blocks
}

// line converts tokens to one line of Markdown.
func (c *converter) line(tokens []token, st style) string {
	st.oneLine = true
	return strings.ReplaceAll(strings.Join(c.blocks(tokens, st), lineBreak), "\n", lineBreak)
}

func (s *scope) token(t token) {
	switch t.kind {
	case space:
		s.text(" ")
	case paragraph:
		s.out.endParagraph()
	case inlineVerbatim:
		s.out.add(span{text: t.text, font: font{code: true}})
	case blockVerbatim:
		s.verbatim(t.text)
	case command:
		if !s.expand(&s.reader, t) {
			s.command(t.text)
		}
	default:
		s.character(t)
	}
}

func (s *scope) character(t token) {
	switch t.text {
	case "{":
		s.write(s.out, s.until(char("}")), s.style)
	case "}":
	case "$":
		if s.accept(t) {
			s.formula(s.until(t), true)
			s.accept(t)
		} else {
			s.formula(s.untilInParagraph(t), false)
		}
	case "~":
		s.text("\u00a0")
	default:
		s.text(s.ligature(t))
	}
}

// ligature joins quotes and dashes, except in code, which people will copy.
func (s *scope) ligature(t token) string {
	if s.code {
		return t.text
	}
	text := t.text
	if mark, ok := guillemets[text]; ok && s.Guillemets && s.accept(t) {
		return mark
	}
	for ligatures[text+t.text] != "" && s.accept(t) {
		text += t.text
	}
	if joined, ok := ligatures[text]; ok {
		return joined
	}
	return text
}

func (s *scope) text(text string) { s.out.add(span{text: text, font: s.font}) }

// markup adds Markdown that is ready.
func (s *scope) markup(markdown string) { s.out.add(span{text: markdown, kind: markupSpan}) }
