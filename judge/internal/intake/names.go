package intake

import (
	"path"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/lazy"
)

// The layouts of an upload. Plain is one submission per entry, under any name.
const (
	Plain      = "plain"
	Canvas     = "canvas"
	Moodle     = "moodle"
	Blackboard = "blackboard"
)

// exported is an entry, and what a course system put into its name.
type exported struct {
	*entry
	Origin
	student string
	// prefix is the start of the name, which all entries of one submission share.
	prefix string
	// file is the name that the student gave the file. It is empty for Moodle's
	// folder of a student, and for Blackboard's receipt.
	file string
	// upload grows with each file that Canvas receives.
	upload string
}

// exportFormats are tried in order. Canvas comes last, since its names are the
// least distinctive.
var exportFormats = []struct {
	layout string
	parse  func(*entry) (exported, bool)
}{{Moodle, parseMoodle}, {Blackboard, parseBlackboard}, {Canvas, parseCanvas}}

// parseExported reads a name as a course system makes it: the one of the layout, or
// any if that is empty.
func parseExported(e *entry, layout string) (exported, bool) {
	for _, format := range exportFormats {
		if layout != "" && layout != format.layout || isHidden(e.name) {
			continue
		}
		if x, ok := format.parse(e); ok && x.file != "." && x.file != ".." {
			x.entry, x.Layout = e, format.layout
			return x, true
		}
	}
	return exported{}, false
}

var moodleName = lazy.Regexp(`(?s)^((.+?)_(\d+)_assignsubmission_[a-z]+)(?:_(.*))?$`)

func parseMoodle(e *entry) (exported, bool) {
	m := moodleName().FindStringSubmatch(e.name)
	if m == nil {
		return exported{}, false
	}
	x := exported{prefix: m[1], student: m[2], Origin: Origin{ID: m[3]}}
	if !e.folder {
		x.file = m[4]
	}
	return x, e.folder || x.file != ""
}

var blackboardName = lazy.Regexp(`(?s)^(.+_([^_]+))_attempt_([\d-]{19})(?:_(.+)|\.txt)$`)

// parseBlackboard takes the last word before "attempt" for the user name. The prefix
// starts with the assignment's title.
func parseBlackboard(e *entry) (exported, bool) {
	m := blackboardName().FindStringSubmatch(e.name)
	if m == nil {
		return exported{}, false
	}
	when, err := time.Parse("2006-01-02-15-04-05", m[3])
	return exported{prefix: m[1], student: m[2], Origin: Origin{ID: m[2], Time: when}, file: m[4]}, err == nil
}

// What a student typed into Canvas, or linked to, has no number of an upload.
const canvasEnd = `_(?:(\d+)_(.+)|((?:text|link)\.html))$`

var (
	canvasName      = lazy.Regexp(`(?s)^(.+?)_((?i:late)_)?(\d+)` + canvasEnd)
	canvasAnonymous = lazy.Regexp(`(?s)^((?i:late)_)?anon_([[:alnum:]]{5})` + canvasEnd)
)

func parseCanvas(e *entry) (exported, bool) {
	if m := canvasAnonymous().FindStringSubmatch(e.name); m != nil {
		return exported{prefix: "anon_" + m[2], student: "anon_" + m[2], Origin: Origin{ID: m[2], Late: m[1] != ""},
			upload: m[3], file: m[4] + m[5]}, !e.folder
	}
	if m := canvasName().FindStringSubmatch(e.name); m != nil {
		return exported{prefix: m[1] + "_" + m[3], student: m[1], Origin: Origin{ID: m[3], Late: m[2] != ""},
			upload: m[4], file: m[5] + m[6]}, !e.folder
	}
	return exported{}, false
}

var partSuffix = lazy.Regexp(`(?i)\.part[^.]+$`)

// submitter returns whose work an entry under that name is: ada, for ada.py,
// ada.part1.py, ada.py.txt, ada.zip and the folder ada alike.
func (r *reader) submitter(name string, e *entry) string {
	if !e.folder || hasExtension(name, ".zip") {
		name = stem(name)
		if !e.holdsEntries() && !r.isProgram(e) && (r.IsSource(name) || hasExtension(name, ".tar")) {
			name = stem(name)
		}
	}
	return partSuffix().ReplaceAllString(name, "")
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
