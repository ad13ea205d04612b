package toolchain

import (
	"cmp"
	"fmt"

	"github.com/gavel/gavel/judge/internal/spec"
)

// starterData is what a starter.tmpl is given.
type starterData struct {
	// Signature is nil for a program.
	Signature   *signature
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
		if data.Signature, err = l.newSignature(p.Task.Signature); err != nil {
			return file, &spec.Fault{What: err.Error(), Hint: "choose another language"}
		}
	}
	file.Name = cmp.Or(name, l.loneName())
	switch source := embedded(cmp.Or(l.StarterFile, l.familyFile("starter.tmpl"))); {
	case data.Signature == nil && l.StarterSource != "":
		file.Data = []byte(l.StarterSource)
	case source != nil:
		file.Data, err = cmp.Or(data.Signature, &signature{definitions: embedded(l.familyFile("shared.tmpl"))}).render(source, data)
	default:
		err = fmt.Errorf("%s has no starter: give its row in %s the key \"starter\"", l.Name, tableFile)
	}
	return file, err
}
