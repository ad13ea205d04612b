package toolchain

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
)

// stageGoFunction turns the entry's package, whatever its name, into a command.
func stageGoFunction(j *job) error {
	stageGo(j)
	folder := path.Dir(j.entry)
	sources := each.Filter(j.sources(), func(name string) bool { return path.Dir(name) == folder && !strings.HasSuffix(name, "_test.go") })
	j.signature.code = nil
	for _, name := range sources {
		own := j.code(name)
		j.files[name], j.signature.code = asGoCommand(j.files[name], own), slices.Concat(j.signature.code, own, []byte("\n"))
	}
	if len(sources) == 1 {
		j.files[j.entry] = addGoImports(j.files[j.entry])
	}
	j.signature.Import = path.Join(j.goModule(), folder, "gavel_driver")
	return findGoFunctions(j.signature)
}

// asGoCommand moves a file to package main and renames its own main, keeping
// every line in its place.
func asGoCommand(source, code []byte) []byte {
	if main := compiled(`(?m)^func\s+(main)\s*\(`).FindSubmatchIndex(code); main != nil {
		source = splice(source, main[2], main[3], "_")
	}
	if clause := compiled(`\A\s*package\s+([\pL\pN_]+)`).FindSubmatchIndex(code); clause != nil {
		return splice(source, clause[2], clause[3], "main")
	}
	return slices.Concat([]byte("package main; "), source)
}

// addGoImports imports the common packages that a source uses without saying so, as
// solutions written for LeetCode do.
func addGoImports(source []byte) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		return source
	}
	var imports string
	for _, candidate := range commonGoPackages {
		name := path.Base(candidate)
		imported := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
			return spec.Name == nil && slices.Contains(strings.Split(strings.Trim(spec.Path.Value, "\"`"), "/"), name) || spec.Name != nil && spec.Name.Name == name
		})
		// The parser's scopes are enough for one file, and need no type checker.
		if !imported && slices.ContainsFunc(file.Unresolved, func(id *ast.Ident) bool { return id.Name == name }) {
			imports += fmt.Sprintf("; import %q", candidate)
		}
	}
	end := int(file.Name.End() - file.FileStart)
	return splice(source, end, end, imports)
}

func findGoFunctions(s *signature) error {
	// Each declaration is known by its receiver's type, a dot and its name.
	declared := map[string]bool{}
	for _, match := range compiled(`(?m)^(?:[ \t]*func\s*(?:\([^()]*?([\pL\pN_]+)\s*\))?|var)\s*([\pL\pN_]+)\s*[(=]`).FindAllSubmatch(s.code, -1) {
		declared[string(match[1])+"."+string(match[2])] = true
	}
	class := s.Functions[0]
	err := s.find(func(f *function, name string) bool {
		switch {
		case f.Constructor:
			for _, constructor := range []string{"New" + name, "new" + name, "Constructor", "New"} {
				if f.Call == "" && declared["."+constructor] {
					f.Call = constructor
				}
			}
		case s.Class:
			if i := slices.IndexFunc(class.Names, func(owner string) bool { return declared[owner+"."+name] }); i >= 0 {
				f.Call = fmt.Sprintf("(*%s).%s", class.Names[i], name)
			}
		case declared["."+name]:
			f.Call = name
		case declared["Solution."+name]:
			f.Call = "(&Solution{})." + name
		}
		return f.Call != ""
	})
	if s.Class && class.Call == "" {
		return &CompileError{fmt.Sprintf("no function named New%s or Constructor was found, to make the %[1]s", pascalCase(class.Name))}
	}
	return err
}
