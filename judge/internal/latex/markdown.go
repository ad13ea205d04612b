package latex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/lazy"
)

const lineBreak = "<br>"

type font struct{ bold, italic, code bool }

type spanKind int

const (
	textSpan spanKind = iota
	// The text of the other kinds is Markdown already.
	markupSpan
	mathsSpan
)

// span is a piece of a paragraph.
type span struct {
	text string
	kind spanKind
	font
}

// writer gathers Markdown blocks. It keeps a paragraph as spans until its end, since
// Markdown's marks for fonts do not nest freely and depend on their neighbours.
type writer struct {
	blocks []string
	spans  []span
	inCell bool
}

func (w *writer) add(s span) { w.spans = append(w.spans, s) }

// block ends the paragraph, and adds those blocks that are not empty.
func (w *writer) block(blocks ...string) {
	w.endParagraph()
	for _, b := range blocks {
		if b != "" {
			w.blocks = append(w.blocks, b)
		}
	}
}

// plainText returns the open paragraph without fonts or markup.
func (w *writer) plainText() string {
	var text strings.Builder
	for _, s := range w.spans {
		switch s.kind {
		case textSpan:
			text.WriteString(s.text)
		case mathsSpan:
			text.WriteString(strings.Trim(s.text, "$"))
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

var (
	// blankEdges are the spaces and line breaks at the ends of a paragraph.
	blankEdges = lazy.Regexp(`^(?:[\s\p{Zs}]|<br>)+|(?:[\s\p{Zs}]|<br>)+$`)
	// blockStart is what would make a paragraph a list or a rule.
	blockStart = lazy.Regexp(`^[-+=]|^[0-9]+[.)]`)
	spaces     = lazy.Regexp(` {2,}`)
	backticks  = lazy.Regexp("`+")
	special    = lazy.Regexp("[][\\\\`*_<>&$|~#]")
)

func (w *writer) endParagraph() {
	var line strings.Builder
	for rest := w.spans; len(rest) > 0; {
		first, n := rest[0], 1
		for first.kind == textSpan && n < len(rest) && rest[n].kind == textSpan && rest[n].font == first.font {
			n++
		}
		var text strings.Builder
		for _, s := range rest[:n] {
			text.WriteString(s.text)
		}
		rest = rest[n:]
		markdown := text.String()
		if first.kind == textSpan {
			markdown = w.format(markdown, first.font)
		}
		if wouldMerge(line.String(), markdown) {
			line.WriteString("<!-- -->")
		}
		line.WriteString(markdown)
	}
	w.spans = nil
	text := blankEdges().ReplaceAllString(line.String(), "")
	if start := blockStart().FindString(text); start != "" {
		text = text[:len(start)-1] + `\` + text[len(start)-1:]
	}
	if text != "" {
		w.blocks = append(w.blocks, text)
	}
}

// wouldMerge says that Markdown would misread the marks where two pieces meet.
func wouldMerge(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
	switch last {
	case '*':
		return first == '*' || inWord(first)
	case '$':
		return first == '$' || unicode.IsDigit(first)
	case '`':
		return first == '`'
	case '!':
		return first == '['
	case ']':
		return first == '(' || first == ':'
	}
	return first == '*' && inWord(last)
}

func (w *writer) format(text string, f font) string {
	if f.code && text != "" {
		text = w.codeSpan(text)
	} else {
		text = escape(spaces().ReplaceAllString(text, " "))
	}
	marks := ""
	if f.bold {
		marks = "**"
	}
	if f.italic {
		marks += "*"
	}
	// Marks count only where no space is just inside them.
	if trimmed := strings.TrimSpace(text); trimmed != "" {
		return strings.Replace(text, trimmed, marks+trimmed+marks, 1)
	}
	return text
}

func (w *writer) codeSpan(text string) string {
	if w.inCell {
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	marks := backticksAround(text)
	if strings.Trim(text, "` ") != text && strings.TrimSpace(text) != "" {
		text = " " + text + " " // Markdown takes these off again.
	}
	return marks + text + marks
}

// backticksAround returns a run of backticks that is longer than any in text.
func backticksAround(text string) string {
	return slices.Max(append(backticks().FindAllString(text, -1), "")) + "`"
}

func escape(text string) string { return special().ReplaceAllString(text, `\$0`) }

func link(markdown, address string) string {
	return "[" + markdown + "](<" + strings.NewReplacer("<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C").Replace(address) + ">)"
}

// indent puts first before the first line, and rest before each other line.
func indent(text, first, rest string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+rest)
}
