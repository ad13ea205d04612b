package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// origin is a judge.Origin as reports show it.
type origin struct {
	Layout    string            `json:"layout,omitempty"`
	ID        string            `json:"id,omitempty"`
	Submitted string            `json:"submitted,omitempty"`
	Late      bool              `json:"late,omitempty"`
	Files     []string          `json:"files,omitempty"`
	LeftOut   map[string]string `json:"left_out,omitempty"`
}

// origin returns that of the result at index i.
func (r *Report) origin(i int) origin {
	if i >= len(r.Origins) {
		return origin{}
	}
	o := r.Origins[i]
	shown := origin{Layout: o.Layout, ID: o.ID, Late: o.Late, Files: o.Entries, LeftOut: o.LeftOut}
	if !o.Time.IsZero() {
		shown.Submitted = o.Time.Format("2006-01-02T15:04:05") // exports name no zone
	}
	return shown
}

// originColumns are the names of the cells.
var originColumns = []string{"layout", "id", "submitted", "late", "files", "left_out"}

func (o origin) cells() []string {
	return []string{o.Layout, o.ID, o.Submitted, strconv.FormatBool(o.Late), strings.Join(o.Files, " | "), strings.Join(o.leftOut(), " | ")}
}

func (o origin) leftOut() (list []string) {
	for _, name := range slices.Sorted(maps.Keys(o.LeftOut)) {
		list = append(list, name+": "+o.LeftOut[name])
	}
	return list
}

// Lines says what the submission's name does not: which of an export's files were
// joined, and which files were not used.
func (o origin) Lines() (lines []string) {
	if o.ID != "" && len(o.Files) > 1 {
		lines = append(lines, "made of "+strings.Join(o.Files, ", "))
	}
	for _, item := range o.leftOut() {
		lines = append(lines, "left out "+item)
	}
	return lines
}

// isNotable says that an origin tells more than the submission's name.
func isNotable(o judge.Origin) bool { return o.ID != "" || len(o.LeftOut) > 0 }

// uploadNotes sum up how a problem's submissions were read. With a width of 0 they
// name all that was ignored.
func (p Problem) uploadNotes(width int) (notes []string) {
	u := p.Upload
	if u == nil {
		return nil
	}
	var layouts []string
	files, leftOut := 0, 0
	for _, o := range u.Origins {
		if o.Layout != "" && !slices.Contains(layouts, o.Layout) {
			layouts = append(layouts, o.Layout)
		}
		files, leftOut = files+len(o.Entries), leftOut+len(o.LeftOut)
	}
	if len(layouts) > 0 && (p.Uploaded || slices.ContainsFunc(u.Origins, isNotable)) {
		slices.Sort(layouts)
		notes = append(notes, fmt.Sprintf("layout: %s (--layout names another) · %s in %s, %d left out, %d ignored",
			human.List(layouts, "and"), human.Count(files, "file"), human.Count(len(u.Origins), "submission"), leftOut, len(u.Ignored)))
		if len(u.Ignored) > 0 {
			notes = append(notes, "ignored: "+someNames(u.Ignored, cmp.Or(width, math.MaxInt)))
		}
	}
	if u.UnknownEncoding {
		notes = append(notes, "some file names are not UTF-8: if they look wrong, name their encoding, as in --encoding Big5")
	}
	return notes
}
