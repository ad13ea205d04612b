package similar

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lex"
)

// A statement is a short run of code: a simple statement, or the head of a block.
// It has no space, comments, braces or semicolons.
type statement struct {
	tokens []lex.Token
	// function says that a function starts here.
	function bool
}

var (
	// freeForm has the languages in which the end of a line ends nothing.
	freeForm = setOf("C", "C++", "C#", "Java", "Rust", "PHP", "D", "Perl", "ObjectPascal", "OCaml", "Prolog", "Common Lisp")
	// separators stand between statements, and many can be added or left out at will.
	separators       = setOf(";", "{", "}", "begin", "end", "then", "do", "done", "fi", "else")
	functionKeywords = setOf("def", "defun", "fn", "fun", "func", "function", "procedure", "sub")
	controlKeywords  = setOf("if", "for", "foreach", "while", "switch", "match", "when", "catch", "new", "return")
)

func setOf(words ...string) map[string]bool {
	set := map[string]bool{}
	for _, word := range words {
		set[word] = true
	}
	return set
}

// split cuts a file's tokens into statements. It is a guess without a parser, which
// only has to come out the same for a program and for its copy.
func split(language string, tokens []lex.Token) (statements []statement) {
	tokens = code(language, tokens)
	start, depth := 0, 0
	var outer []int // the depths at the braces that are open
	var called, controls, defines bool
	cut := func(end, next int, block bool) {
		kept := tokens[start:end]
		if language != "Common Lisp" {
			kept = withoutOptional(kept)
		}
		if len(kept) > 0 {
			statements = append(statements, statement{kept, defines || block && called && !controls})
		}
		start, called, controls, defines = next, false, false, false
	}
	for i, token := range tokens {
		if i > start && endsBefore(language, tokens[start:i], token, depth) {
			cut(i, i, false)
		}
		text := token.Text
		if token.Class == lex.String {
			continue
		}
		switch {
		case separators[text] || language == "Prolog" && depth == 0 && (text == "," || text == "."):
			cut(i, i+1, text == "{")
			if text == "{" {
				outer, depth = append(outer, depth), 0
			} else if last := len(outer) - 1; text == "}" && last >= 0 {
				outer, depth = outer[:last], outer[last]
			}
		case text == "(" || text == "[":
			called = called || text == "(" && depth == 0 && i > start && tokens[i-1].Class == lex.Name
			depth++
		case text == ")" || text == "]":
			depth = max(depth-1, 0)
		case token.Class == lex.Keyword:
			controls, defines = controls || controlKeywords[text], defines || functionKeywords[text]
		}
	}
	cut(len(tokens), 0, false)
	return statements
}

// code drops what has no effect, and gives each character of an operator a token.
func code(language string, tokens []lex.Token) []lex.Token {
	kept := make([]lex.Token, 0, len(tokens)*2/3)
	for i, token := range tokens {
		switch {
		case token.Class == lex.Space, token.Class == lex.Comment:
		case token.Class == lex.Operator:
			for at := range len(token.Text) {
				kept = append(kept, lex.Token{Class: lex.Operator, Text: token.Text[at : at+1], Line: token.Line})
			}
		case token.Class == lex.String && language == "Python" && isDocstring(tokens, i):
		case language == "ObjectPascal" || language == "Common Lisp": // case means nothing there
			token.Text = strings.ToLower(token.Text)
			fallthrough
		default:
			kept = append(kept, token)
		}
	}
	return kept
}

// withoutOptional drops, in place, parentheses that only group, a list's last comma, and backslashes.
func withoutOptional(tokens []lex.Token) []lex.Token {
	kept := tokens[:0]
	var calls []bool // for each open parenthesis
	for i, token := range tokens {
		keep := true
		switch last := len(calls) - 1; token.Text {
		case "(":
			keep = len(kept) > 0 && (kept[len(kept)-1].Class == lex.Name || strings.Contains(")]", kept[len(kept)-1].Text))
			calls = append(calls, keep)
		case ")":
			if keep = last >= 0 && calls[last]; last >= 0 {
				calls = calls[:last]
			}
		case ",":
			keep = i+1 < len(tokens) && !strings.Contains(")]", tokens[i+1].Text)
		case `\`:
			keep = false
		}
		if keep {
			kept = append(kept, token)
		}
	}
	return kept
}

// isDocstring says that a string in triple quotes starts its line.
func isDocstring(tokens []lex.Token, i int) bool {
	text := strings.TrimLeft(tokens[i].Text, "rR")
	return (strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''")) && (i == 0 || tokens[i-1].Line < tokens[i].Line)
}

// endsBefore says that the statement so far ends without a separator.
func endsBefore(language string, soFar []lex.Token, after lex.Token, depth int) bool {
	before := soFar[len(soFar)-1]
	switch {
	case language == "Common Lisp":
		return before.Text == ")" && after.Text == "("
	case depth > 0:
		return false
	case before.Text == ")" && after.Class != lex.Operator: // a body without braces
		return true
	case freeForm[language]:
		return after.Line > before.Line && soFar[0].Text == "#"
	case before.Text == ":" && language == "Python":
		return true
	}
	// A line goes on after most operators, though not after i++.
	continued := before.Class == lex.Operator && !strings.Contains(")]", before.Text) && !(len(soFar) > 1 && soFar[len(soFar)-2].Text == before.Text && strings.Contains("+-", before.Text))
	return after.Line > before.Line && after.Text != "." && !continued
}

// dropDead drops the statements that only give a value to a variable which nothing reads.
func dropDead(files [][]statement) {
	// Dropping one can leave another variable unread. The rounds are limited to keep the time linear.
	for round, dropped := 0, true; dropped && round < 4; round++ {
		read := map[string]bool{}
		for _, statements := range files {
			for _, s := range statements {
				written := target(s)
				for _, token := range s.tokens {
					if token.Class == lex.Name && token.Text != written {
						read[token.Text] = true
					}
				}
			}
		}
		dropped = false
		for i, statements := range files {
			files[i] = slices.DeleteFunc(statements, func(s statement) bool { name := target(s); return name != "" && !read[name] })
			dropped = dropped || len(files[i]) < len(statements)
		}
	}
}

// target returns the plain variable that a statement declares, assigns or counts with, if any.
func target(s statement) (name string) {
	if s.function {
		return ""
	}
	typed := false
	for i, token := range s.tokens {
		switch {
		case token.Class == lex.Name:
			name = token.Text
		case token.Class == lex.Type, declarers[token.Text]:
			typed = true
		case token.Class == lex.Operator && assignment(s.tokens[i:]):
			return name
		case token.Text == ":" && name != "" && slices.ContainsFunc(s.tokens, func(t lex.Token) bool { return t.Text == "=" }): // x: int = 0
			return name
		default:
			return ""
		}
	}
	if !typed {
		return ""
	}
	return name
}

var declarers = setOf("var", "val", "let", "mut", "const", "final", "static", "auto", "local", "my")

// assignment says that the tokens start with =, :=, += and the like, ++ or --.
func assignment(tokens []lex.Token) bool {
	first, second := tokens[0].Text, ""
	if len(tokens) > 1 {
		second = tokens[1].Text
	}
	return first == "=" && second != "=" && second != ">" || strings.Contains(":+-*/%|&^", first) && second == "=" || strings.Contains("+-", first) && second == first
}
