package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge"
)

// Mutate is the report of gavel mutate.
type Mutate struct {
	Format int   `json:"format"`
	Seed   int64 `json:"seed"`
	judge.Mutated
	Problem *judge.Problem `json:"-"`
	Verbose bool           `json:"-"`
}

func (r *Mutate) with(status string) []judge.Mutant {
	return each.Filter(r.Mutants, func(m judge.Mutant) bool { return m.Status == status && !m.Equivalent })
}

func (r *Mutate) WriteText(w io.Writer, s Style) {
	exposed, survived := r.with("exposed"), r.with("survived")
	r.writeHeading(w, s)
	block := page{w: w, s: s, indent: rowIndent, full: r.Verbose}
	below := block
	below.indent += rowIndent
	for _, same := range each.Group(exposed, func(m judge.Mutant) string { return string(m.Args) + *cmp.Or(m.Input, new("")) }) {
		fmt.Fprintf(w, "\n%s\n", s.Bold(human.Count(len(same), "mutant")+" that no case rejects, exposed by"))
		block.counterexample(same[0].Counterexample)
		fmt.Fprintln(w)
		for _, m := range same {
			block.diff(m, 0)
			below.failure("", m.Verdict, m.Message)
		}
	}
	if len(survived) > 0 {
		heading := "Nothing exposed %s. Most such are right for every valid input."
		if r.NoSearch != "" {
			heading = "No case rejects %s. Some may be right for every valid input."
		}
		fmt.Fprintf(w, "\n%s\n", s.Bold(fmt.Sprintf(heading, human.Count(len(survived), "mutant"))))
		shown := listed(survived, r.Verbose || s.Width == 0)
		for _, m := range shown {
			block.diff(m, widest(shown, placeOf))
		}
		block.more(len(survived) - len(shown))
	}
	remarks := r.remarks()
	if len(remarks) > 0 || r.Found {
		fmt.Fprintln(w)
	}
	for _, remark := range remarks {
		page{w: w, s: s}.prose(remark, s.Dim)
	}
	if r.Found {
		writeSaved(w, s, each.Map(exposed, func(m judge.Mutant) judge.Counterexample { return m.Counterexample }))
	}
}

func (r *Mutate) writeHeading(w io.Writer, s Style) {
	facts := []string{fmt.Sprint(len(r.with("killed")), " killed"), s.Good("none exposed")}
	if r.Found {
		facts[1] = s.Bad(fmt.Sprint(len(r.with("exposed")), " exposed"))
	} else if r.NoSearch != "" {
		facts = facts[:1]
	}
	for _, status := range []string{"survived", "invalid"} {
		if n := len(r.with(status)); n > 0 {
			facts = append(facts, fmt.Sprint(n, " ", status))
		}
	}
	if n := each.Count(r.Mutants, func(m judge.Mutant) bool { return m.Equivalent }); n > 0 {
		facts = append(facts, fmt.Sprint(n, " compiled the same"))
	}
	fmt.Fprintf(w, "%s  %s: %s", s.Bold(SafeLine(r.Problem.Slug)), human.Count(len(r.Mutants), "mutant"), strings.Join(facts, ", "))
	if r.Runs > 0 {
		fmt.Fprint(w, " · ", searched(r.Runs, r.Skipped, r.Seed))
	}
	fmt.Fprintln(w)
}

func (r *Mutate) remarks() (remarks []string) {
	if stopped := each.Filter(r.Mutants, func(m judge.Mutant) bool { return m.StoppedMillis > 0 }); len(stopped) > 0 {
		least := slices.MinFunc(stopped, func(a, b judge.Mutant) int { return cmp.Compare(a.StoppedMillis, b.StoppedMillis) })
		remarks = append(remarks, fmt.Sprintf("Taken for endless loops, and counted as killed: %s that ran for %s or more, which is short of the time limit. More --time gives them longer.",
			human.Count(len(stopped), "mutant"), millis(least.StoppedMillis)))
	}
	if r.Unused > 0 {
		remarks = append(remarks, fmt.Sprintf("The seed chose these out of %d mutants; --mutants 0 tries all.", len(r.Mutants)+r.Unused))
	}
	if r.NoSearch != "" && len(r.with("survived")) > 0 {
		remarks = append(remarks, "No input was searched for: "+r.NoSearch)
	}
	return remarks
}

func placeOf(m judge.Mutant) string { return fmt.Sprintf("%s:%d", m.File, m.Line) }

// diff writes a mutant's line once, with what changed as [-was-]{+now+}, and as much around
// that as fits.
func (p page) diff(m judge.Mutant, placeWidth int) {
	clean := func(line string) []string {
		return diffWord().FindAllString(SafeLine(strings.TrimSpace(strings.ReplaceAll(line, "\t", " "))), -1)
	}
	was, now := clean(m.Was), clean(m.Now)
	head, tail := 0, 0
	for head < min(len(was), len(now)) && was[head] == now[head] {
		head++
	}
	for tail < min(len(was), len(now))-head && was[len(was)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	// Beside the marks a sign is hard to read, as in [---]{+++}, so it takes its neighbour along.
	hasSign := func(at func(string, string) bool) bool {
		return slices.ContainsFunc([][]string{was, now}, func(words []string) bool {
			changed := strings.Join(words[head:len(words)-tail], "")
			return at(changed, "+") || at(changed, "-")
		})
	}
	for wider := hasSign(strings.HasPrefix); wider && head > 0; wider = was[head] == " " {
		head--
	}
	for wider := hasSign(strings.HasSuffix); wider && tail > 0; wider = was[len(was)-1-tail] == " " {
		tail--
	}
	marked := func(format string, words []string) string {
		if len(words) == 0 {
			return ""
		}
		return fmt.Sprintf(format, strings.Join(words, ""))
	}
	before, after := strings.Join(was[:head], ""), strings.Join(was[len(was)-tail:], "")
	removed, added := marked("[-%s-]", was[head:len(was)-tail]), marked("{+%s+}", now[head:len(now)-tail])
	place, note := padRight(SafeLine(placeOf(m)), placeWidth)+gap, ""
	if m.MoreLines > 0 {
		note = gap + "and in " + human.Count(m.MoreLines, "more line")
	}
	if room := max(p.room()-Width(place+removed+added+note), minWrapWidth); p.room() > 0 && !p.full && Width(before+after) > room {
		after = clip(after, max(room/3, room-Width(before)))
		if over := Width(before+after) - room; over > 0 {
			before = columns.TruncateLeft(before, over+1, "…")
		}
	}
	p.lines(p.s.Dim(place) + before + p.s.Bad(removed) + p.s.Good(added) + after + p.s.Dim(note))
}

var diffWord = lazy.Regexp(`[\pL\pN_]+|[-+*/%<>=!&|^~]+|.`)
