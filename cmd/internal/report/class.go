package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

const summaryRows = 5

// classSummary says what went wrong in one problem's results, in place of a block
// for each failure.
func classSummary(w io.Writer, s Style, results []judge.Result) {
	width := cmp.Or(s.Width, 100)
	counts := countVerdicts(results)
	var notCompiled []string
	for i, who := range owners(results) {
		if results[i].Verdict == judge.CE {
			notCompiled = append(notCompiled, who)
		}
	}
	fmt.Fprintf(w, "  %s  %s\n", s.Bold("Verdicts"), counts)
	listHardest(w, s, width, hardestCases(results))
	listMistakes(w, s, width, results)
	if len(notCompiled) > 0 {
		fmt.Fprintf(w, "\n  %s\n    %s\n", s.Bold("Did not compile"), someNames(notCompiled, width-4))
	}
	if counts[judge.AC]+counts[judge.SKIP] < len(results) {
		fmt.Fprintf(w, "\n  %s\n", s.Dim("For each failure in full, add -v or -o report.html."))
	}
}

func listHardest(w io.Writer, s Style, width int, cases []hardCase) {
	if len(cases) == 0 {
		return
	}
	cases = cases[:min(len(cases), summaryRows)]
	nameWidth := min(widest(cases, func(c hardCase) string { return c.Name }), width/2)
	digits := widest(cases, func(c hardCase) string { return strconv.Itoa(c.Ran) })
	fmt.Fprintf(w, "\n  %s\n", s.Bold("Cases failed most"))
	for _, c := range cases {
		name := padRight(clip(SafeLine(c.Name), nameWidth), nameWidth)
		fmt.Fprintf(w, "    %*d of %*d  %s  %s\n", digits, c.Failed, digits, c.Ran, name, s.Dim(c.Verdicts.String()))
	}
}

func listMistakes(w io.Writer, s Style, width int, results []judge.Result) {
	shared, alone := sharedMistakes(results)
	if len(shared) == 0 {
		return
	}
	fmt.Fprintf(w, "\n  %s\n", s.Bold("Same mistake"))
	for _, m := range shared[:min(len(shared), summaryRows)] {
		lead := fmt.Sprintf("%d fail %s, first ", len(m.Who), human.Count(m.Failed, "case"))
		fmt.Fprintf(w, "    %s\n", clip(lead+`"`+SafeLine(m.First.Name)+`"`, width-4))
		verdict := string(m.First.Verdict)
		fmt.Fprintf(w, "      %s %s\n", s.Bad(verdict), clip(SafeLine(m.First.Message), width-7-len(verdict)))
		fmt.Fprintf(w, "      %s\n", s.Dim(someNames(m.Who, width-6)))
	}
	if more := len(shared) - summaryRows; more > 0 {
		fmt.Fprintf(w, "    and %s\n", human.Count(more, "smaller group"))
	}
	if alone > 0 {
		fmt.Fprintf(w, "    and %s that nobody else made\n", human.Count(alone, "mistake"))
	}
}

func someNames(names []string, width int) string {
	list, rest := fitNames(names, ", ", " and %d more", width)
	return list + rest
}
