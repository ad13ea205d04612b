package report

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/internal/lazy"
)

// letter is the feedback for one person.
type letter struct {
	name string
	// results has indexes.
	results []int
	// file is its name in a folder.
	file string
}

// letters groups the results by student, or else by submitter. Submitters of one name
// are two people where a problem has that name with two ids.
func (r *Report) letters() (all []letter) {
	type person struct {
		student  *course.Student
		name, id string
	}
	index, taken := map[person]int{}, map[string]bool{}
	for _, p := range people(r.Results) {
		ids, twoIDs := map[string]string{}, false
		for _, i := range p.indexes {
			problem, id := r.Results[i].Problem, r.origin(i).ID
			ids[problem] = cmp.Or(ids[problem], id)
			twoIDs = twoIDs || id != "" && ids[problem] != id
		}
		for _, i := range p.indexes {
			who := person{name: p.name}
			if m := r.ownMark(i); m != nil && r.system != "" {
				who = person{student: m.Student}
			} else if twoIDs {
				who.id = r.origin(i).ID
			}
			if _, seen := index[who]; !seen {
				index[who], all = len(all), append(all, letter{name: cmp.Or(who.name, r.student(i)), file: feedbackName(p.name, taken)})
			}
			all[index[who]].results = append(all[index[who]].results, i)
		}
	}
	return all
}

// Feedback writes a text file for each submitter into dir, which it creates. It
// replaces files of the same names, and leaves others alone.
func Feedback(dir string, r *Report) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, l := range r.letters() {
		var b bytes.Buffer
		if err := l.write(&b, r); err != nil {
			return err
		}
		// A file that is made in dir gets the group and default ACL of dir.
		if err := renameio.WriteFile(filepath.Join(dir, l.file), b.Bytes(), 0o666, renameio.WithTempDir(dir)); err != nil {
			return err
		}
	}
	return nil
}

// FeedbackTargets returns the files that Feedback would write for results with these
// names, except those that hold feedback already.
func FeedbackTargets(dir string, r *Report) (paths []string) {
	for _, l := range r.letters() {
		if path := filepath.Join(dir, l.file); !holdsFeedback(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func holdsFeedback(path string) bool {
	heading, _, _ := strings.Cut(feedbackTemplate, "{{")
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, int64(len(heading))))
	return string(start) == heading
}

// FeedbackZip writes the same files as a zip, under names by which Canvas or Moodle finds their
// students. It returns the submissions whose feedback could not be given such a name.
func FeedbackZip(w io.Writer, r *Report) (omitted []string, err error) {
	archive, now := zip.NewWriter(w), time.Now()
	for _, l := range r.letters() {
		name := r.uploadName(l)
		if name == "" {
			omitted = append(omitted, r.Results[l.results[0]].Submission)
			continue
		}
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: now})
		if err == nil {
			err = l.write(file, r)
		}
		if err != nil {
			return nil, err
		}
	}
	return omitted, archive.Close()
}

// uploadName names a letter in the zip. Both systems split a name at its underscores, and go by
// the numbers. A group's has the group's number, by which Moodle gives it to each member.
func (r *Report) uploadName(l letter) string {
	i := l.results[0]
	o, m, stem := r.origin(i), r.ownMark(i), strings.ReplaceAll(strings.TrimSuffix(l.file, ".txt"), "_", "-")
	if r.marks[i] == nil && r.system == o.Layout && o.ID != "" {
		return "" // its id may be another student's
	} else if m != nil && r.system == course.Moodle {
		o.Layout, o.ID = course.Moodle, m.ID
	}
	switch o.Layout {
	case course.Moodle:
		return fmt.Sprintf("%s_%s_assignsubmission_file_feedback.txt", stem, o.ID)
	case course.Canvas:
		// The student's number must be followed by that of a file that they uploaded.
		start := regexp.MustCompile(`([^/]*?_` + regexp.QuoteMeta(o.ID) + `_\d+_)[^/]`)
		for _, name := range slices.Concat([]string{r.Results[i].Submission}, o.Files, slices.Sorted(maps.Keys(o.LeftOut))) {
			if found := start.FindStringSubmatch(name); found != nil {
				return unfitForZip.Replace(found[1]) + "feedback.txt"
			}
		}
		return ""
	}
	return l.file
}

var (
	unfitForZip       = strings.NewReplacer(`\`, "-", ":", "-")
	unfitForFileName  = lazy.Regexp(`[^\pL\pM\pN.-]+`)
	reservedOnWindows = lazy.Regexp(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// feedbackName returns a name that is safe in a shell and on any system, and that
// differs from those taken by more than case.
func feedbackName(submitter string, taken map[string]bool) string {
	stem := strings.Trim(unfitForFileName().ReplaceAllString(submitter, "_"), "._-")
	const maxLength = 120 // bytes
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxLength)], "")
	if stem == "" || reservedOnWindows().MatchString(stem) {
		stem = "_" + stem
	}
	name := stem + ".txt"
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d.txt", stem, n)
	}
	taken[strings.ToLower(name)] = true
	return name
}
