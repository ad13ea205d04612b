package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
)

// View shows the rows that have not been written yet, as their cases are judged,
// and the progress of the whole. It is a [View] for a Screen.
func (s *Stream) View(style Style, height int) []string {
	if s.written == len(s.rows) {
		return nil
	}
	footer := []string{"", s.progress(style)}
	if height <= len(footer) {
		return footer[1:]
	}
	room := height - len(footer)
	// Headings take lines too, so fewer rows than that may fit.
	for n := room; n > 0; n-- {
		if lines := s.viewRows(style, s.visibleRows(n)); len(lines) <= room {
			return append(lines, footer...)
		}
	}
	return footer
}

// visibleRows picks at most n rows, in order: those under way, then the latest
// that are done, then the next in line.
func (s *Stream) visibleRows(n int) []*row {
	var running, done, queued []int
	for i := s.written; i < len(s.rows); i++ {
		switch r := s.rows[i]; {
		case r.done:
			done = append(done, i)
		case r.started:
			running = append(running, i)
		case len(queued) < n:
			queued = append(queued, i)
		}
	}
	picked := slices.Concat(running, done[max(0, len(done)-max(0, n-len(running))):], queued)
	picked = picked[:min(n, len(picked))]
	slices.Sort(picked)
	return each.Map(picked, func(i int) *row { return s.rows[i] })
}

func (s *Stream) viewRows(style Style, rows []*row) []string {
	var lines []string
	var above *row
	if s.w != io.Discard {
		above = s.before(s.written)
	}
	for _, r := range rows {
		l := r.table.layout(style)
		if l.overflow() > 0 {
			return nil // too narrow a screen for anything but the progress
		}
		lines = append(append(lines, l.headings(above, r)...), l.row(r))
		above = r
	}
	return lines
}

func (s *Stream) progress(style Style) string {
	return progressBar(style, s.judged, s.cases, fmt.Sprintf("%d/%d cases · %d/%d submissions · %d s",
		s.judged, s.cases, s.finished, len(s.rows), int(time.Since(s.began).Seconds())))
}

func progressBar(style Style, done, total int, text string) string {
	const barWidth = 20
	if len(rowIndent)+barWidth+len(gap)+Width(text) >= style.Width {
		return style.Dim(clip(rowIndent+text, style.Width-1))
	}
	filled := barWidth * min(done, total) / max(total, 1)
	return rowIndent + strings.Repeat("━", filled) + style.Dim(strings.Repeat("─", barWidth-filled)+gap+text)
}
