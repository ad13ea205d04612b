package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v3"
)

const byteOrderMark = '\uFEFF'

// A builder turns the source into tokens, from left to right.
type builder struct {
	source       string
	tokens       []Token
	offset, line int
}

// add makes a token of the source up to end.
func (b *builder) add(class Class, end int) {
	text := b.source[b.offset:end]
	if text == "" {
		return
	}
	last := len(b.tokens) - 1
	if last >= 0 && b.tokens[last].Class == class && continues(b.tokens[last], text) {
		b.tokens[last].Text = b.source[b.tokens[last].Offset:end]
	} else {
		b.tokens = append(b.tokens, Token{class, text, b.line, b.offset})
	}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(b.source[b.offset+i+1:], "\n") {
			b.line++
		}
	}
	b.offset = end
}

// continues says whether text of the same class belongs to the token before it.
func continues(before Token, text string) bool {
	if before.Class != Name {
		return before.Class == Space || before.Class == String || before.Class == Comment
	}
	// A letter that a grammar lacks must not cut a name in two.
	end, _ := utf8.DecodeLastRuneInString(before.Text)
	start, _ := utf8.DecodeRuneInString(text)
	return inWord(end) && inWord(start)
}

// typed adds what chroma took for one token. Grammars leave some code in one
// piece, such as a macro, a dotted import or a short interpolation. That is split.
func (b *builder) typed(kind chroma.TokenType, end int) {
	text := b.source[b.offset:end]
	whole := func(class Class) {
		if strings.ContainsAny(text, " \t\r\n.:,\\@([") || strings.HasPrefix(text, "'") || !strings.ContainsFunc(text, inWord) {
			b.words(class, end, true)
		} else {
			b.add(class, end)
		}
	}
	switch {
	case kind == chroma.CommentPreprocFile, kind == chroma.StringInterpol:
		b.plain(end, false)
	case kind == chroma.CommentPreproc && !strings.HasPrefix(text, "//"):
		b.plain(end, true)
	case kind.InCategory(chroma.Comment):
		b.add(Comment, end)
	case kind == chroma.StringSymbol, kind == chroma.LiteralStringAtom && !strings.HasPrefix(text, "'"), kind.InCategory(chroma.Name):
		whole(Name)
	case kind.InSubCategory(chroma.String):
		b.add(String, end)
	case kind.InSubCategory(chroma.Number):
		b.add(Number, end)
	case kind == chroma.KeywordType:
		whole(Type)
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord:
		whole(Keyword)
	case (kind.InCategory(chroma.Operator) || kind == chroma.Punctuation) && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || inWord(r) }):
		b.add(Operator, end)
	default:
		b.plain(end, false)
	}
}

// plain splits the source up to end without a grammar.
func (b *builder) plain(end int, quotes bool) { b.words(Name, end, quotes) }

func (b *builder) words(word Class, end int, quotes bool) {
	for b.offset < end {
		rest := b.source[b.offset:end]
		first, size := utf8.DecodeRuneInString(rest)
		run := func(in func(rune) bool) int { return end - len(strings.TrimLeftFunc(rest[size:], in)) }
		switch {
		case unicode.IsSpace(first) || first == byteOrderMark:
			b.add(Space, run(unicode.IsSpace))
		case unicode.IsDigit(first):
			b.add(Number, run(inWord))
		case inWord(first):
			b.add(word, run(inWord))
		case first == '"' && quotes:
			b.add(String, b.offset+quoted(rest))
		default:
			b.add(Operator, b.offset+size)
		}
	}
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// quoted returns the length of the string that opens text. It ends with its line at the latest.
func quoted(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\r', '\n':
			return i
		case '\\':
			if strings.HasPrefix(text[i+1:], `"`) || strings.HasPrefix(text[i+1:], `\`) {
				i++
			}
		}
	}
	return len(text)
}
