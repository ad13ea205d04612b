package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// A case that failed is marked by the first letter of its verdict.
const (
	markPending = ' '
	markPassed  = '.'
	markSkipped = '-'
	cachedMark  = "*"
)

func markOf(v judge.Verdict) byte {
	switch v {
	case "":
		return markPending
	case judge.AC:
		return markPassed
	case judge.SKIP:
		return markSkipped
	}
	return v[0]
}

// headings returns the lines that come between a row and the one above it. They
// are repeated where a resize has changed the shape of the rows.
func (l layout) headings(above, r *row) []string {
	var lines []string
	if above == nil || above.table != r.table || above.written && l.writtenShape != l.rowShape {
		if above != nil {
			lines = append(lines, "")
		}
		lines = append(append(lines, l.title()...), "")
		above = nil
	}
	if folder := r.result.Folder; l.byFolder && folder != "" && (above == nil || above.result.Folder != folder) {
		lines = append(lines, rowIndent+l.s.Dim(clip(SafeLine(folder)+"/", l.s.Width-3)))
	}
	return lines
}

// otherTimes says which of the table's languages have a time limit of their own.
func (l layout) otherTimes() []string {
	limits := l.problem.Limits
	var times []string
	for _, language := range slices.Sorted(maps.Keys(limits.TimeFactor)) {
		used := slices.ContainsFunc(l.rows, func(r *row) bool { return r.result.Language == language })
		if limit := limits.TimeFor(language); used && limit != limits.Time {
			times = append(times, fmt.Sprint(language, " ", limit.Round(time.Millisecond)))
		}
	}
	if times == nil {
		return nil
	}
	return []string{"time for " + strings.Join(times, " · ")}
}

func (l layout) title() []string {
	p := l.problem
	facts := []string{human.Count(l.cases, "case")}
	if l.cases < len(p.Cases) {
		facts[0] = fmt.Sprintf("%d of %d cases", l.cases, len(p.Cases))
	}
	if l.perMark > 1 {
		facts[0] += fmt.Sprintf(", %d to a mark", l.perMark)
	}
	facts = append(facts, p.Limits.Time.String(), Bytes(p.Limits.Memory))
	slug, title, limits := SafeLine(p.Slug), titleAfter(p.Slug, p.Title), strings.Join(facts, " · ")
	var notes []string
	for _, note := range append(l.otherTimes(), l.notes...) {
		notes = append(notes, each.Map(wrap(SafeLine(note), page{s: l.s}.room()), l.s.Dim)...)
	}
	if room := l.s.Width - 1; room > 0 && Width(slug+title+"   "+limits) > room {
		slug = clip(slug, room)
		if room -= Width(slug); room < minNameWidth {
			title = ""
		}
		title = clip(title, room)
		return append([]string{l.s.Bold(slug) + title, l.s.Dim(clip(limits, l.s.Width-1))}, notes...)
	}
	return append([]string{l.s.Bold(slug) + title + "   " + l.s.Dim(limits)}, notes...)
}

func titleAfter(slug, title string) string {
	if title == "" || title == slug {
		return ""
	}
	return gap + SafeLine(title)
}

func (l layout) row(r *row) string {
	name := SafeLine(r.result.Submission)
	if l.byFolder {
		name = leafName(r.result)
	}
	if l.s.Width > 0 {
		name = clipMiddle(name, l.name)
	}
	if !r.done && !r.started {
		return rowIndent + l.s.Dim(name)
	}
	name = rowIndent + padRight(name, l.name) + gap
	switch {
	case !r.done && r.judged == 0:
		return name + l.s.Dim("building…")
	case !r.done:
		return name + l.grid(r.marks, l.failureColor(r.result))
	case OutcomeOf(r.result) == NotGraded:
		return l.s.Dim(name + "not graded")
	}
	paint := l.s.colorOf(r.result)
	return name + l.grid(r.marks, paint) + gap + l.outcome(r.result, paint)
}

// failureColor colours failures while the submission's verdict is not yet known.
func (l layout) failureColor(r *judge.Result) func(string) string {
	if shouldFail(r) {
		return l.s.Warn
	}
	return l.s.Bad
}

// colorOf is green for whatever was expected, failures included.
func (s Style) colorOf(r *judge.Result) func(string) string {
	switch OutcomeOf(r) {
	case Accepted, FailedAsExpected:
		return s.Good
	case Failed, JudgeError:
		return s.Bad
	}
	return s.Warn
}

func (l layout) grid(marks []byte, failed func(string) string) string {
	cells := make([]byte, 0, l.gridWidth())
	for chunk := range slices.Chunk(marks, l.perMark) {
		cells = append(cells, worstMark(chunk))
	}
	var b strings.Builder
	for rest := string(cells); rest != ""; {
		run := rest[:len(rest)-len(strings.TrimLeft(rest, rest[:1]))]
		rest = rest[len(run):]
		switch run[0] {
		case markPending:
		case markPassed:
			run = l.s.Good(run)
		case markSkipped:
			run = l.s.Dim(run)
		default:
			run = failed(run)
		}
		b.WriteString(run)
	}
	return b.String() + strings.Repeat(" ", max(0, l.gridWidth()-len(cells)))
}

// worstMark stands for several cases: the first failure, and a pass only if all passed.
func worstMark(marks []byte) byte {
	worst := byte(markPassed)
	for _, m := range marks {
		switch m {
		case markPassed:
		case markPending, markSkipped:
			worst = m
		default:
			return m
		}
	}
	return worst
}

func (l layout) outcome(r *judge.Result, paint func(string) string) string {
	verdict := paint(string(r.Verdict))
	score := "-"
	if r.Score != nil {
		score = scoreText(*r.Score, r.MaxScore)
	} else if r.Verdict == judge.SKIP || r.Verdict == judge.JE {
		return verdict
	}
	line := verdict + padLeft(score, l.scoreWidth+1+verdictWidth-len(r.Verdict))
	var cpu, memory, cached string
	if ran(r) && r.Verdict != judge.CE {
		cpuMillis, memoryKiB := peak(r.Cases)
		cpu, memory = millis(cpuMillis), Bytes(memoryKiB<<10)
	}
	if slices.ContainsFunc(r.Cases, func(c judge.CaseResult) bool { return c.Cached }) {
		cached = cachedMark
	}
	usage := gap + padLeft(cpu, timeWidth) + padRight(cached, len(cachedMark))
	if l.withMemory {
		usage += " " + padLeft(memory, memoryWidth)
	}
	switch {
	case OutcomeOf(r) == FailedAsExpected:
		return line + l.s.Dim(usage+gap+asExpected)
	case shouldFail(r) && !r.AsExpected:
		return line + l.s.Dim(usage) + gap + l.s.Bad("unexpected")
	}
	return line + l.s.Dim(strings.TrimRight(usage, " "))
}

// scoreText is rounded, but never to none or all of the points. It says out of how
// many, unless that is 100 or has no bound.
func scoreText(score, maxScore float64) string {
	if maxScore == 0 {
		return decimal(score, 2)
	}
	places := scorePlaces(maxScore)
	if step := math.Pow10(-places); score > 0 && score < maxScore {
		score = min(max(score, step), maxScore-step)
	}
	if maxScore == 100 {
		return decimal(score, places)
	}
	return decimal(score, places) + "/" + decimal(maxScore, places)
}

func scorePlaces(maxScore float64) int {
	if maxScore < 10 || maxScore != math.Round(maxScore) {
		return 2
	}
	return 0
}

// scoreWidth is that of the longest scoreText.
func scoreWidth(maxScore float64) int {
	if maxScore == 0 {
		return 0
	}
	return max(len(scoreText(maxScore, maxScore)), len(scoreText(math.Floor(maxScore)-0.01, maxScore)))
}
