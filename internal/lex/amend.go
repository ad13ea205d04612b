package lex

import (
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v3"
)

// amend changes the rules of a language where chroma's are slow, or take code for a string.
func amend(language string, rules chroma.Rules) {
	// Some rules look far ahead only to colour the name of a function. They take quadratic time.
	drop := func(prefix string) {
		rules["root"] = slices.DeleteFunc(rules["root"], func(rule chroma.Rule) bool { return strings.HasPrefix(rule.Pattern, prefix) })
	}
	replace := func(old, with string) {
		for _, state := range rules {
			for i := range state {
				state[i].Pattern = strings.ReplaceAll(state[i].Pattern, old, with)
			}
		}
	}
	switch language {
	case "C", "C++":
		drop(`((?:[\w*\s])+?`)
		replace(`{,16}`, `{0,16}`) // in raw strings
	case "Bash":
		replace(`[^"\\$]`, "[^\"\\\\$`]")
		rules["string"] = append(rules["string"], chroma.Rule{Pattern: "`", Type: chroma.StringBacktick, Mutator: chroma.Push("backticks")})
	case "Java":
		drop(`((?:(?:[^\W\d]|\$)[\w.`)
	case "C#":
		rules["root"] = slices.Insert(rules["root"], 0,
			chroma.Rule{Pattern: `\$@"|@\$"`, Type: chroma.String, Mutator: chroma.Push("verbatim")},
			chroma.Rule{Pattern: `\$"`, Type: chroma.String, Mutator: chroma.Push("interpolated")})
		rules["interpolated"] = []chroma.Rule{{Pattern: `\\.`, Type: chroma.String}, chroma.Include("verbatim")}
		rules["verbatim"] = []chroma.Rule{
			{Pattern: `\{\{|""|[^"{\\]+|\\`, Type: chroma.String},
			{Pattern: `"`, Type: chroma.String, Mutator: chroma.Pop(1)},
			{Pattern: `\{`, Type: chroma.StringInterpol, Mutator: chroma.Push("hole")},
		}
		rules["hole"] = []chroma.Rule{
			{Pattern: `\{`, Type: chroma.Punctuation, Mutator: chroma.Push()},
			{Pattern: `\}`, Type: chroma.StringInterpol, Mutator: chroma.Pop(1)},
			chroma.Include("root"),
		}
	}
}

// miniScript is the one built-in language that chroma lacks.
func miniScript() chroma.Lexer {
	return chroma.MustNewLexer(&chroma.Config{Name: "MiniScript"}, func() chroma.Rules {
		keywords := strings.Fields("and break continue else end false for function if in isa new not null or return self super then true while")
		return chroma.Rules{"root": {
			{Pattern: `\s+`, Type: chroma.Whitespace},
			{Pattern: `//.*`, Type: chroma.Comment},
			{Pattern: `"[^"\n]*"?`, Type: chroma.String},
			{Pattern: `\d*\.?\d+([eE][-+]?\d+)?`, Type: chroma.Number},
			{Pattern: chroma.Words("", `\b`, keywords...), Type: chroma.Keyword},
			{Pattern: `\w+`, Type: chroma.Name},
			{Pattern: `[-+*/%^<>!=]=|.`, Type: chroma.Operator},
		}}
	})
}
