package report

import (
	_ "embed"
	"io"
	"slices"
	"sync"
	"text/template"

	"github.com/gavel/gavel/cmd/internal/redact"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

//go:embed feedback.tmpl
var feedbackTemplate string

// feedbackTemplates has the template "feedback" for a whole letter, and those that it uses.
var feedbackTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("feedback").Funcs(templateFuncs).Parse(feedbackTemplate))
})

// write writes the text of a letter.
func (l letter) write(w io.Writer, r *Report) error {
	return feedbackTemplates().Execute(w, map[string]any{"Name": l.name, "Results": each.Map(l.results, r.feedbackOn)})
}

// feedbackOn returns the result at an index as its submitter may see it.
func (r *Report) feedbackOn(i int) feedbackResult {
	result, p := &r.Results[i], Problem{}
	if j := slices.IndexFunc(r.Problems, func(p Problem) bool { return p.Slug == result.Problem }); j >= 0 {
		p = r.Problems[j]
	}
	shown := redacted(result, p.Samples, r.Reveal)
	shown.LeftOut = r.origin(i).LeftOut
	// A group's members read one letter, so it shows a mark only if they all have it.
	for n, m := range r.marks[i] {
		lines := p.Book.Arithmetic(m)
		if m.Counted.Index != i || n > 0 && !slices.Equal(lines, shown.Arithmetic) {
			shown.Arithmetic = nil
			break
		}
		shown.Arithmetic = lines
	}
	return shown
}

// feedbackResult has a result's cases as its submitter may see them.
type feedbackResult struct {
	*judge.Result
	Samples, Hidden []judge.CaseResult
	LeftOut         map[string]string
	// Arithmetic is how the mark came about, if this result gave it.
	Arithmetic []string
}

func redacted(r *judge.Result, samples []judge.Sample, reveal bool) feedbackResult {
	shown := feedbackResult{Result: r}
	for _, c := range r.Cases {
		isSample, revealed := c.Sample, reveal && c.Verdict.Failed()
		c.Sample = isSample || revealed
		c = redact.Case(c)
		if c.Sample = isSample; !isSample && !revealed {
			shown.Hidden = append(shown.Hidden, c)
			continue
		}
		c.Detail = gotOrNothing(c)
		// A Detail is clipped, where a Sample is whole.
		if i := slices.IndexFunc(samples, func(s judge.Sample) bool { return s.Name == c.Name }); i >= 0 {
			c.Detail.Input, c.Detail.Expected = samples[i].Input, samples[i].Answer
		}
		shown.Samples = append(shown.Samples, c)
	}
	return shown
}

// usageAtMost shows figures that have been rounded up.
func usageAtMost(c judge.CaseResult) string {
	if c.Verdict == judge.SKIP {
		return ""
	}
	return padRight("≤ "+decimal(c.CPUMillis/1000, 2)+" s", 10) + "≤ " + Bytes(c.MemoryKiB<<10)
}
