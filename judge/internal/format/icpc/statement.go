package icpc

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var latexName = regexp.MustCompile(`\\problemname\{([^{}\\]+)\}`)

// loadStatement takes the title, and a statement in Markdown, in English if it can.
func (l *loader) loadStatement() error {
	names := l.meta.Name
	title := cmp.Or(names["value"], names["en"])
	if title == "" && len(names) > 0 {
		title = names[slices.Sorted(maps.Keys(names))[0]]
	}
	dir := cmp.Or(l.first("statement"), "problem_statement")
	l.problem.StatementDir = filepath.Join(l.root, dir)
	files, err := l.list(dir)
	read := func(extension string) string {
		for _, prefix := range []string{"/problem.en.", "/problem" + extension, "/problem."} {
			for _, name := range files {
				if strings.HasPrefix(name, dir+prefix) && strings.HasSuffix(name, extension) {
					// A statement that cannot be read is no reason not to grade.
					content, _ := l.text(name)
					return content
				}
			}
		}
		return ""
	}
	l.problem.Title = cmp.Or(title, strings.TrimSpace(submatch(latexName, read(".tex"))), l.problem.Slug)
	statement := string(substitute([]byte(read(".md")), l.constants))
	l.problem.Statement = strings.NewReplacer("{{nextsample}}", "", "{{remainingsamples}}", "").Replace(statement)
	return err
}
