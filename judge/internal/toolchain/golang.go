package toolchain

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// renameGo gives plain names to the files that the go command would refuse.
func renameGo(y *layout) { y.renameOdd(`^[\pL\pN][\pL\pN_.-]*\.go$`) }

// stageGo makes a module of the files, in which no name or constraint hides the entry.
func stageGo(j *job) error {
	entry := path.Join(path.Dir(j.entry), j.lang.loneName())
	if compiled(`_\w+\.go$`).MatchString(j.entry) {
		j.rename(j.entry, entry)
	}
	j.files[j.entry] = compiled(`(?m)^//(?:go:build| \+build) .*`).ReplaceAll(j.files[j.entry], nil)
	if j.request.Function == nil {
		j.dropOtherMains()
		if clause, _, err := goImports(j.files[j.entry]); err == nil && clause != "main" {
			return &CompileError{fmt.Sprintf("%s: a program that reads stdin starts with package main, not package %s", j.entry, clause)}
		}
	}
	// A go.mod keeps only its module's name: nothing can be downloaded.
	module := modfile.ModulePath(j.files["go.mod"])
	if module == "" {
		module = "solution"
	}
	j.files["go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n", modfile.AutoQuote(module), j.goLanguage())
	return nil
}

// goLanguage is the toolchain's own language version, such as 1.24.
func (j *job) goLanguage() string { return compiled(`^\d+\.\d+`).FindString(j.install.Version) }

// goImports returns a file's package name and what it imports.
func goImports(source []byte) (clause string, imports []string, err error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return "", nil, err
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		imports = append(imports, imported)
	}
	return file.Name.Name, imports, nil
}

// addGoDriver turns the entry's package, whatever its name, into a command.
func addGoDriver(j *job) error {
	folder := path.Dir(j.entry)
	var code []byte
	for _, name := range j.sources() {
		if path.Dir(name) == folder && !strings.HasSuffix(name, "_test.go") {
			j.files[name] = asGoCommand(j.files[name], j.code(name))
			code = append(code, j.code(name)...)
		}
	}
	call, found := findGoFunction(code, j.request.Function.Name)
	if !found {
		return j.noFunction()
	}
	module := modfile.ModulePath(j.files["go.mod"])
	main, err := render("drivers/main.go.tmpl", j.lang, glue{Entry: module + "/gavel_driver", Call: call})
	j.files[path.Join(folder, "gavel_main.go")] = main
	j.files["gavel_driver/driver.go"] = driverFile("godriver/driver.go")
	j.args = j.signature()[1:]
	return err
}

// asGoCommand moves a file to package main and disarms its own main, keeping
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

func findGoFunction(code []byte, declared string) (call string, found bool) {
	functions := compiled(`(?m)^(?:func\s*(\([^()]*\))?|var)\s*([\pL\pN_]+)\s*[(=]`).FindAllSubmatch(code, -1)
	for _, name := range spellings(declared) {
		for _, function := range functions {
			switch receiver := function[1]; {
			case string(function[2]) != name:
			case receiver == nil:
				return name, true
			case bytes.HasSuffix(receiver, []byte("Solution)")):
				return "(&Solution{})." + name, true
			}
		}
	}
	return "", false
}
