package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gavel/gavel/internal/lex"
	"github.com/gavel/gavel/judge"
)

// The submissions of a page share maxPageSource equally, in bytes.
const (
	maxPageSource = 48 << 20
	maxOneSource  = 256 << 10
)

// htmlSource is a file as one piece of text. The page's script colours it when it is opened,
// since a browser cannot hold an element for each token of a large class.
type htmlSource struct {
	Name, Text string
	// Runs gives each run of Text as its length in UTF-16 units and a letter for its colour: "3k1x".
	Runs string
	// Cut counts the lines that are left out.
	Cut int
}

var colourLetters = map[lex.Class]byte{lex.Comment: 'c', lex.String: 's', lex.Number: 'n', lex.Keyword: 'k', lex.Type: 't'}

// htmlSources returns whole lines of a submission's files, up to that many bytes in all.
// Those in its language come first.
func htmlSources(files []judge.File, language string, room int) (sources []htmlSource) {
	var own, others []judge.File
	for _, file := range files {
		switch lexer := lex.For(file.Name); {
		case len(files) == 1 || lexer == lex.For(language):
			own = append(own, file)
		case lexer.Language != "":
			others = append(others, file)
		}
	}
	for _, file := range slices.Concat(own, others) {
		text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(file.Data)) // bad UTF-16 becomes U+FFFD
		text = strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
		source := htmlSource{Name: file.Name}
		if len(text) > room {
			end := strings.LastIndexByte(text[:room], '\n')
			text, source.Cut = text[:max(end, 0)], 1+strings.Count(text[end+1:], "\n")
		}
		room -= len(text)
		source.Text, source.Runs = colourRuns(lex.For(file.Name, language), text)
		sources = append(sources, source)
	}
	return sources
}

func colourRuns(lexer *lex.Lexer, source string) (text, runs string) {
	var safe strings.Builder
	var encoded []byte
	tokens, _ := lexer.Tokens(source) // rough tokens will do
	length, last := 0, byte('x')
	for _, token := range tokens {
		letter, coloured := colourLetters[token.Class]
		if !coloured {
			letter = 'x'
		}
		if letter != last && token.Class != lex.Space {
			encoded = append(strconv.AppendInt(encoded, int64(length), 10), last)
			length, last = 0, letter
		}
		shown := Safe(token.Text)
		safe.WriteString(shown)
		for _, r := range shown {
			length += utf16.RuneLen(r)
		}
	}
	return safe.String(), string(append(strconv.AppendInt(encoded, int64(length), 10), last))
}
