package intake

import (
	"path"
	"regexp"
	"strings"
)

// exported is what a course system put into the name of an entry.
type exported struct {
	student string
	// id tells apart students who share a name. Moodle's differs from one assignment to the next.
	id string
	// prefix is the start of the name, which all entries of one submission share.
	prefix string
	// file is the name that the student gave the file, or "" for a folder.
	file string
	// upload grows with each file that Canvas receives.
	upload string
}

var (
	moodleName = regexp.MustCompile(`(?s)^((.+?)_(\d+)_assignsubmission_[a-z]+)(?:_(.*))?$`)
	canvasName = regexp.MustCompile(`(?s)^(.+?)_(?:(?i:late)_)?(\d+)_(\d+)_(.+)$`)
	// What a student typed into Canvas, or linked to, has no number of an upload.
	canvasPage = regexp.MustCompile(`(?s)^(.+?)_(?:(?i:late)_)?(\d+)_()((?:text|link)\.html)$`)
	// Canvas numbers a file whose name the student has uploaded before.
	uploadedAgain = regexp.MustCompile(`(?s)^(.+)-\d{1,2}(\.[^.]+)$`)
	// A date looks like Canvas's two numbers, but must not join ada_2026_01_15.py to others.
	dated      = regexp.MustCompile(`^_20\d\d_[01]\d_[0-3]\d[._]`)
	partSuffix = regexp.MustCompile(`(?i)\.part[^.]+$`)
)

func parseExported(e *entry) (exported, bool) {
	if m := moodleName.FindStringSubmatch(e.name); m != nil && (e.folder || isFileName(m[4])) {
		x := exported{prefix: m[1], student: m[2], id: m[3]}
		if !e.folder {
			x.file = m[4]
		}
		return x, true
	}
	m := canvasName.FindStringSubmatch(e.name)
	if m == nil {
		m = canvasPage.FindStringSubmatch(e.name)
	}
	if m == nil || e.folder || dated.MatchString("_"+m[2]+"_"+m[3]+"_"+m[4]) {
		return exported{}, false
	}
	file := uploadedAgain.ReplaceAllString(m[4], "$1$2")
	return exported{student: m[1], id: m[2], prefix: m[1] + "_" + m[2], upload: m[3], file: file}, isFileName(file)
}

func isFileName(name string) bool { return name != "" && name != "." && name != ".." }

// newerThan compares upload numbers, which may be of any length.
func (x exported) newerThan(y exported) bool {
	if len(x.upload) != len(y.upload) {
		return len(x.upload) > len(y.upload)
	}
	return x.upload > y.upload
}

// submitter returns whose work an entry under that name is: ada, for ada.py,
// ada.part1.py, ada.zip and the folder ada alike.
func submitter(name string, e *entry) string {
	if x, ok := parseExported(e); ok {
		return x.student
	}
	if extension := path.Ext(name); !e.folder || strings.EqualFold(extension, ".zip") {
		name = strings.TrimSuffix(name, extension)
	}
	return partSuffix.ReplaceAllString(name, "")
}
