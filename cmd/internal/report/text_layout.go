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
	// Names and grids are squeezed no further than this, however narrow the screen.
	leastName = 12
	leastGrid = 5
	// A pipe has no width, but a row of thousands of marks is of no use to anyone.
	longestPipedGrid = 100
	longestPipedName = 60
)

// table is the rows of one problem, and the widths that they call for.
type table struct {
	problem Problem
	rows    []*row
	// told maps each failure that has been shown to the submission that had it.
	told map[string]string

	// headed is the shape of the rows that have been written.
	headed rowShape

	cases, scoreWidth int
	// nameWidth is for whole names, and leafWidth for names under their folder.
	nameWidth, leafWidth int
	hasNotes             bool
	// unsorted counts the submissions that are in no verdict's folder.
	unsorted int
}

func (t *table) add(r *row) {
	t.rows = append(t.rows, r)
	t.cases = max(t.cases, len(r.marks))
	t.nameWidth = max(t.nameWidth, Width(SafeLine(r.result.Submission)))
	t.leafWidth = max(t.leafWidth, Width(leafName(r.result)))
	t.scoreWidth = max(t.scoreWidth, len("100"), scoreWidth(r.result.MaxScore))
	t.hasNotes = t.hasNotes || shouldFail(r.result)
	if r.result.Folder == "" {
		t.unsorted++
	}
}

// isClass says that there are too many submissions to explain each failure.
func (t *table) isClass() bool { return t.unsorted >= 12 }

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

// rowShape is what a table's headings say of its rows.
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
		l.name = min(l.name, longestPipedName)
		l.perMark = max(1, ceilDiv(t.cases, longestPipedGrid))
		return l
	}
	if l.excess() > 0 && t.leafWidth < t.nameWidth {
		l.byFolder, l.name = true, t.leafWidth
	}
	if l.excess() > 0 {
		l.withMemory = false
	}
	l.squeezeName(s.Width * 2 / 5)
	if excess := l.excess(); excess > 0 {
		l.perMark = max(1, ceilDiv(t.cases, max(t.cases-excess, leastGrid)))
	}
	// A coarser grid may have left room to spare.
	if l.name = t.nameWidth; l.byFolder {
		l.name = t.leafWidth
	}
	l.squeezeName(leastName)
	l.withMemory = l.withMemory || l.excess()+len(gap)+memoryWidth <= 0
	return l
}

func (l *layout) squeezeName(least int) {
	l.name = min(l.name, max(least, l.name-l.excess()))
}

func (l layout) gridWidth() int { return ceilDiv(l.cases, l.perMark) }

// excess is by how much the longest row is too wide. The last column stays empty,
// since terminals differ on when writing to it wraps.
func (l layout) excess() int {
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
	return Clip(name, width-Width(tail)) + tail
}
