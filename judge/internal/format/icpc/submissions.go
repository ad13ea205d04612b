package icpc

import (
	"path"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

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

// languageID turns a language's code in the format into its ID in gavel.
func languageID(code string) string {
	if code == "python3" {
		return "python"
	}
	return code
}
