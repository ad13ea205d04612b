package polygon

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/format/tree"
	"github.com/gavel/gavel/judge/internal/spec"
)

// languages maps the start of a source's type, such as cpp.g++17, to gavel's ID. The first
// that fits counts, and any other type is told by the file's extension.
var languages = []struct{ prefix, id string }{
	{"python.pypy3", "pypy"}, {"python.pypy2", "python2"}, {"python.2", "python2"}, {"python", "python"},
	{"cpp", "cpp"}, {"c.", "c"}, {"pas", "pascal"}, {"delphi", "pascal"},
}

func languageOf(s source) string {
	for _, language := range languages {
		if strings.HasPrefix(s.Type, language.prefix) {
			return language.id
		}
	}
	return ""
}

func (r resource) goesWithSolutions(stage string) bool {
	return slices.Contains(r.Assets, named{"solution"}) && (slices.Contains(r.Stages, named{stage}) || r.Stages == nil && stage == "compile")
}

// statementResources are the extensions of those that no program needs.
var statementResources = []string{".sty", ".tex", ".ftl"}

func (l *loader) loadResources() error {
	var graders []spec.File
	for _, r := range l.xml.Resources {
		if slices.Contains(statementResources, path.Ext(r.Path.base())) {
			continue
		}
		data, err := l.read(r.Path, "a resource")
		if err != nil {
			return err
		}
		file := spec.File{Name: r.Path.base(), Data: data}
		if l.resources = append(l.resources, file); r.goesWithSolutions("compile") {
			graders = append(graders, file)
		}
		if r.goesWithSolutions("run") {
			l.settings.Files = append(l.settings.Files, spec.CaseFile{Name: file.Name, Text: string(data)})
		}
	}
	// A grader may itself include testlib.h.
	graders, err := l.includes().With(graders...)
	if graders != nil {
		l.problem.Admission.Provided = map[string]spec.Provided{"": {Files: graders, Mixed: true, Module: "solution"}}
	}
	return err
}

func (l *loader) includes() tree.Includes {
	return tree.Includes{Read: func(name string) ([]byte, error) {
		if i := slices.IndexFunc(l.resources, func(f spec.File) bool { return f.Name == name }); i >= 0 {
			return l.resources[i].Data, nil
		}
		return nil, nil
	}}
}

// program reads a source with the resources that it uses. Polygon builds them in one folder.
func (l *loader) program(s source, what string) (spec.Program, error) {
	if known, ok := l.programs[s.Path]; ok {
		return known, nil
	}
	data, err := l.read(s.Path, what)
	if err != nil {
		return spec.Program{}, err
	}
	program := spec.Program{Path: filepath.Join(l.Root, string(s.Path)), Language: languageOf(s), Entry: s.Path.base()}
	if program.Files = []spec.File{{Name: program.Entry, Data: data}}; program.Language == "cpp" || program.Language == "c" {
		program.Files, err = l.includes().With(program.Files...)
	} else {
		program.Files = l.withModules(program.Files[0])
	}
	l.programs[s.Path] = program
	return program, err
}

// withModules adds the resources in the source's language that it names, and any jar.
func (l *loader) withModules(source spec.File) []spec.File {
	files, extension := []spec.File{source}, strings.Replace(path.Ext(source.Name), ".dpr", ".pas", 1)
	for i := 0; i < len(files); i++ {
		for _, r := range l.resources {
			stem, isModule := strings.CutSuffix(r.Name, extension)
			used := path.Ext(r.Name) == ".jar" && (extension == ".java" || extension == ".kt") ||
				isModule && !l.isGrader(r) && regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(stem)+`\b`).Match(files[i].Data)
			if used && !slices.ContainsFunc(files, func(f spec.File) bool { return f.Name == r.Name }) {
				files = append(files, r)
			}
		}
	}
	return files
}

// isGrader says that every solution gets the resource anyway.
func (l *loader) isGrader(r spec.File) bool {
	return slices.ContainsFunc(l.problem.Admission.Provided[""].Files, func(f spec.File) bool { return f.Name == r.Name })
}

// helper is a program that is not timed, and so need not have PyPy installed.
func (l *loader) helper(s source, what string) (spec.Program, error) {
	program, err := l.program(s, what)
	if program.Language == "pypy" {
		program.Language = "python"
	}
	return program, err
}

// percentScale is what a checker gives for full marks, unless the test's points say.
const percentScale = 100

func (l *loader) loadCheckers() error {
	task := &l.problem.Task
	if a := l.xml.Interactor; a != nil {
		program, err := l.helper(a.Source, "the interactor")
		if err != nil {
			return err
		}
		task.Interactor = &spec.Checker{Program: program, Protocol: spec.Testlib, Scale: percentScale}
		task.CheckWritten, task.NoAnswer = l.xml.Checker != nil, l.xml.Checker == nil
	}
	a := l.xml.Checker
	if a == nil {
		return nil
	} else if cmp.Or(a.Type, "testlib") != "testlib" {
		return l.fault("use a checker that is called as testlib's are", "the checker is of the type %q", a.Type)
	}
	program, err := l.helper(a.Source, "the checker")
	if err != nil {
		return err
	}
	task.Checkers = []spec.Checker{{Program: program, Protocol: spec.Testlib, Scale: percentScale}}
	return l.loadCheckerTests(a.Testset)
}

// checkerArgs are only for a checker that asks for them. An older testlib would take
// them for the name of a report.
func (l *loader) checkerArgs(group string) (all [][]string) {
	for _, c := range l.problem.Task.Checkers {
		if code := c.Program.Files[0].Data; bytes.Contains(code, []byte("checker.group(")) || bytes.Contains(code, []byte("checker.testset(")) {
			all = append(make([][]string, len(l.problem.Task.Programs())-1), testArgs(l.tests.Name, group))
		}
	}
	return all
}

func (l *loader) loadValidators() error {
	validators := slices.Concat(l.xml.Validators, l.xml.OnlyValidator)
	for _, a := range validators {
		program, err := l.helper(a.Source, "a validator")
		if err != nil {
			return err
		}
		l.problem.Validators = append(l.problem.Validators, spec.Validator{Program: program, Valid: []int{0}, Optional: true})
	}
	for _, a := range validators {
		if err := l.loadValidatorTests(a.Testset); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) validatorArgs(testset, group string) [][]string {
	return slices.Repeat([][]string{testArgs(testset, group)}, len(l.problem.Validators))
}

func testArgs(testset, group string) (args []string) {
	if testset != "" {
		args = append(args, "--testset", testset)
	}
	if group != "" {
		args = append(args, "--group", group)
	}
	return args
}
