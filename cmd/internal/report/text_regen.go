package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// maxAdded is how many new answers are shown. Every changed one is.
const maxAdded = 20

type RegenOptions struct {
	// Check says that nothing was written.
	Check   bool
	Verbose bool
}

func WriteRegenerated(w io.Writer, s Style, slug string, r judge.Regenerated, options RegenOptions) {
	fmt.Fprintf(w, "%s  %s\n", s.Bold(SafeLine(slug)), regenStatus(s, r, options.Check))
	block := page{w: w, s: s, indent: blockIndent, full: options.Verbose}
	for _, c := range r.Conflicts {
		fmt.Fprintf(w, "  %s  %s\n", s.Bad("conflict"), SafeLine(c.Case))
		block.fields([]field{answer("expect", c.Old), answer("reference", c.New)}, 0)
	}
	if len(r.Conflicts) > 0 {
		return
	}
	added := 0
	for _, c := range r.Changes {
		if c.Kind == "added" {
			if added++; added > maxAdded && !options.Verbose {
				continue
			}
		}
		writeChange(block, c)
	}
	if added > maxAdded && !options.Verbose {
		fmt.Fprintf(w, "  %s\n", s.Dim(fmt.Sprintf("… %d more added; -v shows them", added-maxAdded)))
	}
}

func answer(name, text string) field { return field{name, text, answerCut} }

// writeChange uses one line where the answers are short.
func writeChange(block page, c judge.Change) {
	fields, pair := []field{{"new", c.New, inputCut}}, -1
	switch c.Kind {
	case "changed":
		fields, pair = []field{answer("old", c.Old), answer("new", c.New)}, 0
	case "removed":
		fields = []field{{"old", c.Old, inputCut}}
	}
	texts := each.Map(fields, func(f field) string { return strings.TrimSuffix(f.Text, "\n") })
	kind, name, short := padRight(c.Kind, len("changed")), SafeLine(c.Case), strings.Join(texts, " → ")
	heading := rowIndent + block.s.Warn(kind) + gap + name
	if c.Kind == "added" {
		heading = rowIndent + block.s.Good(kind) + gap + name
	}
	if short != "" && short == SafeLine(short) && Width(kind+name+short) < 70 {
		fmt.Fprintf(block.w, "%s: %s\n", heading, short)
		return
	}
	fmt.Fprintln(block.w, heading)
	block.fields(fields, pair)
}

func regenStatus(s Style, r judge.Regenerated, check bool) string {
	cases := human.Count(r.Cases, "case")
	if len(r.Conflicts) > 0 {
		return s.Bad(fmt.Sprintf("the reference disagrees with expect in %d of %s", len(r.Conflicts), cases)) + "; nothing written"
	}
	if !r.Differs {
		return cases + ", " + s.Good("up to date")
	}
	var counts []string
	for _, kind := range []string{"added", "changed", "input changed", "removed"} {
		if n := each.Count(r.Changes, func(c judge.Change) bool { return c.Kind == kind }); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, kind))
		}
	}
	if len(counts) == 0 {
		counts = []string{"the same answers"}
	}
	outcome := s.Good("answers.toml written")
	if check {
		outcome = s.Bad("answers.toml is out of date") + ": run gavel regen"
	}
	return cases + ", " + strings.Join(counts, ", ") + "; " + outcome
}
