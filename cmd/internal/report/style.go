package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"
)

// Style is how text is drawn on one stream.
type Style struct {
	Color bool
	// Width is the terminal's, in columns. It is 0 for a pipe or a file.
	Width int
}

// Good, like Bad, Warn, Dim and Bold, colours text that is already safe.
func (s Style) Good(text string) string { return s.paint(text, color.FgGreen) }
func (s Style) Bad(text string) string  { return s.paint(text, color.FgRed) }
func (s Style) Warn(text string) string { return s.paint(text, color.FgYellow) }
func (s Style) Dim(text string) string  { return s.paint(text, color.Faint) }
func (s Style) Bold(text string) string { return s.paint(text, color.Bold) }

func (s Style) paint(text string, attribute color.Attribute) string {
	if !s.Color || text == "" {
		return text
	}
	c := color.New(attribute)
	c.EnableColor()
	return c.Sprint(text)
}

// columns measures text as terminals draw it. The locale is ignored, since few
// terminals follow it in drawing "·" and "…" two columns wide.
var columns = &runewidth.Condition{StrictEmojiNeutral: true}

// Width returns the number of columns that uncoloured text takes.
func Width(text string) int { return columns.StringWidth(text) }

// padRight fills uncoloured text with spaces up to a width in columns.
func padRight(text string, width int) string { return columns.FillRight(text, width) }

func padLeft(text string, width int) string { return columns.FillLeft(text, width) }

// clip shortens uncoloured text to a width in columns, ending it with "…".
func clip(text string, width int) string { return columns.Truncate(text, max(width, 1), "…") }

// widest returns the width of the longest of the items' names, once made safe.
func widest[T any](items []T, name func(T) string) int {
	width := 0
	for _, item := range items {
		width = max(width, Width(SafeLine(name(item))))
	}
	return width
}

// fitNames joins as many names as fit in a width, and at least one. It counts the
// rest in the format more, and leaves room for that.
func fitNames(names []string, separator, more string, width int) (list, rest string) {
	width -= len(fmt.Sprintf(more, len(names)))
	var b strings.Builder
	for i, name := range names {
		next := separator + SafeLine(name)
		if i == 0 {
			next = clip(SafeLine(name), max(width, minNameWidth))
		} else if Width(next) > width {
			return b.String(), fmt.Sprintf(more, len(names)-i)
		}
		b.WriteString(next)
		width -= Width(next)
	}
	return b.String(), ""
}

// Bytes shows a size in the largest unit that it fills, to two or three digits.
func Bytes(n int64) string {
	size, unit := float64(n), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		// 1010 KiB would be too wide for its column, but 1000 MiB is someone's limit.
		if size < 999.5 || size < 1024 && unit == "MiB" {
			break
		}
		size, unit = size/1024, larger
	}
	if size < 10 {
		return decimal(size, 1) + " " + unit
	}
	return decimal(size, 0) + " " + unit
}

func millis(ms float64) string {
	switch {
	case ms < 9.95:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 999.5:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.2f s", ms/1000)
}

func decimal(x float64, places int) string {
	scale := math.Pow10(places)
	return strconv.FormatFloat(math.Round(x*scale)/scale, 'f', -1, 64)
}
