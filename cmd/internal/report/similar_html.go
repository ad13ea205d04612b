package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/gavel/gavel/cmd/internal/similar"
	"github.com/gavel/gavel/internal/lex"
)

var (
	//go:embed similar.tmpl
	similarTemplate string
	//go:embed similar.css
	similarStyle string
)

const (
	// maxSideBySide is how many bytes of source a page shows. Its problems share them equally.
	maxSideBySide = 2 << 20
	// matchColours is the number of classes m0, m1... in similar.css.
	matchColours = 5
)

// SimilarityPage is one page on one or more problems. It needs nothing else, and has no script.
type SimilarityPage struct {
	Title    string
	Problems []Similarity
	// Links stand at the top.
	Links []Link
}

// A Link is a text with an address.
type Link struct{ Text, Address string }

// Policy lets the browser apply the page's own style, and load nothing.
func (SimilarityPage) Policy() string {
	return "default-src 'none'; style-src " + sourceHash(htmlStyle+similarStyle) + "; base-uri 'none'; form-action 'none'"
}

// HTML writes the page.
func (p SimilarityPage) HTML(w io.Writer) error {
	page, err := template.New("page").Funcs(templateFuncs).Funcs(template.FuncMap{
		"percent": percent, "pairs": p.pairs, "matchedLines": matchedLines,
		"style":    func() template.CSS { return template.CSS(htmlStyle + similarStyle) },
		"notProof": func() string { return notProof }, "groupFrom": func() float64 { return similar.GroupFrom },
	}).Parse(similarTemplate)
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}

type htmlPair struct {
	similar.Pair
	ID   string
	Rank int
	// Group counts from 1, and is 0 for none.
	Group int
	Sides [2]htmlSide
}

type htmlSide struct {
	*similar.Submission
	Ranges []string
	// Shown is nil once the page is full.
	Shown []htmlFile
}

type htmlFile struct {
	Name   string
	Pieces []htmlPiece
}

// An htmlPiece is lines that are in one match, or in none.
type htmlPiece struct {
	// Match counts from 1, and is 0 for none.
	Match, Colour int
	// ID and Other are set for the first piece of a match: its own ID, and that of the other side's.
	ID, Other string
	Lines     template.HTML
}

func (p SimilarityPage) pairs(problem int) iter.Seq[htmlPair] {
	s, room := p.Problems[problem], maxSideBySide/len(p.Problems)
	groups := map[*similar.Submission]int{}
	for i, group := range s.Groups {
		for _, member := range group.Members {
			groups[member] = i + 1
		}
	}
	return func(yield func(htmlPair) bool) {
		for i, pair := range s.Pairs {
			shown := htmlPair{Pair: pair, ID: fmt.Sprintf("p%d-%d", problem+1, i+1), Rank: i + 1}
			if groups[pair.A] == groups[pair.B] {
				shown.Group = groups[pair.A]
			}
			shown.Sides = [2]htmlSide{{pair.A, lineRanges(pair.A, pair.Matches, sideA), nil}, {pair.B, lineRanges(pair.B, pair.Matches, sideB), nil}}
			if room > 0 {
				room -= shown.Sides[0].show(pair.Matches, sideA, shown.ID+"a", shown.ID+"b") + shown.Sides[1].show(pair.Matches, sideB, shown.ID+"b", shown.ID+"a")
			}
			if !yield(shown) {
				return
			}
		}
	}
}

// show fills in the files that have a match, or the only one, and returns their size.
func (s *htmlSide) show(matches []similar.Match, side func(similar.Match) similar.Lines, id, otherID string) (size int) {
	for index, file := range s.Files {
		if len(s.Files) > 1 && !slices.ContainsFunc(matches, func(m similar.Match) bool { return side(m).File == index }) {
			continue
		}
		tokens, _ := s.Tokens(file) // the comparison has made a note of an error
		lines := lex.Lines(tokens)
		// Where matches overlap, a line goes to the one that starts last, so that each keeps its first.
		numbers, starts := make([]int, len(lines)), make([]int, len(matches)+1)
		for i, m := range matches {
			if at := side(m); at.File == index {
				starts[i+1] = at.From
				for line := at.From - 1; line < min(at.To, len(lines)); line++ {
					if starts[numbers[line]] < at.From {
						numbers[line] = i + 1
					}
				}
			}
		}
		shown := htmlFile{Name: file.Name}
		for from, to := 0, 0; from < len(lines); from = to {
			piece := htmlPiece{Match: numbers[from], Colour: (numbers[from] - 1) % matchColours}
			for to < len(lines) && numbers[to] == piece.Match {
				to++
			}
			if starts[piece.Match] == from+1 {
				piece.ID, piece.Other = fmt.Sprint(id, piece.Match), fmt.Sprint(otherID, piece.Match)
			}
			piece.Lines = highlight(lines[from:to])
			shown.Pieces = append(shown.Pieces, piece)
		}
		s.Shown, size = append(s.Shown, shown), size+len(file.Data)
	}
	return size
}

// highlight is not in the template, which would take seconds over a page's tokens.
func highlight(lines [][]lex.Token) template.HTML {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(`<span class="line">`)
		for _, token := range line {
			text := template.HTMLEscapeString(Safe(token.Text))
			if letter, ok := colourLetters[token.Class]; ok {
				fmt.Fprintf(&b, `<span class="%c">%s</span>`, letter, text)
			} else {
				b.WriteString(text)
			}
		}
		b.WriteString("</span>")
	}
	return template.HTML(b.String())
}
