package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// ran says that at least one case was run.
func ran(r *judge.Result) bool {
	return slices.ContainsFunc(r.Cases, func(c judge.CaseResult) bool { return c.Verdict != judge.SKIP })
}

func countCases(r *judge.Result, test func(judge.Verdict) bool) int {
	return each.Count(r.Cases, func(c judge.CaseResult) bool { return test(c.Verdict) })
}

func casesPassed(r *judge.Result) int {
	return countCases(r, func(v judge.Verdict) bool { return v == judge.AC })
}

// subscoresOf returns the parts and groups, named as in "part 1" and "group small".
func subscoresOf(r *judge.Result) []judge.Subscore {
	all := slices.Concat(r.Parts, r.Groups)
	for i := range all {
		kind := "group "
		if i < len(r.Parts) {
			kind = "part "
		}
		all[i].Name = kind + all[i].Name
	}
	return all
}

// messageOf leaves out what scoreNote says.
func messageOf(r *judge.Result) string {
	if !r.GaveUp {
		return r.Message
	}
	_, rest, _ := strings.Cut(r.Message, "\n")
	return rest
}

// headline says in one short line why a result is not AC. It is not yet safe.
func headline(r *judge.Result) string {
	message := r.Message
	if c := firstFailure(r); c != nil && r.Verdict != judge.CE {
		message = cmp.Or(c.Message, message)
	}
	lines := strings.Split(strings.TrimSpace(message), "\n")
	// Compilers and interpreters often say where they were before what went wrong.
	i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error") })
	line := []rune(strings.TrimSpace(lines[max(i, 0)]))
	const maxRunes = 200
	if len(line) > maxRunes {
		return string(line[:maxRunes]) + "..."
	}
	return string(line)
}

// gotOrNothing returns a case's Detail, in which a wrong answer that is empty reads
// as it does on the terminal.
func gotOrNothing(c judge.CaseResult) *judge.Detail {
	d := *cmp.Or(c.Detail, &judge.Detail{})
	if c.Verdict == judge.WA && d.Expected != "" {
		d.Got = cmp.Or(d.Got, nothing)
	}
	return &d
}

// scoreNote explains giving up, or a failure that cost no points, and is otherwise empty.
func scoreNote(r *judge.Result) string {
	if r.GaveUp {
		note, _, _ := strings.Cut(r.Message, "\n")
		return note
	}
	if !r.Verdict.Failed() || r.Score == nil || r.MaxScore == 0 || *r.Score < r.MaxScore {
		return ""
	}
	failed, noun := countCases(r, judge.Verdict.Failed), "sample"
	if slices.ContainsFunc(r.Cases, func(c judge.CaseResult) bool { return c.Verdict.Failed() && !c.Sample }) {
		noun = "case"
	}
	switch failed {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(`the %s "%s" failed, but it has no points, so the score is full`, noun, firstFailure(r).Name)
	}
	return human.Count(failed, noun) + " failed, but they have no points, so the score is full"
}

func shownFields(d *judge.Detail) []field {
	return slices.DeleteFunc(detailFields(d), func(f field) bool { return f.Text == "" })
}

func hintFields(c judge.CaseResult) []field {
	if c.Hint == "" {
		return nil
	}
	return []field{{Name: "hint", Text: c.Hint}}
}

// fieldsText lays fields out as safe text, each beside its name.
func fieldsText(fields []field, indent string) string {
	width := widest(fields, func(f field) string { return f.Name })
	var b strings.Builder
	for _, f := range fields {
		name := SafeLine(f.Name)
		for line := range strings.SplitSeq(Safe(strings.TrimSuffix(f.Text, "\n")), "\n") {
			b.WriteString(indent + padRight(name, width+2) + line + "\n")
			name = ""
		}
	}
	return b.String()
}

var verdictOrder = []judge.Verdict{judge.AC, judge.WA, judge.TLE, judge.MLE, judge.OLE, judge.RE, judge.CE, judge.JE, judge.SKIP}

func verdictName(v judge.Verdict) string { return cmp.Or(verdictNames[v], string(v)) }

var verdictNames = map[judge.Verdict]string{
	judge.AC: "accepted", judge.WA: "wrong answer", judge.TLE: "time limit exceeded",
	judge.MLE: "memory limit exceeded", judge.OLE: "output limit exceeded", judge.RE: "run-time error",
	judge.CE: "compile error", judge.JE: "judge error", judge.SKIP: "not run",
}

type verdictCounts map[judge.Verdict]int

func countVerdicts(results []judge.Result) verdictCounts {
	counts := verdictCounts{}
	for i := range results {
		counts[results[i].Verdict]++
	}
	return counts
}

func (counts verdictCounts) Seen() []judge.Verdict {
	return each.Filter(verdictOrder, func(v judge.Verdict) bool { return counts[v] > 0 })
}

// String lists the counts as in "58 WA, 4 TLE".
func (counts verdictCounts) String() string {
	return strings.Join(each.Map(counts.Seen(), func(v judge.Verdict) string { return strconv.Itoa(counts[v]) + " " + string(v) }), ", ")
}

// hardCase is how a class did on one case.
type hardCase struct {
	Name        string
	Failed, Ran int
	Verdicts    verdictCounts
}

// hardestCases returns the cases that anyone failed, the most failed first.
func hardestCases(results []judge.Result) []hardCase {
	var cases []hardCase
	index := map[string]int{}
	for i := range results {
		for _, c := range results[i].Cases {
			if _, ok := index[c.Name]; !ok {
				index[c.Name] = len(cases)
				cases = append(cases, hardCase{Name: c.Name, Verdicts: verdictCounts{}})
			}
			// A compile error, or a fault of the judge, says nothing of how hard a case is.
			if c.Verdict == judge.SKIP || c.Verdict == judge.CE || c.Verdict == judge.JE {
				continue
			}
			h := &cases[index[c.Name]]
			h.Ran++
			if c.Verdict != judge.AC {
				h.Failed++
				h.Verdicts[c.Verdict]++
			}
		}
	}
	cases = slices.DeleteFunc(cases, func(h hardCase) bool { return h.Failed == 0 })
	slices.SortStableFunc(cases, func(a, b hardCase) int { return b.Failed - a.Failed })
	return cases
}

// owners says whose each result is. The submissions of someone who has several
// programs go by their own names.
func owners(results []judge.Result) []string {
	programs := map[string]int{}
	for i := range results {
		if results[i].Verdict != judge.SKIP {
			programs[results[i].Submitter]++
		}
	}
	names := make([]string, len(results))
	for i := range results {
		if names[i] = results[i].Submitter; names[i] == "" || programs[names[i]] > 1 {
			names[i] = results[i].Submission
		}
	}
	return names
}

// sharedMistake is two or more submissions that fail in the same way.
type sharedMistake struct {
	Who []string
	// Failed counts the cases that each fails, and First is the first of those.
	Failed int
	First  *judge.CaseResult
}

// sharedMistakes returns the commonest first, and counts the submissions that fail
// in a way of their own.
func sharedMistakes(results []judge.Result) (shared []sharedMistake, alone int) {
	index, who := map[string]int{}, owners(results)
	for i := range results {
		r := &results[i]
		if r.Mistake == "" || r.Verdict == judge.JE || r.Verdict == judge.CE || firstFailure(r) == nil {
			continue
		}
		if _, ok := index[r.Mistake]; !ok {
			index[r.Mistake] = len(shared)
			shared = append(shared, sharedMistake{First: firstFailure(r), Failed: countCases(r, judge.Verdict.Failed)})
		}
		m := &shared[index[r.Mistake]]
		m.Who = append(m.Who, who[i])
	}
	kinds := len(shared)
	shared = slices.DeleteFunc(shared, func(m sharedMistake) bool { return len(m.Who) == 1 })
	slices.SortStableFunc(shared, func(a, b sharedMistake) int { return len(b.Who) - len(a.Who) })
	return shared, kinds - len(shared)
}
