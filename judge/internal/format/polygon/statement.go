package polygon

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/latex"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

const preferredLanguage = "english"

//go:embed olymp.tex
var olympMacros string

// dialect also gives the old font switches an argument, as Polygon does.
var dialect = strings.NewReplacer(`\begin{problem}`, `\problemheading`, `\bf{`, `\textbf{`, `\it{`, `\textit{`, `\tt{`, `\texttt{`)

// loadStatement takes what contestants are told. What cannot be read is no reason not to grade.
func (l *loader) loadStatement() error {
	p, s := l.problem, l.chooseStatement()
	for _, name := range l.xml.Names {
		if p.Title == "" || name.Language == cmp.Or(s.Language, preferredLanguage) {
			p.Title = name.Value
		}
	}
	p.Title = cmp.Or(p.Title, p.Slug)
	for _, tag := range l.xml.Tags {
		p.Tags = append(p.Tags, tag.Value)
	}
	for _, material := range l.xml.Materials {
		if _, err := l.File(string(material.Path)); err == nil && material.Publish == "with-statement" {
			p.Attachments = append(p.Attachments, path.Clean(string(material.Path)))
		}
	}
	real, err := l.File(string(s.Path))
	if err != nil {
		return nil
	}
	if p.StatementDir = path.Dir(real); s.Type == "application/pdf" {
		p.Statement = "![The statement is a PDF.](<" + url.PathEscape(path.Base(real)) + ">)"
	} else {
		p.Statement = l.convert(s)
	}
	l.showSamples(path.Join(path.Dir(string(s.Path)), "problem-properties.json"))
	return nil
}

// chooseStatement prefers LaTeX to PDF, and then English.
func (l *loader) chooseStatement() statement {
	for _, kind := range []string{"application/x-tex", "application/pdf"} {
		found := slices.DeleteFunc(slices.Clone(l.xml.Statements), func(s statement) bool { return s.Type != kind || !l.Has(string(s.Path)) })
		if len(found) > 0 {
			return found[max(0, slices.IndexFunc(found, func(s statement) bool { return s.Language == preferredLanguage }))]
		}
	}
	return statement{}
}

func (l *loader) convert(s statement) string {
	source, _ := l.Text(string(s.Path))
	if !utf8.ValidString(source) {
		data, _ := io.ReadAll(decoded(s.Charset, strings.NewReader(source)))
		source = string(data)
	}
	root, err := os.OpenRoot(l.problem.StatementDir)
	if err != nil {
		return ""
	}
	defer root.Close()
	return latex.Convert(olympMacros+dialect.Replace(source), latex.Options{Files: root.FS(), Dir: ".", Guillemets: true}).Markdown
}

// showSamples takes the statement's version of each sample, which its author may have
// replaced, as is usual for an interaction.
func (l *loader) showSamples(name string) {
	var properties struct {
		SampleTests []struct{ Input, Output string }
	}
	data, _ := l.Text(name)
	if json.Unmarshal([]byte(data), &properties) != nil || len(properties.SampleTests) != each.Count(l.tests.Tests, func(t test) bool { return t.Sample }) {
		return
	}
	shown := properties.SampleTests
	for i := range l.problem.Cases {
		if c := &l.problem.Cases[i]; c.Sample {
			c.Display = []spec.CaseFile{
				{Name: spec.DisplayInput, Text: string(text.Clean([]byte(shown[0].Input)))},
				{Name: spec.DisplayAnswer, Text: string(text.Clean([]byte(shown[0].Output)))},
			}
			shown = shown[1:]
		}
	}
}
