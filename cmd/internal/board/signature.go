package board

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/problem"
)

// declaration is a line of a problem's signature, with its name apart for emphasis.
type declaration struct{ Before, Name, After string }

func declarations(p *judge.Problem) (lines []declaration) {
	list := func(params []problem.Param) string {
		return "(" + strings.Join(each.Map(params, func(p problem.Param) string { return p.Name + ": " + spaced(p.Type) }), ", ") + ")"
	}
	for _, r := range p.Records {
		lines = append(lines, declaration{"record ", r.Name, list(r.Fields)})
	}
	indent := ""
	if p.Class != nil {
		lines, indent = append(lines, declaration{"class ", p.Class.Name, list(p.Class.Params)}), "  "
	}
	for _, f := range p.Functions {
		line := declaration{indent, f.Name, list(f.Params)}
		if f.InPlace != "" {
			line.After += ", which changes " + f.InPlace + " in place"
		} else if f.Returns != "" {
			line.After += " → " + spaced(f.Returns)
		}
		lines = append(lines, line)
	}
	return lines
}

func spaced(t problem.Type) string { return strings.ReplaceAll(string(t), ",", ", ") }

// parameters lists each name and type once. Where a signature already shows several
// functions' parameters, it leaves out those with nothing to add.
func parameters(p *judge.Problem) (all []problem.Param) {
	if p.Class == nil && len(p.Functions) < 2 {
		return p.Params
	}
	lists := [][]problem.Param{p.Params}
	for _, f := range p.Functions {
		lists = append(lists, f.Params)
	}
	for _, param := range slices.Concat(lists...) {
		if constraints(param) != "" && !slices.ContainsFunc(all, func(p problem.Param) bool { return p.Name == param.Name && p.Type == param.Type }) {
			all = append(all, param)
		}
	}
	return all
}

// inputLabel says what a contestant's own input is to look like.
func inputLabel(p *judge.Problem) string {
	switch {
	case p.Class != nil:
		return `Your input: the constructor’s arguments and the "calls", as a JSON object`
	case len(p.Functions) > 1:
		return `Your input: the "function" and its arguments, as a JSON object`
	case p.Function != nil:
		return "Your input: the arguments, as a JSON object"
	}
	return "Your input"
}

// signatureJSON is a function, a class's constructor, or a record with its fields.
type signatureJSON struct {
	Name    string      `json:"name"`
	Params  []paramJSON `json:"params"`
	Returns string      `json:"returns,omitempty"`
	InPlace string      `json:"in_place,omitempty"`
}

func paramsJSON(params []problem.Param) []paramJSON {
	return append([]paramJSON{}, each.Map(params, func(p problem.Param) paramJSON { return paramJSON{p.Name, string(p.Type), constraints(p)} })...)
}

func (j *problemJSON) describeSignature(p *judge.Problem) {
	if j.Params = paramsJSON(p.Params); p.Function != nil {
		j.Function = map[string]string{"name": p.Function.Name, "returns": string(p.Function.Returns)}
	}
	if p.Class != nil {
		j.Class = &signatureJSON{Name: p.Class.Name, Params: paramsJSON(p.Class.Params)}
	}
	for _, f := range p.Functions {
		j.Functions = append(j.Functions, signatureJSON{f.Name, paramsJSON(f.Params), string(f.Returns), f.InPlace})
	}
	for _, r := range p.Records {
		j.Records = append(j.Records, signatureJSON{Name: r.Name, Params: paramsJSON(r.Fields)})
	}
}
