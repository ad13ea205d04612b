package icpc

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

const submissionsDir = "submissions"

// Submission is one of a package's own.
type Submission struct {
	// Name is its path below submissions, of which Folder is the first part.
	Name, Folder string
	Files        []spec.File
	// NotGraded, where set, is why it cannot be.
	NotGraded string
}

// Submissions reads a package's own submissions, with the constants replaced.
func Submissions(p *spec.Problem) ([]Submission, error) {
	t := &tree{root: p.Dir, shown: filepath.Dir(p.File)}
	folders, err := t.list(submissionsDir)
	if err != nil {
		return nil, err
	}
	var all []Submission
	for _, folder := range folders {
		if !t.isDir(folder) {
			if !isStray(folder) {
				all = append(all, Submission{Name: path.Base(folder), NotGraded: "it is in no folder of submissions"})
			}
			continue
		}
		entries, err := t.list(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			s := Submission{Name: strings.TrimPrefix(entry, submissionsDir+"/"), Folder: path.Base(folder)}
			if isStray(entry) && path.Ext(entry) != ".disabled" {
				continue
			}
			if s.Files, err = t.sources(entry, p.Package.Constants); err != nil {
				return nil, err
			}
			all = append(all, s)
		}
	}
	return all, nil
}

// languageID turns a language's code in the format into its ID in gavel.
func languageID(code string) string {
	if code == "python3" {
		return "python"
	}
	return code
}

// Declared returns the language and the entry point that submissions.yaml gives
// the submission at a path below submissions. Either may be empty.
func Declared(pkg *spec.Package, name string) (language, entry string) {
	for _, rule := range rulesFor(pkg, name) {
		language, entry = cmp.Or(rule.Language, language), cmp.Or(rule.Entry, entry)
	}
	return language, entry
}

var (
	pythonShebang = regexp.MustCompile(`\A#!.*(?:python|pypy)([23])`)
	// python2Only finds a print statement, or a call of what Python 3 has dropped.
	python2Only = regexp.MustCompile(`(?m)^[^#"'\n]*(?:\b(?:raw_input|xrange)\(|(?:^|:)[ \t]*print[ \t]+[\w"'\[])`)
	// python2Shim finds the names given a meaning of the program's own.
	python2Shim = regexp.MustCompile(`\b(?:raw_input|xrange) *=|def (?:raw_input|xrange)\b`)
)

// LanguageOf returns the language of a program where the format sees another than
// the extensions alone would give, and otherwise "". A legacy package's own
// programs may be Python 2 without saying so.
func LanguageOf(pkg *spec.Package, files []spec.File, own bool) string {
	if slices.ContainsFunc(files, func(f spec.File) bool { return path.Ext(f.Name) == ".C" }) {
		return "cpp"
	}
	for _, file := range files {
		if path.Ext(file.Name) != ".py" || !pkg.Legacy {
			continue
		}
		version := submatch(pythonShebang, string(file.Data))
		if version == "2" || version == "" && own && python2Only.Match(file.Data) && !python2Shim.Match(file.Data) {
			return "python2"
		}
	}
	return ""
}
