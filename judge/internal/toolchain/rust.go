package toolchain

import (
	"bytes"
	"regexp"
	"slices"
)

// findRustFunction sets how the function is called, and which arguments it borrows.
func findRustFunction(j *job) error {
	f, code := j.signature, j.code(j.entry)
	impls := compiled(`\bimpl\s+Solution\s*\{`).FindAllIndex(code, -1)
	if impls != nil && !compiled(`\b(?:struct|enum|type)\s+Solution\b`).Match(code) {
		f.Declarations = "struct Solution;"
	}
	scopes := [][]byte{code}
	for _, impl := range impls {
		scopes = append(scopes, block(code, impl[1]))
	}
	for _, name := range f.Names {
		declaration := regexp.MustCompile(`\bfn\s+` + wordPattern(name) + `\s*(?:<[^(]*>)?\s*\(([^)]*)\)`)
		for i, scope := range slices.Backward(scopes) {
			match := outermost(scope, declaration)
			if match == nil {
				continue
			}
			params := bytes.Split(scope[match[4]:match[5]], []byte(","))
			switch {
			case compiled(`\bself\b`).Match(params[0]):
				f.Call, params = "(Solution {})."+name, params[1:]
			case i > 0:
				f.Call = "Solution::" + name
			default:
				f.Call = name
			}
			for i, param := range params[:min(len(params), len(f.Params))] {
				f.Params[i].Prefix = rustBorrow(param)
			}
			return nil
		}
	}
	return f.notFound()
}

// rustBorrow returns what must stand before an argument for the parameter.
func rustBorrow(param []byte) string {
	switch {
	case compiled(`:\s*&\s*(?:'\w+\s+)?mut\b`).Match(param):
		return "&mut "
	case compiled(`:\s*&`).Match(param):
		return "&"
	}
	return ""
}
