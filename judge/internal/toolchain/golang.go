package toolchain

import (
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"path"
	"strconv"

	"golang.org/x/mod/modfile"
)

// renameGo gives plain names to the files that the go command would refuse.
func renameGo(y *layout) { y.renameOdd(`^[\pL\pN][\pL\pN_.-]*\.go$`) }

// stageGo makes a module of the files, in which no name or constraint hides the entry.
func stageGo(j *job) {
	entry := path.Join(path.Dir(j.entry), j.lang.loneName())
	if compiled(`_\w+\.go$`).MatchString(j.entry) {
		j.rename(j.entry, entry)
	}
	j.files[j.entry] = compiled(`(?m)^//(?:go:build| \+build) .*`).ReplaceAll(j.files[j.entry], nil)
	// A go.mod keeps only its module's name: nothing can be downloaded.
	j.files["go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n", modfile.AutoQuote(j.goModule()), j.goLanguage())
}

func stageGoProgram(j *job) error {
	stageGo(j)
	j.dropOtherMains()
	if clause, _, err := goImports(j.files[j.entry]); err == nil && clause != "main" {
		return &CompileError{fmt.Sprintf("%s: a program that reads stdin starts with package main, not package %s", j.entry, clause)}
	}
	return nil
}

func (j *job) goModule() string { return cmp.Or(modfile.ModulePath(j.files["go.mod"]), "solution") }

// goLanguage is the toolchain's own language version, such as 1.24.
func (j *job) goLanguage() string { return compiled(`^\d+\.\d+`).FindString(j.install.Version) }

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
