package toolchain

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/each"
)

// This file reads just enough of a source to find declarations in it. It never
// decides whether a source is valid: that is left to the compiler.

var patterns sync.Map

// compiled compiles a constant or a row's pattern on first use, so that a run
// pays only for the languages in it.
func compiled(expr string) *regexp.Regexp {
	re, ok := patterns.Load(expr)
	if !ok {
		re, _ = patterns.LoadOrStore(expr, regexp.MustCompile(expr))
	}
	return re.(*regexp.Regexp)
}

// syntaxes match comments and literals, by a row's comment style.
var syntaxes = map[string]string{
	"//": `//.*|/\*(?s:.*?)\*/|"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]*|[^'\\\n])'|` + "`[^`]*`",
	"#":  `#.*|"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`,
}

// code returns the source with its comments and literals turned to spaces, so
// that offsets in the one are offsets in the other.
func (l *Language) code(source []byte) []byte {
	if l.Comment == "" {
		return source
	}
	return compiled(syntaxes[l.Comment]).ReplaceAllFunc(source, func(token []byte) []byte {
		blank := bytes.Repeat([]byte{' '}, len(token))
		for i, c := range token {
			if c == '\n' {
				blank[i] = c
			}
		}
		return blank
	})
}

// cleanComments replaces what is not UTF-8 in comments, where it cannot matter
// but most compilers refuse it. Elsewhere the compiler decides.
func (l *Language) cleanComments(source []byte) []byte {
	if l.Comment == "" || utf8.Valid(source) {
		return source
	}
	return compiled(syntaxes[l.Comment]).ReplaceAllFunc(source, func(token []byte) []byte {
		if token[0] != l.Comment[0] {
			return token
		}
		return bytes.ToValidUTF8(token, []byte("?"))
	})
}

// outermost returns the submatch offsets of the first match outside all braces.
func outermost(code []byte, re *regexp.Regexp) []int {
	depth, seen := 0, 0
	for _, match := range re.FindAllSubmatchIndex(code, -1) {
		before := code[seen:match[0]]
		depth += bytes.Count(before, []byte("{")) - bytes.Count(before, []byte("}"))
		seen = match[0]
		if depth <= 0 {
			return match
		}
	}
	return nil
}

// block returns what stands between the brace just before start and the one that closes it.
func block(code []byte, start int) []byte {
	depth := 1
	for i, c := range code[start:] {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return code[start : start+i]
			}
		}
	}
	return code[start:]
}

// parameters splits the list that starts the code, up to the bracket that closes it. It
// returns at least one text.
func parameters(code []byte) (texts []string) {
	depth, start := 0, 0
	for i, c := range code {
		switch {
		case depth == 0 && (c == ',' || c == ')'):
			if texts, start = append(texts, string(code[start:i])), i+1; c == ')' {
				return texts
			}
		case c == '(' || c == '[' || c == '<' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '>' || c == '}'):
			depth--
		}
	}
	return append(texts, string(code[start:]))
}

// splice returns the source with the bytes from start to end replaced.
func splice(source []byte, start, end int, with string) []byte {
	return slices.Concat(source[:start], []byte(with), source[end:])
}

// spellings returns the names that a function is found under, its own first.
func spellings(name string) []string {
	return each.Distinct([]string{name, camelCase(name), snakeCase(name), pascalCase(name)})
}

func snakeCase(name string) string {
	name = compiled(`([A-Z]+)([A-Z][a-z])`).ReplaceAllString(name, "${1}_$2")
	return strings.ToLower(compiled(`([a-z0-9])([A-Z])`).ReplaceAllString(name, "${1}_$2"))
}

func pascalCase(name string) string {
	return compiled(`(?:^|_)_*.?`).ReplaceAllStringFunc(name, func(start string) string { return strings.ToUpper(strings.Trim(start, "_")) })
}

func camelCase(name string) string {
	return compiled(`^.`).ReplaceAllStringFunc(pascalCase(name), strings.ToLower)
}

// wordPattern matches any of the words, whole, as its first group.
func wordPattern(words ...string) string {
	return `\b(` + strings.Join(each.Map(words, regexp.QuoteMeta), "|") + `)\b`
}
