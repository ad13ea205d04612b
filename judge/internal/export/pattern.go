package export

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/check"
)

// pythonPattern writes an RE2 pattern for Python's re under the flag ASCII. The two differ
// in their classes, flags and anchors, so it spells each of those out.
func pythonPattern(source string) (string, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return "", err
	}
	return spell(tree), nil
}

// partPatterns returns those that find the answer of each part of a puzzle.
func partPatterns(names, own []string) ([][]string, error) {
	all := make([][]string, len(names))
	for i := range names {
		for _, source := range check.PartPatterns(names, own, i) {
			pattern, err := pythonPattern(source)
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], pattern)
		}
	}
	return all, nil
}

var spellings = map[syntax.Op]string{
	syntax.OpNoMatch: `(?!)`, syntax.OpEmptyMatch: `(?:)`, syntax.OpAnyCharNotNL: `.`, syntax.OpAnyChar: `(?s:.)`,
	syntax.OpBeginLine: `(?m:^)`, syntax.OpEndLine: `(?m:$)`, syntax.OpBeginText: `\A`, syntax.OpEndText: `\Z`,
	syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `(?!\b)`,
	syntax.OpStar: `*`, syntax.OpPlus: `+`, syntax.OpQuest: `?`,
}

func spell(r *syntax.Regexp) string {
	var b strings.Builder
	switch subs := each.Map(r.Sub, spell); r.Op {
	case syntax.OpLiteral:
		for _, c := range r.Rune {
			orbit := spellRune(c)
			for other := unicode.SimpleFold(c); other != c && r.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				orbit += spellRune(other)
			}
			if orbit != spellRune(c) {
				orbit = "[" + orbit + "]"
			}
			b.WriteString(orbit)
		}
	case syntax.OpCharClass:
		if len(r.Rune) == 0 {
			return spellings[syntax.OpNoMatch]
		}
		for i := 0; i < len(r.Rune); i += 2 {
			b.WriteString(spellRune(r.Rune[i]) + "-" + spellRune(r.Rune[i+1]))
		}
		return "[" + b.String() + "]"
	case syntax.OpCapture:
		return "(" + subs[0] + ")"
	case syntax.OpConcat:
		return strings.Join(subs, "")
	case syntax.OpAlternate:
		return "(?:" + strings.Join(subs, "|") + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		b.WriteString("(?:" + subs[0] + ")" + spellings[r.Op])
		if r.Op == syntax.OpRepeat {
			b.WriteString(strings.Replace(fmt.Sprintf("{%d,%d}", r.Min, r.Max), "-1", "", 1))
		}
		if r.Flags&syntax.NonGreedy != 0 {
			b.WriteString("?")
		}
	default:
		return spellings[r.Op]
	}
	return b.String()
}

func spellRune(c rune) string {
	switch {
	case c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)):
		return string(c)
	case c <= unicode.MaxLatin1:
		return fmt.Sprintf(`\x%02x`, c)
	}
	return fmt.Sprintf(`\U%08x`, c)
}
