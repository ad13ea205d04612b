package icpc

import (
	"cmp"
	"path"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

const submissionsDir = "submissions"

// submissions reads a package's own, with the constants replaced. Answers may have any name.
func (t *tree) submissions(constants map[string]string, answers bool) ([]spec.Submission, error) {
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
			if !answers && isStray(entry) && path.Ext(entry) != ".disabled" {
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

// languageID turns a language's code in the format, or DOMjudge's, into its ID in gavel.
func languageID(code string) string {
	variants := map[string]string{
		"python3": "python", "python3numpy": "python", "cgmp": "c", "cppgmp": "cpp", "javaalgs4": "java",
		"py3": "python", "py2": "python2", "js": "javascript", "kt": "kotlin", "rs": "rust", "hs": "haskell",
		"pas": "pascal", "pl": "perl", "plg": "prolog", "rb": "ruby", "sh": "bash",
	}
	return cmp.Or(variants[code], code)
}
