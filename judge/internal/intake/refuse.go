package intake

import (
	"errors"
	"path"
	"slices"
)

// All in lower case. No program needs these, and a write-up must not push its program
// past the size limit.
var (
	documentExtensions = []string{".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".xls", ".xlsx"}
	mediaExtensions    = []string{".png", ".jpg", ".jpeg", ".gif", ".heic", ".mp4", ".mov"}
	binaryExtensions   = []string{".exe", ".dll", ".pdb", ".obj", ".class", ".pyc", ".o"}
	archiveExtensions  = []string{".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz"}
	neverData          = slices.Concat(documentExtensions, mediaExtensions, binaryExtensions, archiveExtensions)
)

// notProgram says that an entry has no program in it. what completes "it ...", and
// the remedy, if any, is for a student who sent nothing else.
type notProgram struct{ what, remedy string }

func (n notProgram) Error() string {
	if n.remedy == "" {
		return n.what
	}
	return n.what + ": " + n.remedy
}

const addExtension = "if it is the program, name it with its language's extension, such as .py"

// likelyMeant says whether the file was probably sent as the program. Plain text is
// as often a note or data.
func (n notProgram) likelyMeant() bool { return n.remedy != "" && n.remedy != addExtension }

// whyNoProgram explains a file that is no source.
func (r *reader) whyNoProgram(name string) notProgram {
	const sendSource = "send the source file itself, as your code editor saves it"
	name = path.Base(name)
	switch {
	case hasExtension(name, archiveExtensions...):
		return notProgram{"is an archive, but not a zip", "send a .zip, or the source files themselves"}
	case hasExtension(name, ".ipynb"):
		return notProgram{"is a notebook, not a program", "export its code as " + stem(name) + ".py and send that"}
	case hasExtension(name, documentExtensions...):
		return notProgram{"is a document, not a program", sendSource}
	case hasExtension(name, mediaExtensions...):
		return notProgram{"is a picture or a video, not a program", sendSource}
	case hasExtension(name, binaryExtensions...):
		return notProgram{"is a compiled file, not source code", sendSource}
	case hasExtension(name, ".txt") && r.IsSource(stem(name)):
		return notProgram{"ends in .txt, so it is not a program", "rename it to " + stem(name) + " and send that"}
	case hasExtension(name, ".txt"):
		return notProgram{"is not a program in a known language", addExtension}
	case path.Ext(name) == "":
		return notProgram{"has no extension to tell its language by", addExtension}
	}
	return notProgram{what: "is not a program in a known language"}
}

// refuse lists an entry as not graded. The error's text completes "it ...".
func (r *reader) refuse(s Submission, e *entry, at place, why error) {
	s.NotGraded, s.Entries, s.level = "it "+reason(why), e.fullNames(), at.level
	errors.As(why, &s.notProgram)
	r.Submissions = append(r.Submissions, s)
}

// mergeExtras gives no row of its own to an entry that holds no program, such as a
// write-up, if its submitter has another row. It is listed as left out of that one.
func mergeExtras(all []Submission) []Submission {
	type owner struct{ level, submitter string }
	rank := func(s Submission) int {
		switch {
		case s.notProgram.what == "":
			return 2
		case s.notProgram.likelyMeant():
			return 1
		}
		return 0
	}
	best := map[owner]*Submission{}
	for i, s := range all {
		if key := (owner{s.level, s.Submitter}); best[key] == nil || rank(s) > rank(*best[key]) {
			best[key] = &all[i]
		}
	}
	var kept []*Submission
	for i, s := range all {
		into := best[owner{s.level, s.Submitter}]
		if into == &all[i] || s.notProgram.what == "" || s.Submitter == "" {
			kept = append(kept, &all[i])
			continue
		}
		for _, name := range s.Entries {
			into.leaveOut(name, s.notProgram.what)
		}
	}
	merged := make([]Submission, len(kept))
	for i, s := range kept {
		merged[i] = *s
	}
	return merged
}

func (o *Origin) leaveOut(name, why string) {
	if o.LeftOut == nil {
		o.LeftOut = map[string]string{}
	}
	o.LeftOut[name] = "it " + why
}
