package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// maxListed bounds the submissions under one input, and the mutants that nothing exposed.
const maxListed = 20

// StressAll is the report of gavel stress on a class.
type StressAll struct {
	Format int   `json:"format"`
	Seed   int64 `json:"seed"`
	judge.StressedAll
	Problem *judge.Problem `json:"-"`
	Verbose bool           `json:"-"`
}

func (r *StressAll) WriteText(w io.Writer, s Style) {
	named := map[string]judge.StressedSubmission{}
	counts := map[string]int{}
	for _, submission := range r.Submissions {
		named[submission.Name] = submission
		counts[submission.Status]++
	}
	accepted := counts["exposed"] + counts["survived"]
	fmt.Fprintf(w, "%s  %s, %d accepted", s.Bold(SafeLine(r.Problem.Slug)), human.Count(len(r.Submissions), "submission"), accepted)
	switch {
	case accepted == 0:
		fmt.Fprintf(w, "\n\n%s\n", s.Dim("There is nothing to expose. For one program in several files, add --one."))
		return
	case !r.Found:
		fmt.Fprintf(w, ", %s in %s\n", s.Good("no failure"), searched(r.Runs, r.Skipped, r.Seed))
		return
	}
	fmt.Fprintf(w, ", %s · %s\n", s.Bad(fmt.Sprint(counts["exposed"], " of them wrong")), searched(r.Runs, r.Skipped, r.Seed))
	block := page{w: w, s: s, indent: rowIndent, full: r.Verbose}
	for i, input := range r.Inputs {
		fmt.Fprintf(w, "\n%s exposes %s\n", s.Bold(fmt.Sprint("Input ", i+1)), human.Count(len(input.Exposes), "submission"))
		block.counterexample(input.Counterexample)
		fmt.Fprintln(w)
		names := listed(input.Exposes, r.Verbose)
		width := widest(names, func(name string) string { return name })
		for _, name := range names {
			block.failure(padRight(SafeLine(name), width)+gap, named[name].Verdict, named[name].Message)
		}
		block.more(len(input.Exposes) - len(names))
	}
	fmt.Fprintln(w)
	writeSaved(w, s, each.Map(r.Inputs, func(input judge.StressedInput) judge.Counterexample { return input.Counterexample }))
}

func searched(runs, skipped int, seed int64) string {
	text := fmt.Sprintf("%s · seed %d", human.Count(runs, "input"), seed)
	if skipped > 0 {
		text += fmt.Sprintf(" · %d skipped", skipped)
	}
	return text
}

func listed[T any](items []T, all bool) []T {
	if all || len(items) <= maxListed+1 {
		return items
	}
	return items[:maxListed]
}

func (p page) more(left int) {
	if left > 0 {
		p.lines(p.s.Dim(fmt.Sprintf("… %d more; -v shows them", left)))
	}
}

// counterexample shows the input and its answer, which several programs may fail each in its way.
func (p page) counterexample(c judge.Counterexample) {
	p.fields(each.Filter(detailFields(c.Detail), func(f field) bool {
		return f.cut == inputCut || f.Name == "expected" || p.full && f.Name == "transcript"
	}), -1)
}

// failure writes a verdict and its message on one line, after some safe text.
func (p page) failure(before string, verdict judge.Verdict, message string) {
	if message = SafeLine(message); p.room() > 0 && !p.full {
		message = clip(message, max(p.room()-Width(before)-len(verdict)-len(gap), minWrapWidth))
	}
	p.lines(before + p.s.Verdict(verdict) + gap + message)
}

func writeSaved(w io.Writer, s Style, inputs []judge.Counterexample) {
	inputs = each.Filter(inputs, func(c judge.Counterexample) bool { return c.Saved != "" })
	slices.SortFunc(inputs, func(a, b judge.Counterexample) int {
		return cmp.Or(len(a.Saved)-len(b.Saved), strings.Compare(a.Saved, b.Saved))
	})
	saved := each.Distinct(each.Map(inputs, func(c judge.Counterexample) string { return savedCase(c.Saved, c.Groups) }))
	text := "Add --save to keep such inputs as cases."
	if len(saved) > 0 {
		text = fmt.Sprintf("Saved %s: %s.", human.Count(len(saved), "case"), human.List(saved, "and"))
	}
	page{w: w, s: s}.prose(text, s.Dim)
}

// ShowSearch returns what shows the progress of a search among many of something.
func ShowSearch(screen *Screen, noun string) func(judge.StressProgress) {
	began := time.Now()
	return func(p judge.StressProgress) {
		screen.Show(func(style Style, _ int) []string {
			facts := []string{fmt.Sprintf("%s %d/%d %ss", p.Stage, p.Done, p.Total, noun)}
			switch p.Stage {
			case "searching":
				facts = []string{p.Stage, human.Count(p.Runs, "input"), fmt.Sprint(p.Exposed, " exposed")}
			case "shrinking":
				facts = []string{fmt.Sprintf("%s %d/%d inputs", p.Stage, p.Done, p.Total), fmt.Sprint(p.Exposed, " exposed")}
			}
			facts = append(facts, fmt.Sprintf("%d s", int(time.Since(began).Seconds())))
			return []string{progressBar(style, p.Done, p.Total, strings.Join(facts, " · "))}
		})
	}
}
