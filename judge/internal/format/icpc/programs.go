package icpc

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Files with these extensions lie among real packages' programs, and are none.
var (
	headerExtensions = []string{".h", ".hpp", ".hh"}
	strayExtensions  = []string{".bin", ".exe", ".bak", ".disabled", ".o", ".class", ".pyc", ".swp", ".orig", ".md", ".txt", ".yaml", ".json"}
	// unsupported names the kinds of input validator that need an interpreter of their own.
	unsupported = map[string]string{".ctd": "checktestdata", ".viva": "VIVA"}
)

func isHeader(name string) bool { return slices.Contains(headerExtensions, path.Ext(name)) }

func isStray(name string) bool {
	return slices.Contains(strayExtensions, path.Ext(name)) || strings.HasSuffix(name, "~")
}

// sources reads a file or a folder of them, with the constants replaced.
func (t *tree) sources(name string, constants map[string]string) ([]spec.File, error) {
	names, err := t.walk(name)
	if err != nil {
		return nil, err
	}
	if !t.isDir(name) {
		name = path.Dir(name)
	}
	files, err := t.read(name, names...)
	for i := range files {
		files[i].Data = substitute(files[i].Data, constants)
	}
	return files, err
}

// programs reads the programs in a folder. Headers that lie beside them go with
// each lone C or C++ file.
func (l *loader) programs(dir string) ([]spec.Program, error) {
	entries, err := l.list(dir)
	if err != nil {
		return nil, err
	}
	var programs []spec.Program
	for _, name := range entries {
		if kind, ok := unsupported[path.Ext(name)]; ok {
			l.notRun(name, "%s is not supported", kind)
			l.problem.MoreValidators = true
			continue
		}
		if isHeader(name) || isStray(name) {
			continue
		}
		if !l.isDir(name) && path.Ext(name) == "" {
			l.notRun(name, "it has no extension to tell its language by")
			l.problem.MoreValidators = true
			continue
		}
		program, err := l.program(name)
		if err != nil {
			return nil, err
		}
		for _, header := range entries {
			if isHeader(header) && !l.isDir(name) && strings.HasPrefix(strings.ToLower(path.Ext(name)), ".c") {
				files, err := l.sources(header, l.constants)
				if err != nil {
					return nil, err
				}
				program.Files = append(program.Files, files...)
			}
		}
		if len(program.Files) > 0 {
			programs = append(programs, program)
		}
	}
	return programs, nil
}

func (l *loader) program(name string) (spec.Program, error) {
	files, err := l.sources(name, l.constants)
	program := spec.Program{Path: filepath.Join(l.root, name), Files: files, Language: spec.Admission{Dialects: l.pkg.dialects()}.DialectOf(files, true)}
	if slices.ContainsFunc(files, func(f spec.File) bool { return f.Name == "build" || f.Name == "run" }) {
		program.Language = "scripts"
	}
	return program, err
}

// onlyProgram returns the first program in a folder where the format allows one.
func (l *loader) onlyProgram(dir string) (*spec.Program, error) {
	// A folder with a script of its own is one program, wherever it is.
	if l.first(dir+"/build", dir+"/run") != "" {
		program, err := l.program(dir)
		return &program, err
	}
	programs, err := l.programs(dir)
	if err != nil || len(programs) == 0 {
		return nil, err
	}
	for _, other := range programs[1:] {
		l.notRun(path.Join(dir, filepath.Base(other.Path)), "only the first program in %s is used", dir)
	}
	return &programs[0], nil
}

func (l *loader) loadOutputValidator() (err error) {
	const single, plural = "output_validator", "output_validators"
	if name := l.first("static_validator", "static_validators"); name != "" {
		l.notRun(name, "static validators are not supported")
	}
	needed := l.types["custom"] || l.problem.Interactive || l.pkg.Passes > 0
	var program *spec.Program
	switch dir := l.first(single, plural); {
	case dir == "":
	case l.pkg.Legacy && !needed:
		l.notRun(dir, "validation is not custom")
	case dir == plural:
		program, err = l.onlyProgram(plural)
	default:
		program, err = l.wholeFolder(single)
	}
	if err == nil && needed && program == nil {
		return l.fault(MetadataFile, "put it in "+single+"/, or in "+plural+"/ in the legacy format", "the problem needs an output validator, and has none")
	}
	if program != nil {
		l.outputValidators = []spec.Program{*program}
	}
	return err
}

// wholeFolder reads a folder that is itself a program, or in drafts of the format
// holds just that program's folder.
func (l *loader) wholeFolder(dir string) (*spec.Program, error) {
	entries, err := l.list(dir)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	if len(entries) == 1 {
		dir = entries[0]
	}
	program, err := l.program(dir)
	return &program, err
}

func (l *loader) loadInputValidators() error {
	for _, dir := range []string{"input_validators", "input_format_validators"} {
		programs, err := l.programs(dir)
		if err != nil {
			return err
		}
		for _, program := range programs {
			l.problem.Validators = append(l.problem.Validators, spec.Validator{Program: program, Valid: []int{42}, Optional: true})
		}
	}
	return nil
}

func (l *loader) loadIncludes() error {
	dirs, err := l.list("include")
	l.pkg.Include = map[string][]spec.File{}
	for _, dir := range dirs {
		if l.isDir(dir) {
			if l.pkg.Include[languageID(path.Base(dir))], err = l.sources(dir, l.constants); err != nil {
				break
			}
		}
	}
	return err
}

const submissionsDir = "submissions"

// submissions reads a package's own, with the constants replaced.
func (t *tree) submissions(constants map[string]string) ([]spec.Submission, error) {
	folders, err := t.list(submissionsDir)
	if err != nil {
		return nil, err
	}
	var all []spec.Submission
	for _, folder := range folders {
		if !t.isDir(folder) {
			if !isStray(folder) {
				all = append(all, spec.Submission{Name: path.Base(folder), Submitter: path.Base(folder), NotGraded: "it is in no folder of submissions"})
			}
			continue
		}
		entries, err := t.list(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := strings.TrimPrefix(entry, submissionsDir+"/")
			s := spec.Submission{Name: name, Submitter: name, Folder: path.Base(folder)}
			if isStray(entry) && path.Ext(entry) != ".disabled" {
				continue
			}
			if s.Files, err = t.sources(entry, constants); err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	return all, nil
}

func languageID(code string) string {
	if code == "python3" {
		return "python"
	}
	return code
}
