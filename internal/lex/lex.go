// Package lex splits source code into tokens, by the grammars of chroma. It takes them
// from version 3, since version 2 parses some 250 XML files whenever a program starts.
package lex

import (
	"errors"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// A Class is a kind of token. It also serves as the name of a CSS class.
type Class string

const (
	Space    Class = "space"
	Comment  Class = "comment"
	String   Class = "string" // with its quotes; the code in an interpolation has tokens of its own
	Number   Class = "number"
	Keyword  Class = "keyword"
	Type     Class = "type"     // a keyword that names a type
	Name     Class = "name"     // one part of a dotted name; also the words of #include and #define
	Operator Class = "operator" // also punctuation; += may be one token or two
)

// A Token is a piece of a source.
type Token struct {
	Class  Class
	Text   string
	Line   int // of its start, from 1
	Offset int // in bytes
}

// MaxSource is the size in bytes of the largest source that a grammar is given.
const MaxSource = 1 << 20

// ErrRough says that a source was too large or too slow for its grammar.
var ErrRough = errors.New("the source is too large or too unusual to tell its comments and strings from its code")

// A Lexer reads one language. It is safe for concurrent use.
type Lexer struct {
	// Language is chroma's name for the language, or "" if it has no grammar.
	Language string
	grammar  func() (*grammar, error)
}

// relatives has the language IDs and file extensions that chroma lacks or takes for another language.
var relatives = map[string]string{
	"pypy": "python", "pypy3": "python", "python2": "python", ".py2": "python", ".py3": "python",
	"pascal": "objectpascal", ".pas": "objectpascal", ".pp": "objectpascal",
	"lisp": "common-lisp", "commonlisp": "common-lisp", "sbcl": "common-lisp", ".lisp": "common-lisp", ".cl": "common-lisp",
	"scripts": "bash", ".cjs": "javascript", ".pl": "perl", ".pro": "prolog", ".plg": "prolog", ".php": "php", ".d": "d", ".h": "c", ".rs": "rust", ".ts": "typescript",
}

var (
	known   sync.Map // ID or extension → *Lexer
	byName  sync.Map // Lexer.Language → *Lexer
	unknown = &Lexer{}
)

// For returns the lexer of the first name that has one. A name is a language's
// ID, or the name of a file with its extension. If none is known, the lexer
// finds only words, numbers, operators and strings in double quotes.
func For(names ...string) *Lexer {
	for _, name := range names {
		if extension := path.Ext(name); extension != "" {
			name = extension
		}
		lexer, ok := known.Load(name)
		if !ok {
			lexer = unknown
			if found := lookUp(name); found != nil {
				language := found.Config().Name
				lexer, _ = byName.LoadOrStore(language, &Lexer{language, sync.OnceValues(func() (*grammar, error) { return compile(found) })})
			}
			known.Store(name, lexer)
		}
		if lexer != unknown {
			return lexer.(*Lexer)
		}
	}
	return unknown
}

func lookUp(name string) *chroma.RegexLexer {
	var found chroma.Lexer
	if name == "miniscript" || name == ".ms" {
		found = miniScript()
	} else if relative, ok := relatives[name]; ok {
		found = lexers.Get(relative)
	} else if strings.HasPrefix(name, ".") {
		found = lexers.Match("file" + name)
	} else if name != "" {
		found = lexers.Get(name)
	}
	lexer, _ := found.(*chroma.RegexLexer)
	return lexer
}

// Tokens splits a source. The tokens' texts always add up to it. With an error,
// which is ErrRough unless the grammar is broken, some or all of it was split
// as if its language were unknown.
func (l *Lexer) Tokens(source string) ([]Token, error) {
	out := &builder{source: source, line: 1, tokens: make([]Token, 0, min(len(source), MaxSource)/3)}
	err := l.scan(out)
	out.plain(len(source), true)
	return out.tokens, err
}

func (l *Lexer) scan(out *builder) error {
	if l.grammar == nil {
		return nil
	}
	if len(out.source) > MaxSource {
		return ErrRough
	}
	g, err := l.grammar()
	if err != nil {
		return err
	}
	return g.scan(out)
}

// Lines cuts tokens at the ends of lines, which it drops. Line n is element n-1.
func Lines(tokens []Token) [][]Token {
	var lines [][]Token
	var line []Token
	for _, token := range tokens {
		for rest := token.Text; rest != ""; {
			text, after := cutLine(rest)
			if text != "" {
				line = append(line, Token{token.Class, text, len(lines) + 1, token.Offset + len(token.Text) - len(rest)})
			}
			if len(text) < len(rest) {
				lines, line = append(lines, line), nil
			}
			rest = after
		}
	}
	if line != nil {
		lines = append(lines, line)
	}
	return lines
}

// cutLine cuts at the first LF, CRLF or CR.
func cutLine(text string) (line, rest string) {
	end := strings.IndexAny(text, "\r\n")
	switch {
	case end < 0:
		return text, ""
	case strings.HasPrefix(text[end:], "\r\n"):
		return text[:end], text[end+2:]
	}
	return text[:end], text[end+1:]
}
