package report

import (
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

// PadRight fills uncoloured text with spaces up to a width in columns.
func PadRight(text string, width int) string { return columns.FillRight(text, width) }

// PadLeft is PadRight for text that is aligned to the right.
func PadLeft(text string, width int) string { return columns.FillLeft(text, width) }

// Clip shortens uncoloured text to a width in columns, ending it with "…".
func Clip(text string, width int) string { return columns.Truncate(text, max(width, 1), "…") }
