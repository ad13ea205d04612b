package report

import (
	"io"
	"strings"
)

const minWrapWidth = 20

// page writes indented text. It wraps on a terminal, and leaves lines whole in
// a pipe, where they may be searched.
type page struct {
	w      io.Writer
	s      Style
	indent string
	// full turns off the shortening of long texts.
	full bool
}

// room is the width left for text, or 0 where there is no limit.
func (p page) room() int {
	if p.s.Width == 0 {
		return 0
	}
	return max(p.s.Width-1-len(p.indent), minWrapWidth)
}

func (p page) lines(lines ...string) {
	for _, line := range lines {
		io.WriteString(p.w, strings.TrimRight(p.indent+line, " ")+"\n")
	}
}

// prose writes raw text, coloured by paint unless that is nil.
func (p page) prose(text string, paint func(string) string) {
	for _, line := range safeLines(text) {
		for _, piece := range wrap(line, p.room()) {
			if paint != nil {
				piece = paint(strings.TrimRight(piece, " "))
			}
			p.lines(piece)
		}
	}
}

// item is a piece of safe text, without and with its colours.
type item struct{ plain, painted string }

// list writes items with a dot between them, or a space after one that ends
// in a comma, on as few lines as they fit.
func (p page) list(items []item) {
	var lines []string
	used := 0
	for i, it := range items {
		width, between := Width(it.plain), " · "
		if i > 0 && strings.HasSuffix(items[i-1].plain, ",") {
			between = " "
		}
		if used += Width(between) + width; i == 0 || p.room() > 0 && used > p.room() {
			lines, used = append(lines, it.painted), width
		} else {
			lines[len(lines)-1] += p.s.Dim(between) + it.painted
		}
	}
	p.lines(lines...)
}

// safeLines splits raw text into lines that are safe and can be measured.
func safeLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.ReplaceAll(Safe(strings.TrimSuffix(text, "\n")), "\t", "    "), "\n")
}

// wrap breaks a line into pieces of at most a width, after a space where one is
// near. Joined, the pieces are the line.
func wrap(line string, width int) []string {
	var pieces []string
	for width > 0 && Width(line) > width {
		piece := columns.Truncate(line, width, "")
		if piece == "" { // one character that is wider than the page
			break
		}
		if space := strings.LastIndexByte(piece, ' '); space > len(piece)/2 {
			piece = piece[:space+1]
		}
		pieces, line = append(pieces, piece), line[len(piece):]
	}
	return append(pieces, line)
}
