package toolchain

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"text/template"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// starterData is what a starter.tmpl is given.
type starterData struct {
	Function    *function
	Interactive bool
	// Parts are safe in a string literal of any language.
	Parts []string
}

// Starter returns the file that a contestant starts from.
func (l *Language) Starter(p *spec.Problem) (file spec.File, err error) {
	data := starterData{Interactive: p.Interactive}
	for _, part := range p.Parts {
		data.Parts = append(data.Parts, compiled(`[^\pL\pN _.-]`).ReplaceAllString(part, "_"))
	}
	name := l.family().program.starterName
	if p.Task.Signature != nil {
		name = l.family().function.starterName
		if data.Function, err = l.newFunction(p.Task.Signature); err != nil {
			return file, err
		}
	}
	file.Name = cmp.Or(name, l.loneName())
	switch source := embedded(cmp.Or(l.StarterFile, l.familyFile("starter.tmpl"))); {
	case data.Function == nil && l.StarterSource != "":
		file.Data = []byte(l.StarterSource)
	case source != nil:
		file.Data, err = render(source, data.Function, data)
	default:
		err = fmt.Errorf("%s has no starter: give its row in %s the key \"starter\"", l.Name, tableFile)
	}
	return file, err
}

// render fills in a template. Only one that has a function can spell types.
func render(source []byte, f *function, data any) ([]byte, error) {
	t, err := template.New("").Funcs(template.FuncMap{
		"type":    func(s value.Shape) string { return f.spell(f.Types, s) },
		"zero":    func(s value.Shape) string { return f.spell(f.Zeros, s) },
		"without": func(part, text string) string { return strings.ReplaceAll(text, part, "") },
		"snake":   snakeCase,
		"camel":   camelCase,
	}).Parse(string(source))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, data)
	return out.Bytes(), err
}
