package admit

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lex"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// forbiddenName says where the code first uses a name that it may not, or returns "".
func forbiddenName(admission spec.Admission, language *toolchain.Language, files []spec.File) string {
	if len(admission.Forbidden) == 0 {
		return ""
	}
	for _, file := range files {
		// A copy of the author's file is not the one that is built.
		isReplaced := slices.ContainsFunc(admission.Provided[""].Files, func(f spec.File) bool {
			return path.Base(f.Name) == path.Base(file.Name) && bytes.Equal(text.Clean(f.Data), text.Clean(file.Data))
		})
		if isReplaced || len(files) > 1 && !language.IsCode(file.Name) {
			continue
		}
		// A source that is too much for its grammar is still split into words.
		tokens, _ := lex.For(language.ID, language.Extensions[0]).Tokens(string(text.Clean(file.Data)))
		tokens = slices.DeleteFunc(tokens, func(t lex.Token) bool { return t.Class == lex.Space || t.Class == lex.Comment })
		for i, token := range tokens {
			for _, name := range admission.Forbidden {
				if spells(tokens[i:], name) {
					return fmt.Sprintf("%s line %d: this problem does not allow %s", cmp.Or(file.Name, "the source"), token.Line, name)
				}
			}
		}
	}
	return ""
}

// spells says whether the first tokens are a name, such as sorted or std::sort.
func spells(tokens []lex.Token, name string) bool {
	for _, token := range tokens {
		rest, ok := strings.CutPrefix(name, token.Text)
		if name = rest; !ok || token.Class == lex.String || name == "" {
			return ok && token.Class != lex.String
		}
		// Two words do not make one.
		if token.Class != lex.Operator && name[0] != '.' && name[0] != ':' {
			return false
		}
	}
	return false
}
