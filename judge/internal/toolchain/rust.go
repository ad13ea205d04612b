package toolchain

import (
	"bytes"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
)

// addRustDriver appends a main to the entry, which stays the crate's root so that
// its private items, inner attributes and modules all work as they are.
func addRustDriver(j *job) error {
	g, err := j.findRustFunction()
	if err != nil {
		return err
	}
	j.disarmMain("main_")
	main, err := render("drivers/main.rs.tmpl", j.lang, g)
	j.files[j.entry] = slices.Concat(j.files[j.entry], main)
	j.files[path.Join(path.Dir(j.entry), "gavel_driver.rs")] = driverFile("driver.rs")
	return err
}

func compileRust(ctx context.Context, j *job) error {
	err := j.runCompiler(ctx, j.compileCommand())
	if refusal, refused := errors.AsType[*CompileError](err); refused && j.request.Function != nil {
		if first, _, _ := strings.Cut(refusal.Message, "\n\n"); strings.Contains(first, "gavel_driver::finish(") {
			refusal.Message = j.wrongSignature()
		}
	}
	return err
}

func (j *job) findRustFunction() (glue, error) {
	code := j.code(j.entry)
	impls := compiled(`\bimpl\s+Solution\s*\{`).FindAllIndex(code, -1)
	g := glue{
		Params:       j.request.Params,
		LacksStruct:  impls != nil && !compiled(`\b(?:struct|enum|type)\s+Solution\b`).Match(code),
		BorrowsParam: make([]string, len(j.request.Params)),
	}
	scopes := [][]byte{code}
	for _, impl := range impls {
		scopes = append(scopes, block(code, impl[1]))
	}
	for _, name := range spellings(j.request.Function.Name) {
		declaration := regexp.MustCompile(`\bfn\s+` + wordPattern(name) + `\s*(?:<[^(]*>)?\s*\(([^)]*)\)`)
		for i, scope := range slices.Backward(scopes) {
			match := outermost(scope, declaration)
			if match == nil {
				continue
			}
			params := bytes.Split(scope[match[4]:match[5]], []byte(","))
			switch {
			case compiled(`\bself\b`).Match(params[0]):
				g.Call, params = "(Solution {})."+name, params[1:]
			case i > 0:
				g.Call = "Solution::" + name
			default:
				g.Call = name
			}
			for i, param := range params[:min(len(params), len(g.Params))] {
				g.BorrowsParam[i] = rustBorrow(param)
			}
			return g, nil
		}
	}
	return g, j.noFunction()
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
