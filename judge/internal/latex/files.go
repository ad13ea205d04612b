package latex

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
)

// lookupCost is what looking for a file counts for against maxWork.
const lookupCost = 2000

// find returns the path in Files of the first of the names that is a regular file, or "".
func (c *converter) find(names ...string) string {
	for _, name := range names {
		c.work += lookupCost
		if info, err := fs.Stat(c.Files, path.Join(c.Dir, name)); err == nil && info.Mode().IsRegular() {
			return path.Join(c.Dir, name)
		}
	}
	return ""
}

// readFile returns the first of the files that there is, or else says that there is none.
func (c *converter) readFile(names ...string) string {
	missing := "(The file " + names[0] + " is missing.)"
	file, err := c.Files.Open(c.find(names...))
	if err != nil {
		return missing
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSource+1))
	if err != nil {
		return missing
	}
	c.work += len(data)
	c.cutShort = c.cutShort || len(data) > maxSource
	return string(data)
}

// pictureExtensions has those first that a browser shows within a page.
var pictureExtensions = []string{".png", ".jpg", ".jpeg", ".svg", ".pdf"}

// picture adds a picture, at a share of the text's width unless that is 0.
func (s *scope) picture(name string, width float64) {
	var candidates []string
	for _, extension := range pictureExtensions {
		// LaTeX adds a missing extension. A PDF or EPS often has a twin made for the web.
		candidates = append(candidates, strings.TrimSuffix(strings.TrimSuffix(name, ".pdf"), ".eps")+extension)
	}
	found := cmp.Or(s.find(candidates...), path.Join(s.Dir, name))
	markdown := "!" + link("", (&url.URL{Path: found}).String())
	if width > 0 {
		markdown += fmt.Sprintf("{width=%.0f%%}", 100*min(width, 1))
	}
	s.markup(markdown)
}

// textWidth is about that of a printed statement, in points.
const textWidth = 450

// units are lengths in points.
var units = map[string]float64{
	"pt": 1, "bp": 1, "px": 1, "pc": 12, "mm": 2.845, "cm": 28.45, "in": 72.27, "em": 10, "ex": 4.3,
	"textwidth": textWidth, "linewidth": textWidth, "columnwidth": textWidth,
}

var widthOption = lazy.Regexp(`(?:^|,) *width *= *([0-9.]*) *([a-z]+)`)

func (s *scope) includeGraphics() {
	s.accept(char("*"))
	options, _ := s.option()
	width := 0.0
	if match := widthOption().FindStringSubmatch(plain(options)); match != nil {
		factor, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			factor = 1
		}
		width = factor * units[match[2]] / textWidth
	}
	s.picture(plain(s.argument()), width)
}

// illustration reads \illustration{width}{file}{caption}, of the ICPC's class.
func (s *scope) illustration() {
	width, _ := strconv.ParseFloat(plain(s.argument()), 64)
	s.out.endParagraph()
	s.picture(plain(s.argument()), width)
	s.markup(lineBreak)
	caption := s.style
	caption.italic = true
	s.write(s.out, s.argument(), caption)
	s.out.endParagraph()
}
