package icpc

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/latex"
)

// loadStatement takes the title and the statement. One that cannot be read is no
// reason not to grade, and counts as empty.
func (l *loader) loadStatement() error {
	dir := cmp.Or(l.First("statement"), "problem_statement")
	files, err := l.List(dir)
	l.problem.StatementDir = filepath.Join(l.Root, dir)
	tex := l.convertLaTeX(chooseStatement(files, ".tex"))
	switch name := cmp.Or(chooseStatement(files, ".md", ".tex"), chooseStatement(files, ".pdf")); path.Ext(name) {
	case ".md":
		l.problem.Statement = strings.NewReplacer("{{nextsample}}", "", "{{remainingsamples}}", "").Replace(l.statementText(name))
	case ".tex":
		// LaTeX may name a picture anywhere in the package, as in ../map.png.
		l.problem.Statement, l.problem.StatementDir = tex.Markdown, l.Root
	case ".pdf":
		l.problem.Statement = "![The statement is a PDF.](<" + url.PathEscape(path.Base(name)) + ">)"
	}

	names := l.meta.Name
	title := cmp.Or(names["value"], names["en"])
	if title == "" && len(names) > 0 {
		title = names[slices.Sorted(maps.Keys(names))[0]]
	}
	l.problem.Title = cmp.Or(title, tex.Title, l.problem.Slug)
	return err
}

// chooseStatement prefers English, then no stated language, then the earlier extension.
func chooseStatement(files []string, extensions ...string) string {
	for _, stem := range []string{"problem.en", "problem", "problem.*"} {
		for _, extension := range extensions {
			for _, name := range files {
				if ok, _ := path.Match(stem+extension, path.Base(name)); ok {
					return name
				}
			}
		}
	}
	return ""
}

// statementText replaces {{constants}} in LaTeX too, as the format's own examples expect.
func (l *loader) statementText(name string) string {
	source, _ := l.Text(name)
	return string(substitute([]byte(source), l.constants))
}

func (l *loader) convertLaTeX(name string) latex.Statement {
	if name == "" {
		return latex.Statement{}
	}
	root, err := os.OpenRoot(l.Root)
	if err != nil {
		return latex.Statement{}
	}
	defer root.Close()
	return latex.Convert(l.statementText(name), latex.Options{Files: root.FS(), Dir: path.Dir(name), Constants: l.constants})
}
