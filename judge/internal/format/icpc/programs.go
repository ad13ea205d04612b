package icpc

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/checktestdata"
	"github.com/gavel/gavel/judge/internal/format/tree"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

// Files with these extensions lie among real packages' programs, and are none.
var (
	headerExtensions = []string{".h", ".hpp", ".hh"}
	strayExtensions  = []string{".bin", ".exe", ".bak", ".disabled", ".o", ".class", ".pyc", ".swp", ".orig", ".md", ".txt", ".yaml", ".json"}
)

func isHeader(name string) bool { return slices.Contains(headerExtensions, path.Ext(name)) }

func isStray(name string) bool {
	return slices.Contains(strayExtensions, path.Ext(name)) || strings.HasSuffix(name, "~")
}

// sources reads a file or a folder of them, with the constants replaced.
func sources(t *tree.Tree, name string, constants map[string]string) ([]spec.File, error) {
	names, err := t.Walk(name)
	if err != nil {
		return nil, err
	}
	if !t.IsDir(name) {
		name = path.Dir(name)
	}
	files, err := t.Read(name, names...)
	for i := range files {
		files[i].Data = substitute(files[i].Data, constants)
	}
	return files, err
}

// programs reads the programs in a folder. Headers that lie beside them go with
// each lone C or C++ file.
func (l *loader) programs(dir string) ([]spec.Program, error) {
	entries, err := l.List(dir)
	if err != nil {
		return nil, err
	}
	var programs []spec.Program
	for _, name := range entries {
		if path.Ext(name) == ".viva" {
			l.notRun(name, "VIVA is not supported")
			l.problem.MoreValidators = true
			continue
		}
		if isHeader(name) || isStray(name) {
			continue
		}
		if !l.IsDir(name) && path.Ext(name) == "" {
			l.notRun(name, "it has no extension to tell its language by")
			l.problem.MoreValidators = true
			continue
		}
		program, err := l.program(name)
		if err != nil {
			return nil, err
		}
		for _, header := range entries {
			if isHeader(header) && !l.IsDir(name) && strings.HasPrefix(strings.ToLower(path.Ext(name)), ".c") {
				files, err := sources(&l.Tree, header, l.constants)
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
	files, err := sources(&l.Tree, name, l.constants)
	program := spec.Program{Path: filepath.Join(l.Root, name), Files: files, Language: spec.Admission{Dialects: l.pkg.dialects()}.DialectOf(files, true)}
	if slices.ContainsFunc(files, func(f spec.File) bool { return f.Name == "build" || f.Name == "run" }) {
		program.Language = "scripts"
	}
	return program, err
}

// programsIn returns the programs in a folder, or with one set, only the first.
func (l *loader) programsIn(dir string, one bool) ([]spec.Program, error) {
	// A folder with a script of its own is one program, wherever it is.
	if l.First(dir+"/build", dir+"/run") != "" {
		program, err := l.program(dir)
		return []spec.Program{program}, err
	}
	programs, err := l.programs(dir)
	if err != nil || len(programs) == 0 || !one {
		return programs, err
	}
	for _, other := range programs[1:] {
		l.notRun(path.Join(dir, filepath.Base(other.Path)), "only the first program in %s is used", dir)
	}
	return programs[:1], nil
}

func (l *loader) loadOutputValidator() (err error) {
	const single, plural = "output_validator", "output_validators"
	if name := l.First("static_validator", "static_validators"); name != "" {
		l.notRun(name, "static validators are not supported")
	}
	needed := l.types["custom"] || l.problem.Interactive || l.pkg.Passes > 0
	switch dir := l.First(single, plural); {
	case dir == "":
	case l.pkg.Legacy && !needed:
		l.notRun(dir, "validation is not custom")
	case dir == plural:
		// All must accept, where each can be asked on its own.
		l.outputValidators, err = l.programsIn(plural, l.problem.Interactive || l.pkg.Passes > 0)
	default:
		l.outputValidators, err = l.wholeFolder(single)
	}
	if err == nil && needed && len(l.outputValidators) == 0 {
		return l.Fault(MetadataFile, "put it in "+single+"/, or in "+plural+"/ in the legacy format", "the problem needs an output validator, and has none")
	}
	return err
}

// wholeFolder reads a folder that is itself a program, or in drafts of the format
// holds just that program's folder.
func (l *loader) wholeFolder(dir string) ([]spec.Program, error) {
	entries, err := l.List(dir)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	if len(entries) == 1 {
		dir = entries[0]
	}
	program, err := l.program(dir)
	return []spec.Program{program}, err
}

func (l *loader) loadInputValidators() error {
	for _, dir := range []string{"input_validators", "input_format_validators"} {
		programs, err := l.programs(dir)
		if err != nil {
			return err
		}
		for _, program := range programs {
			validator := spec.Validator{Program: program, Valid: []int{42}, Optional: true}
			if len(program.Files) == 1 && path.Ext(program.Files[0].Name) == ".ctd" {
				if validator.Script, err = checktestdata.Parse(text.Clean(program.Files[0].Data)); err != nil {
					l.notRun(path.Join(dir, filepath.Base(program.Path)), "%v", err)
					l.problem.MoreValidators = true
					continue
				}
			}
			l.problem.Validators = append(l.problem.Validators, validator)
		}
	}
	return nil
}

func (l *loader) loadIncludes() error {
	dirs, err := l.List("include")
	l.pkg.Include = map[string][]spec.File{}
	for _, dir := range dirs {
		// A variant, such as python3numpy, gives way to its language.
		if l.IsDir(dir) && l.pkg.Include[languageID(path.Base(dir))] == nil {
			if l.pkg.Include[languageID(path.Base(dir))], err = sources(&l.Tree, dir, l.constants); err != nil {
				break
			}
		}
	}
	return err
}

const submissionsDir = "submissions"

// submissions reads a package's own, with the constants replaced. Answers may have any name.
func submissions(t *tree.Tree, constants map[string]string, answers bool) ([]spec.Submission, error) {
	folders, err := t.List(submissionsDir)
	if err != nil {
		return nil, err
	}
	var all []spec.Submission
	for _, folder := range folders {
		if !t.IsDir(folder) {
			if !isStray(folder) {
				all = append(all, spec.Submission{Name: path.Base(folder), Submitter: path.Base(folder), NotGraded: "it is in no folder of submissions"})
			}
			continue
		}
		entries, err := t.List(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := strings.TrimPrefix(entry, submissionsDir+"/")
			s := spec.Submission{Name: name, Submitter: name, Folder: path.Base(folder)}
			if !answers && isStray(entry) && path.Ext(entry) != ".disabled" {
				continue
			}
			if s.Files, err = sources(t, entry, constants); err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	return all, nil
}

// languageID turns a language's code in the format, or DOMjudge's, into its ID in gavel.
func languageID(code string) string {
	variants := map[string]string{
		"python3": "python", "python3numpy": "python", "cgmp": "c", "cppgmp": "cpp", "javaalgs4": "java",
		"py3": "python", "py2": "python2", "js": "javascript", "kt": "kotlin", "rs": "rust", "hs": "haskell",
		"pas": "pascal", "pl": "perl", "plg": "prolog", "rb": "ruby", "sh": "bash",
	}
	return cmp.Or(variants[code], code)
}
