package report

import (
	"strings"

	"github.com/gavel/gavel/judge"
)

const (
	rowIndent    = "  "
	gap          = "  "
	verdictWidth = len("TLE")
	timeWidth    = len("2.00 s")
	memoryWidth  = len("256 MiB")
	asExpected   = "as expected"
	// Names and grids are never narrower than this, however narrow the screen.
	minNameWidth = 12
	minGridWidth = 5
	// A pipe has no width, but a row of thousands of marks cannot be read.
	maxPipedGrid = 100
	maxPipedName = 60
)

// table is the rows of one problem, and the widths that they need.
type table struct {
	problem Problem
	notes   []string
	rows    []*row
	// shown maps each failure that has been shown to the submission that had it.
	shown map[string]string

	// writtenShape is the shape of the rows that have been written.
	writtenShape rowShape

	cases, scoreWidth int
	// nameWidth is for whole names, and leafWidth for names under their folder.
	nameWidth, leafWidth int
	hasNotes             bool
	// outsideFolders counts the submissions that are in no verdict's folder.
	outsideFolders int
}

func (t *table) add(r *row) {
	t.rows = append(t.rows, r)
	t.cases = max(t.cases, len(r.marks))
	t.nameWidth = max(t.nameWidth, Width(SafeLine(r.result.Submission)))
	t.leafWidth = max(t.leafWidth, Width(leafName(r.result)))
	t.scoreWidth = max(t.scoreWidth, len("100"), scoreWidth(r.result.MaxScore))
	t.hasNotes = t.hasNotes || shouldFail(r.result)
	if r.result.Folder == "" {
		t.outsideFolders++
	}
}

// isClass says that there are too many submissions to explain each failure.
func (t *table) isClass() bool { return t.outsideFolders >= 12 }

func shouldFail(r *judge.Result) bool { return r.Folder != "" && r.Folder != "accepted" }

// leafName is a name as it stands below a heading for its folder.
func leafName(r *judge.Result) string {
	if leaf, ok := strings.CutPrefix(r.Submission, r.Folder+"/"); ok && r.Folder != "" {
		return rowIndent + SafeLine(leaf)
	}
	return SafeLine(r.Submission)
}

// layout is a table fitted to a width.
type layout struct {
	*table
	s Style
	rowShape
	withMemory bool
	name       int
}

// rowShape is the part of a layout that the table's headings describe.
type rowShape struct {
	// byFolder moves folders out of the names and into headings.
	byFolder bool
	// perMark is how many cases each mark of the grid stands for.
	perMark int
}

// layout gives up, in this order and only as far as it must: folders in names,
// the memory column, the middle of very long names, a mark for every case, and
// the middle of other names.
func (t *table) layout(s Style) layout {
	l := layout{table: t, s: s, withMemory: true, name: t.nameWidth, rowShape: rowShape{perMark: 1}}
	if s.Width == 0 {
		l.name = min(l.name, maxPipedName)
		l.perMark = max(1, ceilDiv(t.cases, maxPipedGrid))
		return l
	}
	if l.overflow() > 0 && t.leafWidth < t.nameWidth {
		l.byFolder, l.name = true, t.leafWidth
	}
	if l.overflow() > 0 {
		l.withMemory = false
	}
	l.shrinkName(s.Width * 2 / 5)
	if overflow := l.overflow(); overflow > 0 {
		l.perMark = max(1, ceilDiv(t.cases, max(t.cases-overflow, minGridWidth)))
	}
	// A coarser grid may have left room to spare.
	if l.name = t.nameWidth; l.byFolder {
		l.name = t.leafWidth
	}
	l.shrinkName(minNameWidth)
	l.withMemory = l.withMemory || l.overflow()+len(gap)+memoryWidth <= 0
	return l
}

func (l *layout) shrinkName(minWidth int) {
	l.name = min(l.name, max(minWidth, l.name-l.overflow()))
}

func (l layout) gridWidth() int { return ceilDiv(l.cases, l.perMark) }

// overflow is by how much the longest row is too wide. The last column stays empty,
// since terminals differ on when writing to it wraps.
func (l layout) overflow() int {
	width := len(rowIndent) + l.name + len(gap) + l.gridWidth() + len(gap) +
		verdictWidth + 1 + l.scoreWidth + len(gap) + timeWidth + len(cachedMark)
	if l.withMemory {
		width += 1 + memoryWidth
	}
	if l.hasNotes {
		width += len(gap) + len(asExpected)
	}
	return width - (l.s.Width - 1)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// clipMiddle keeps both ends of a name: who it is from, and what language it is in.
func clipMiddle(name string, width int) string {
	total := Width(name)
	if total <= width {
		return name
	}
	tail := columns.TruncateLeft(name, total-width/3, "")
	return clip(name, width-Width(tail)) + tail
}
