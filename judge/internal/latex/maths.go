package latex

import (
	"cmp"
	"strings"
)

// mathsNames replaces commands that the page's typesetter lacks.
var mathsNames = map[string]string{"mbox": "text", "textsc": "text", "emph": "textit", "textsl": "textit"}

// formula adds maths, with the statement's macros expanded.
func (s *scope) formula(tokens []token, display bool) {
	var tex strings.Builder
	afterWord, inText := false, false
	for r := s.newReader(tokens); r.peek().kind != end; {
		t := r.next()
		if t.kind == command && s.expand(&r, t) {
			continue
		}
		if t == char("$") {
			// Maths inside \text must not end the formula in Markdown.
			if t, inText = cmd(")"), !inText; inText {
				t = cmd("(")
			}
		}
		text := s.mathsToken(&r, t)
		if text == "" {
			continue
		}
		// A letter needs the space. Elsewhere it helps where the TeX is shown as it is.
		if afterWord && !strings.Contains("{}[]^_, ", text[:1]) {
			tex.WriteByte(' ')
		}
		tex.WriteString(text)
		afterWord = text[0] == '\\' && commandName().MatchString(text[len(text)-1:])
	}
	sign := "$"
	if display {
		sign = "$$"
	}
	if text := strings.TrimSpace(tex.String()); text != "" {
		s.out.add(span{text: sign + text + sign, kind: mathsSpan})
	}
}

func (s *scope) mathsToken(r *reader, t token) string {
	switch {
	case t == cmd("label"):
		r.argument()
		return ""
	case t == cmd("nonumber"), t == cmd("ensuremath"), t == cmd("xspace"):
		return ""
	case t == cmd(""):
		return `\ {}` // Markdown's formulas cannot end in a space.
	case s.inCell && t == char("|"):
		return `\vert`
	case s.inCell && t == cmd("|"):
		return `\Vert`
	case t.kind == command:
		return `\` + cmp.Or(mathsNames[t.text], t.text)
	case t.kind == inlineVerbatim:
		return `\texttt{` + strings.ReplaceAll(t.text, "$", `\$`) + `}`
	case t.kind == character:
		return t.text
	}
	return " "
}
