package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// WriteSummary writes the last line of the text report.
func WriteSummary(w io.Writer, s Style, r *Report) {
	tally := Count(r.Results)
	kinds := [len(tally)]struct {
		words string
		paint func(string) string
	}{
		Accepted:         {"accepted", s.Good},
		FailedAsExpected: {"failed as expected", s.Good},
		Failed:           {"failed", s.Bad},
		JudgeError:       {"could not be judged", s.Bad},
		Skipped:          {"skipped", s.Warn},
		NotGraded:        {"not graded", s.Dim},
	}
	var items []item
	lead, left := human.Count(len(r.Results), "submission")+": ", len(r.Results)
	for outcome, n := range tally {
		if n == 0 {
			continue
		}
		count, comma := strconv.Itoa(n)+" "+kinds[outcome].words, ","
		if left -= n; left == 0 {
			comma = ""
		}
		items, lead = append(items, item{lead + count + comma, lead + kinds[outcome].paint(count) + comma}), ""
	}
	for _, fact := range []string{cachedCases(r.Results), fmt.Sprintf("%.1f s", r.Elapsed.Seconds()), "sandbox: " + r.Sandbox} {
		if fact != "" {
			items = append(items, item{fact, s.Dim(fact)})
		}
	}
	page{w: w, s: s}.list(items)
}

// cachedCases is the legend of cachedMark, or "" where there is none.
func cachedCases(results []judge.Result) string {
	cached, judged := 0, 0
	for i := range results {
		cached += each.Count(results[i].Cases, func(c judge.CaseResult) bool { return c.Cached })
		judged += countCases(&results[i], func(v judge.Verdict) bool { return v != judge.SKIP })
	}
	if cached == 0 {
		return ""
	}
	return fmt.Sprintf("%s%d of %s cached", cachedMark, cached, human.Count(judged, "case"))
}

// writeSkipped gives each reason for skipping once, however many it applies to.
func writeSkipped(w io.Writer, s Style, results []judge.Result) {
	skipped := each.Filter(results, func(r judge.Result) bool { return OutcomeOf(&r) == Skipped })
	for _, same := range each.Group(skipped, func(r judge.Result) string { return r.Message }) {
		page{w: w, s: s}.prose(fmt.Sprintf("%d skipped: %s", len(same), same[0].Message), s.Warn)
	}
	if len(skipped) > 0 {
		fmt.Fprintln(w)
	}
}

// writeRecap names the failures of a report so long that they have scrolled away.
func writeRecap(w io.Writer, s Style, r *Report) {
	const screenful, maxListed = 20, 10
	failed := each.Filter(r.Results, func(r judge.Result) bool { return OutcomeOf(&r) == Failed || OutcomeOf(&r) == JudgeError })
	if len(r.Results) <= screenful || len(failed) == 0 {
		return
	}
	fmt.Fprintln(w, s.Bold("Not as expected"))
	for _, f := range failed[:min(len(failed), maxListed)] {
		fmt.Fprintf(w, "  %s %s  %s\n", s.Bad(padRight(string(f.Verdict), verdictWidth)), SafeLine(f.Problem), SafeLine(f.Submission))
	}
	if len(failed) > maxListed {
		fmt.Fprintf(w, "  and %d more\n", len(failed)-maxListed)
	}
	fmt.Fprintln(w)
}
