package mutant

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/internal/lex"
)

// code is a source as tokens that are alike in all languages, whatever their grammars join or split.
type code struct {
	dialect
	source  string
	tokens  []token
	mutants []Mutant
}

type token struct {
	class lex.Class
	// text is in lower case where the language ignores case.
	text             string
	start, end, line int
	// first is the index of the first token of its line.
	first int
	// partner is the index of the bracket that matches it, and outer that of the one
	// that it stands in. Each is -1 where there is none.
	partner, outer int
	// fixed says that it gets no fault, and angle that it is part of a list of types.
	fixed, angle bool
}

var (
	longOperator = lazy.Regexp(`^(?:>>>=?|<<=|>>=|<=>|\*\*=|//=|\.\.[.=<]|===|!==|=:=|=\\=|\\==|&&=?|\|\|=?|\+\+|--|\*\*|//|<<|>>|->|<-|=>|=~|::|\.\.|[-+*/%&|^<>=!~:]=)`)
	wholeNumber  = lazy.Regexp(`^\d+(?:\.\d+)?(?:[eE][-+]?\d+)?`)
	openingQuote = lazy.Regexp("^[A-Za-z$@]{0,3}(\"\"\"|'''|[\"'`])")
	character    = lazy.Regexp(`^'(?:\\.[^'\n]*|[^'\n])'`)
	// fixedLine matches the start of a line that has nothing of the algorithm.
	fixedLine = lazy.Regexp(`^(?:#\s*(?:include|pragma|if|ifdef|ifndef|line|import)\b|(?:import|package|use|uses|require|assert|static_assert|debug_assert)\b[^=]|from\s+[\w.]+\s+import\b|if\s+__name__|<\?php\s*$|(?:std::)?(?:ios(?:_base)?::sync_with_stdio|cin\.tie|cout\.tie)\b[^;]*;(?:\s*(?:std::)?c(?:in|out)\.tie[^;]*;)*\s*$)`)
)

func newCode(source string, tokens []lex.Token, d dialect) *code {
	c := &code{dialect: d, source: source}
	done := 0
	for i, t := range tokens {
		for end := t.Offset + len(t.Text); done < end; {
			if t.Class == lex.Space || t.Class == lex.Comment {
				done = end
				break
			}
			start := max(done, t.Offset)
			class, size := c.next(tokens[i:], start)
			done = start + size
			text := source[start:done]
			if d.foldCase {
				text = strings.ToLower(text)
			}
			c.tokens = append(c.tokens, token{class: class, text: text, start: start, end: done, line: t.Line, partner: -1})
		}
	}
	c.findStructure()
	return c
}

// next returns the class and size of the token at an offset within the first of the lexer's.
func (c *code) next(tokens []lex.Token, start int) (lex.Class, int) {
	t, rest := tokens[0], c.source[start:]
	size := t.Offset + len(t.Text) - start
	switch t.Class {
	case lex.String:
		return lex.String, max(size, interpolatedEnd(tokens)-start)
	case lex.Number:
		return lex.Number, max(size, len(wholeNumber().FindString(rest)))
	case lex.Operator:
	default:
		return t.Class, size
	}
	if literal := character().FindString(rest); c.macros && literal != "" {
		return lex.String, len(literal)
	}
	// Operators reach as far as the next token of another class, but a shell has -lt.
	run := size
	for _, later := range tokens[1:min(len(tokens), 4)] {
		if later.Class != lex.Operator && (!c.shell || later.Class != lex.Name) {
			break
		}
		run += len(later.Text)
	}
	long := longOperator().FindString(rest[:run])
	if long == "<-" && !c.arrows {
		long = "" // x<-1
	}
	size = max(1, len(long))
	for own := range c.swaps {
		if len(own) > size && strings.HasPrefix(rest[:run], own) && (!c.shell || len(own) == run) {
			size = len(own)
		}
	}
	return lex.Operator, size
}

// interpolatedEnd returns where a string ends that the first token only begins, or else 0.
func interpolatedEnd(tokens []lex.Token) int {
	opening := openingQuote().FindStringSubmatch(tokens[0].Text)
	if opening == nil || len(tokens) < 2 || !strings.ContainsAny(tokens[1].Text[:1], `{%$#\`+"`") {
		return 0
	}
	closes := func(text string) bool {
		before, ok := strings.CutSuffix(text, opening[1])
		return ok && (len(before)-len(strings.TrimRight(before, `\`)))%2 == 0
	}
	if closes(tokens[0].Text[len(opening[0]):]) {
		return 0
	}
	for _, t := range tokens[1:] {
		if t.Class == lex.String && closes(t.Text) {
			return t.Offset + len(t.Text)
		}
	}
	return 0
}

func (c *code) findStructure() {
	open, first, fixed := []int{-1}, 0, false
	for i := range c.tokens {
		t := &c.tokens[i]
		if i == 0 || t.line != c.at(i-1).line+strings.Count(c.at(i-1).text, "\n") {
			line, _, _ := strings.Cut(c.source[t.start:], "\n")
			first, fixed = i, fixedLine().MatchString(line)
		}
		if c.is(i, ") ] }") && len(open) > 1 {
			t.partner, open = open[len(open)-1], open[:len(open)-1]
			c.tokens[t.partner].partner = i
		}
		if t.first, t.fixed, t.outer = first, fixed, open[len(open)-1]; c.is(i, "( [ {") {
			open = append(open, i)
		}
	}
	for i := range c.tokens {
		if c.angles && c.is(i, "<") && !c.tokens[i].angle {
			for k := c.endOfTypes(i); k >= i; k-- {
				c.tokens[k].angle = true
			}
		}
	}
}

// endOfTypes returns the index of the > that closes a list of types, or -1 if the < is a comparison.
func (c *code) endOfTypes(start int) int {
	depth := 0
	for i := start; c.at(i).line == c.at(start).line; i++ {
		switch t := c.at(i); {
		case c.is(i, "<"):
			depth++
		case c.is(i, "> >> >>>"):
			if depth -= len(t.text); depth == 0 && t.outer == c.at(start).outer {
				return i
			} else if depth <= 0 {
				return -1
			}
		case t.class == lex.Operator && !c.is(i, ", :: . * & [ ] ( )") && !(c.is(i, "?") && c.is(i-1, "< ,")), c.is(i, "and or"):
			return -1
		}
	}
	return -1
}

// at returns a token of no class and no line for an index outside the source.
func (c *code) at(i int) token {
	if i < 0 || i >= len(c.tokens) {
		return token{first: i, partner: -1, outer: -1}
	}
	return c.tokens[i]
}

// is says that a token is one of the texts, which have spaces between them.
func (c *code) is(i int, texts string) bool {
	if t := c.at(i); t.class != lex.String {
		for text := range strings.FieldsSeq(texts) {
			if text == t.text {
				return true
			}
		}
	}
	return false
}

// touches says that nothing stands between a token and the next.
func (c *code) touches(i int) bool { return i >= 0 && c.at(i).end == c.at(i+1).start }

func (c *code) startsLine(i int) bool { return c.at(i).first == i }

// endsValue says that an operator after the token has something to its left.
func (c *code) endsValue(i int) bool {
	t := c.at(i)
	return slices.Contains([]lex.Class{lex.Name, lex.Number, lex.String}, t.class) || c.is(i, ") ++ -- true false True False nil null None this self") ||
		c.is(i, "]") && !c.is(i-1, "[") || c.is(i, "}") && c.touches(t.partner-1) || t.class == lex.Type && c.is(i-1, "as") || c.at(i-1).class == lex.Number && c.touches(i-1) && t.class == lex.Keyword
}

// lineHas says that one of the texts stands before the token in its line.
func (c *code) lineHas(i int, texts string) bool {
	for k := c.at(i).first; k < i; k++ {
		if c.is(k, texts) {
			return true
		}
	}
	return false
}

// after returns the index of what follows a token, or all that it opens.
func (c *code) after(i int) int { return max(i, c.at(i).partner) + 1 }
