package latex

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/lazy"
)

type tokenKind int

const (
	end tokenKind = iota
	character
	// A command's text is its name, without the backslash.
	command
	space
	paragraph
	inlineVerbatim
	blockVerbatim
)

type token struct {
	kind tokenKind
	text string
}

func char(text string) token { return token{character, text} }
func cmd(name string) token  { return token{command, name} }

var (
	commandName = lazy.Regexp(`^[a-zA-Z]+`)
	// blanks are white space and comments. A comment takes its line's end with it.
	blanks        = lazy.Regexp(`^(?:[ \t\n]|%.*\n?)+`)
	comments      = lazy.Regexp(`%.*\n?[ \t]*`)
	emptyLine     = lazy.Regexp(`\n[ \t]*\n`)
	verbatimStart = lazy.Regexp(`^\\begin *\{(verbatim\*?|Verbatim|lstlisting|minted|comment)\}`)
	// verbatimOptions is what follows \begin for the packages that take options.
	verbatimOptions = lazy.Regexp(`^(?:\[[^\]]{0,500}\])?(?:\{[\w+#]*\})?`)
)

// tokenize splits a source as TeX does, and takes out its comments.
func (c *converter) tokenize(source string) (tokens []token) {
	if room := maxSource - c.source; len(source) > room {
		source, c.cutShort = source[:room], true
	}
	c.source += len(source)
	rest := strings.ToValidUTF8(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "", "\ufeff", "").Replace(source), "\ufffd")
	for afterWord := false; rest != ""; {
		var found []token
		switch rest[0] {
		case ' ', '\t', '\n', '%':
			blank := blanks().FindString(rest)
			if rest = rest[len(blank):]; emptyLine().MatchString(blank) {
				found = []token{{paragraph, ""}}
			} else if !afterWord && comments().ReplaceAllString(blank, "") != "" {
				found = []token{{space, " "}}
			}
		case '\\':
			found, rest = cutCommand(rest)
		default:
			_, size := utf8.DecodeRuneInString(rest)
			found, rest = []token{char(rest[:size])}, rest[size:]
		}
		afterWord = len(found) == 1 && found[0].kind == command && commandName().MatchString(found[0].text)
		tokens = append(tokens, found...)
	}
	return tokens
}

// cutCommand takes a command off the front of source, with any text that it quotes.
func cutCommand(source string) (_ []token, rest string) {
	if match := verbatimStart().FindStringSubmatch(source); match != nil {
		body, rest, _ := strings.Cut(source[len(match[0]):], `\end{`+match[1]+`}`)
		if match[1] == "comment" {
			return nil, rest
		}
		if !strings.HasPrefix(match[1], "verbatim") {
			body = body[len(verbatimOptions().FindString(body)):]
		}
		return []token{{blockVerbatim, body}}, rest
	}
	rest = source[1:]
	name := commandName().FindString(rest)
	if name == "" {
		_, size := utf8.DecodeRuneInString(rest)
		return []token{cmd(strings.TrimSpace(rest[:size]))}, rest[size:] // A control space has no name.
	}
	rest = rest[len(name):]
	switch name {
	case "verb", "lstinline":
		rest = strings.TrimPrefix(rest, "*")
		_, size := utf8.DecodeRuneInString(rest)
		closer := rest[:size]
		if name == "lstinline" && closer == "{" {
			closer = "}"
		}
		text, rest, _ := strings.Cut(rest[size:], closer)
		return []token{{inlineVerbatim, strings.ReplaceAll(text, "\n", " ")}}, rest
	case "url", "href":
		// An address may have a % in it.
		if address, ok := strings.CutPrefix(rest, "{"); ok {
			address, rest, _ = strings.Cut(address, "}")
			return []token{cmd(name), {inlineVerbatim, strings.NewReplacer(`\`, "", "\n", "").Replace(address)}}, rest
		}
	}
	return []token{cmd(name)}, rest
}

// plain returns the characters of tokens, as for a name or a length.
func plain(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		if t != char("{") && t != char("}") {
			text.WriteString(t.text)
		}
	}
	return strings.TrimSpace(text.String())
}

// reader gives out tokens. Once the work has passed its bound, it is at its end.
type reader struct {
	c *converter
	// stack has the next token last, so that a macro's body is cheap to put in front.
	stack []token
}

func (c *converter) newReader(tokens []token) reader {
	r := reader{c: c}
	r.unread(tokens...)
	return r
}

func (r *reader) unread(tokens ...token) {
	r.c.work += len(tokens)
	for _, t := range slices.Backward(tokens) {
		r.stack = append(r.stack, t)
	}
}

func (r *reader) peek() token {
	if r.c.work > maxWork {
		r.c.cutShort, r.stack = true, nil
	}
	if len(r.stack) == 0 {
		return token{}
	}
	return r.stack[len(r.stack)-1]
}

func (r *reader) next() token {
	t := r.peek()
	if t.kind != end {
		r.stack = r.stack[:len(r.stack)-1]
		r.c.work += len(t.text)
	}
	return t
}

// accept takes the next token if it is t.
func (r *reader) accept(t token) bool { return r.peek() == t && r.next() == t }

func (r *reader) skipSpace() {
	for r.peek().kind == space {
		r.next()
	}
}

// cut takes the tokens up to the first that stop accepts outside any inner group or
// environment, and that token.
func (r *reader) cut(stop func(token) bool) (tokens []token, last token) {
	groups, environments := 0, 0
	for last = r.next(); last.kind != end; last = r.next() {
		// A macro's body may open an environment, and leave another macro to close it.
		if groups <= 0 && (environments <= 0 || last == char("}")) && stop(last) {
			break
		}
		switch last {
		case char("{"):
			groups++
		case char("}"):
			groups--
		case cmd("begin"):
			environments++
		case cmd("end"):
			environments--
		}
		tokens = append(tokens, last)
	}
	return tokens, last
}

func (r *reader) until(closer token) []token {
	tokens, _ := r.cut(func(t token) bool { return t == closer })
	return tokens
}

// untilInParagraph is until for a closer that may have been forgotten.
func (r *reader) untilInParagraph(closer token) []token {
	tokens, last := r.cut(func(t token) bool { return t == closer || t.kind == paragraph })
	if last.kind == paragraph {
		r.unread(last)
	}
	return tokens
}

// argument takes a group, or else one token.
func (r *reader) argument() []token {
	r.skipSpace()
	switch t := r.next(); {
	case t == char("{"):
		return r.until(char("}"))
	case t.kind != end:
		return []token{t}
	}
	return nil
}

// option takes an argument in square brackets, if there is one.
func (r *reader) option() (tokens []token, given bool) {
	if !r.accept(char("[")) {
		return nil, false
	}
	return r.untilInParagraph(char("]")), true
}

// skipArguments drops a star, and n arguments with any options before them.
func (r *reader) skipArguments(n int) {
	r.accept(char("*"))
	for r.option(); n > 0; n-- {
		r.argument()
		if n > 1 {
			r.option()
		}
	}
}

// skipLength drops a length that has no braces, such as =-2.5pt or 2\baselineskip.
func (r *reader) skipLength() {
	for t := r.peek(); t.kind == space || t.kind == character && strings.Contains("=+-.0123456789", t.text); t = r.peek() {
		r.next()
	}
	if r.peek().kind == command {
		r.next()
	} else if first, second := r.next(), r.next(); units[first.text+second.text] == 0 {
		r.unread(first, second)
	}
}
