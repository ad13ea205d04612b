package librarychecker

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
)

var (
	directive    = lazy.Regexp(`@\{(\w+)\.(\w+)\}`)
	languageMark = lazy.Regexp(`@\{lang\.(\w+)\}`)
	codeBlock    = lazy.Regexp("(?ms)^(?:```|~~~)[^\n]*\n(.*?)^(?:```|~~~)[^\n]*$")
	emptyNotes   = lazy.Regexp(`(?m)^#+ *` + keywords["sample"] + `\s*(\z|^#)`)
)

// keywords has "Notes" over what is said of the samples, since the board shows those itself.
var keywords = map[string]string{"statement": "Statement", "constraints": "Constraints", "input": "Input", "output": "Output", "sample": "Notes"}

// loadStatement takes task.md. One that cannot be read is no reason not to grade.
func (l *loader) loadStatement() error {
	source, _ := l.Text("task.md")
	source = directive().ReplaceAllStringFunc(inOneLanguage(source), func(text string) string {
		match := directive().FindStringSubmatch(text)
		if value, ok := l.info.Params[match[2]]; ok && match[1] == "param" {
			return showParam(value)
		} else if word, ok := keywords[match[2]]; ok && match[1] == "keyword" {
			return word
		} else if match[1] == "example" {
			return ""
		}
		return text
	})
	l.problem.Statement = strings.TrimSpace(emptyNotes().ReplaceAllString(codeBlock().ReplaceAllStringFunc(source, withMaths), "$1"))
	return nil
}

// inOneLanguage keeps English, or else the language that comes first.
func inOneLanguage(source string) string {
	marks, parts := languageMark().FindAllStringSubmatch(source, -1), languageMark().Split(source, -1)
	kept, language := parts[:1], "en"
	if marks != nil && !strings.Contains(source, "@{lang.en}") {
		language = marks[0][1]
	}
	for i, mark := range marks {
		if mark[1] == language || mark[1] == "end" {
			kept = append(kept, parts[i+1])
		}
	}
	return strings.Join(kept, "")
}

// showParam writes a round number with a power of ten, for a formula.
func showParam(value any) string {
	n, ok := value.(int64)
	digits := strconv.FormatInt(n, 10)
	factor := strings.TrimRight(digits, "0")
	switch exponent := len(digits) - len(factor); {
	case !ok || exponent < 5 || len(strings.TrimPrefix(factor, "-")) > 1:
		return fmt.Sprint(value)
	case factor == "1" || factor == "-1":
		return fmt.Sprintf("%s0^{%d}", factor, exponent)
	default:
		return fmt.Sprintf(`%s \times 10^{%d}`, factor, exponent)
	}
}

// withMaths turns a block of code that has formulas, as formats of input do, into a
// quotation, where they are typeset.
func withMaths(block string) string {
	if !strings.Contains(block, "$") {
		return block
	}
	lines := strings.Split(strings.TrimSpace(codeBlock().FindStringSubmatch(block)[1]), "\n")
	return "\n> " + strings.Join(lines, "  \n> ") + "\n"
}
