package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gavel/gavel/cmd/internal/similar"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
)

// Similarity is the comparison of the submissions to one problem.
type Similarity struct {
	Title string
	// KeepCommon tells the reader how to have common code count.
	KeepCommon string
	*similar.Result
}

const notProof = "Similarity is a reason to look, not proof of copying."

// percent rounds down, so that only what is the same throughout shows 100%.
func percent(share float64) string { return fmt.Sprintf("%.0f%%", math.Floor(share*100+1e-6)) }

func submissionNames(submissions []*similar.Submission) []string {
	return each.Map(submissions, func(s *similar.Submission) string { return s.Name })
}

// Summary counts what was compared and what is shown.
func (s Similarity) Summary() string {
	shown := human.Count(len(s.Pairs), "pair")
	switch {
	case s.Cut && len(s.Pairs) == 1:
		shown = "the most similar pair"
	case s.Cut:
		shown = fmt.Sprintf("the %d most similar pairs", len(s.Pairs))
	case len(s.Pairs) == 0:
		shown = "no two share code of their own"
	}
	return human.Count(s.Compared, "submission") + " compared · " + shown
}

// Warnings say where the comparison may have missed something.
func (s Similarity) Warnings() []string {
	if len(s.Common) == 0 {
		return s.Notes
	}
	return append([]string{fmt.Sprintf("in %s, nearly all the code is what most of the class has too, and so hardly counts: %s. "+
		"If that code is no template, %s",
		human.Count(len(s.Common), "submission"), someNames(submissionNames(s.Common), 60), s.KeepCommon)}, s.Notes...)
}

// lineRanges lists one side of a pair's matches: "3-9 14", with the names of files where there are several.
func lineRanges(s *similar.Submission, matches []similar.Match, side func(similar.Match) similar.Lines) []string {
	return each.Map(matches, func(m similar.Match) string {
		lines := side(m)
		text := fmt.Sprint(lines.From)
		if lines.To > lines.From {
			text += fmt.Sprint("-", lines.To)
		}
		if len(s.Files) > 1 {
			return s.Files[lines.File].Name + ":" + text
		}
		return text
	})
}

func sideA(m similar.Match) similar.Lines { return m.A }
func sideB(m similar.Match) similar.Lines { return m.B }

// matchedLines counts the lines of A that are in a match.
func matchedLines(pair similar.Pair) (n int) {
	last := similar.Lines{}
	for _, m := range pair.Matches {
		if m.A.File != last.File {
			last = similar.Lines{File: m.A.File}
		}
		n += max(0, m.A.To-max(m.A.From-1, last.To))
		last.To = max(last.To, m.A.To)
	}
	return n
}

// Text writes the pairs, the groups and the words on proof.
func (s Similarity) Text(w io.Writer, style Style) {
	fmt.Fprintf(w, "%s  %s\n", style.Bold(SafeLine(s.Title)), style.Dim(s.Summary()))
	widthA := widest(s.Pairs, func(p similar.Pair) string { return p.A.Name })
	widthB := widest(s.Pairs, func(p similar.Pair) string { return p.B.Name })
	if style.Width > 0 {
		room := max((style.Width-24)/2, minNameWidth)
		widthA, widthB = min(widthA, room), min(widthB, room)
	}
	if len(s.Pairs) > 0 {
		fmt.Fprintln(w)
	}
	for _, pair := range s.Pairs {
		share := padLeft(percent(pair.Similarity), 4)
		if pair.Similarity >= similar.GroupFrom {
			share = style.Warn(share)
		}
		fmt.Fprintf(w, "  %s  %s  %s  %s\n", share, padRight(clip(SafeLine(pair.A.Name), widthA), widthA),
			padRight(clip(SafeLine(pair.B.Name), widthB), widthB), style.Dim(human.Count(matchedLines(pair), "line")))
	}
	if len(s.Groups) > 0 {
		fmt.Fprintf(w, "\n%s  %s\n", style.Bold("Groups"), style.Dim("joined by pairs of "+percent(similar.GroupFrom)+" or more"))
	}
	for _, group := range s.Groups {
		fmt.Fprintf(w, "  %d, up to %s: %s\n", len(group.Members), percent(group.Highest), strings.Join(each.Map(submissionNames(group.Members), SafeLine), ", "))
	}
	if len(s.Pairs) > 0 {
		fmt.Fprintf(w, "\n%s\n%s\n", notProof, style.Dim("-o similar.html shows each pair side by side."))
	}
}

// JSON writes format 1.
func (s Similarity) JSON(w io.Writer) error {
	type match struct {
		AFile  string `json:"a_file"`
		ALines [2]int `json:"a_lines"`
		BFile  string `json:"b_file"`
		BLines [2]int `json:"b_lines"`
	}
	type pair struct {
		A          string  `json:"a"`
		B          string  `json:"b"`
		Similarity float64 `json:"similarity"`
		Matches    []match `json:"matches"`
	}
	document := struct {
		Format int        `json:"format"`
		Pairs  []pair     `json:"pairs"`
		Groups [][]string `json:"groups"`
	}{1, make([]pair, len(s.Pairs)), make([][]string, len(s.Groups))}
	for i, p := range s.Pairs {
		document.Pairs[i] = pair{p.A.Name, p.B.Name, p.Similarity, make([]match, len(p.Matches))}
		for j, m := range p.Matches {
			document.Pairs[i].Matches[j] = match{p.A.Files[m.A.File].Name, [2]int{m.A.From, m.A.To}, p.B.Files[m.B.File].Name, [2]int{m.B.From, m.B.To}}
		}
	}
	for i, group := range s.Groups {
		document.Groups[i] = submissionNames(group.Members)
	}
	return WriteJSON(w, document)
}

// Rows are a header and a row for each pair, for CSVTable.
func (s Similarity) Rows() [][]string {
	rows := [][]string{{"a", "b", "similarity", "lines", "matches"}}
	for _, p := range s.Pairs {
		// With "=" between them no spreadsheet takes the ranges for a date.
		matches := lineRanges(p.A, p.Matches, sideA)
		for i, other := range lineRanges(p.B, p.Matches, sideB) {
			matches[i] += " = " + other
		}
		rows = append(rows, []string{p.A.Name, p.B.Name, decimal(p.Similarity, 4), fmt.Sprint(matchedLines(p)), strings.Join(matches, " | ")})
	}
	return rows
}
