package report

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/gavel/gavel/cmd/internal/redact"
	"github.com/gavel/gavel/judge"
)

// Feedback writes a text file for each submitter into dir, which it creates. It
// replaces files of the same names, and leaves others alone.
func Feedback(dir string, r *Report) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	samples := map[string][]judge.Sample{}
	for _, p := range r.Problems {
		samples[p.Slug] = p.Samples
	}
	taken := map[string]bool{}
	for _, p := range people(r.Results) {
		var b strings.Builder
		fmt.Fprintf(&b, "Feedback for %s\n", SafeLine(p.name))
		for _, result := range p.results {
			feedbackOn(&b, result, samples[result.Problem])
		}
		if err := renameio.WriteFile(filepath.Join(dir, feedbackName(p.name, taken)), []byte(b.String()), 0o666); err != nil {
			return err
		}
	}
	return nil
}

var (
	unfitForFileName  = regexp.MustCompile(`[^\pL\pM\pN.-]+`)
	reservedOnWindows = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// feedbackName returns a name that is safe in a shell and on any system, and that
// differs from those taken by more than case.
func feedbackName(submitter string, taken map[string]bool) string {
	stem := strings.Trim(unfitForFileName.ReplaceAllString(submitter, "_"), "._-")
	const longest = 120 // bytes
	stem = strings.ToValidUTF8(stem[:min(len(stem), longest)], "")
	if stem == "" || reservedOnWindows.MatchString(stem) {
		stem = "_" + stem
	}
	name := stem + ".txt"
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d.txt", stem, n)
	}
	taken[strings.ToLower(name)] = true
	return name
}

func feedbackOn(b *strings.Builder, r *judge.Result, samples []judge.Sample) {
	fmt.Fprintf(b, "\n== %s: %s\n\n", SafeLine(r.Problem), SafeLine(r.Submission))
	// Only these two messages come from before any run, so only they can tell nothing
	// of a hidden case.
	switch r.Verdict {
	case judge.SKIP:
		fmt.Fprintf(b, "Not graded: %s\n", Safe(r.Message))
		return
	case judge.JE:
		b.WriteString("Not graded: the judge failed. That is no fault of this submission.\n")
		return
	}
	fmt.Fprintf(b, "%s (%s), %s points\n", r.Verdict, spelledOut(r.Verdict), scoreOutOf(r.Score, r.MaxScore))
	if r.Verdict == judge.CE {
		fmt.Fprintf(b, "\n%s\n", Safe(strings.TrimSpace(r.Message)))
		return
	}
	fmt.Fprintf(b, "%d of %s passed\n", casesPassed(r), Plural(len(r.Cases), "case"))
	for _, s := range subscoresOf(r) {
		fmt.Fprintf(b, "  %s: %s, %s\n", SafeLine(s.Name), s.Verdict, scoreOutOf(&s.Score, s.MaxScore))
	}
	heading := "\nHidden cases\n"
	var hidden strings.Builder
	for _, c := range r.Cases {
		if c = redact.Case(c); c.Sample {
			feedbackOnSample(b, &c, samples)
		} else {
			fmt.Fprintf(&hidden, "%s  %-4s  %s  %s\n", heading, c.Verdict, PadRight(usageAtMost(&c), 20), SafeLine(c.Name))
			heading = ""
		}
	}
	b.WriteString(hidden.String())
}

// scoreOutOf leaves out a maximum of 0, which says that the score has no bound.
func scoreOutOf(score *float64, maximum float64) string {
	if maximum == 0 {
		return scoreOrDash(score)
	}
	return scoreOrDash(score) + " of " + decimal(maximum, 2)
}

func feedbackOnSample(b *strings.Builder, c *judge.CaseResult, samples []judge.Sample) {
	fmt.Fprintf(b, "\nSample %s: %s\n", SafeLine(c.Name), c.Verdict)
	if c.Message != "" {
		fmt.Fprintf(b, "  %s\n", SafeLine(c.Message))
	}
	var detail judge.Detail
	if c.Detail != nil {
		detail = *c.Detail
	}
	// A Detail is clipped, where a Sample is whole.
	if i := slices.IndexFunc(samples, func(s judge.Sample) bool { return s.Name == c.Name }); i >= 0 {
		detail.Input, detail.Expected = samples[i].Input, samples[i].Answer
	}
	b.WriteString(fieldsText(shownFields(&detail), "  "))
}

// usageAtMost shows figures that have been rounded up.
func usageAtMost(c *judge.CaseResult) string {
	if c.Verdict == judge.SKIP {
		return ""
	}
	return PadRight("≤ "+decimal(c.CPUMillis/1000, 2)+" s", 10) + "≤ " + Bytes(c.MemoryKiB<<10)
}
