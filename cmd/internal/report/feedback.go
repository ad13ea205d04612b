package report

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"text/template"

	"github.com/google/renameio/v2"

	"github.com/gavel/gavel/cmd/internal/redact"
	"github.com/gavel/gavel/judge"
)

//go:embed feedback.tmpl
var feedbackTemplate string

// Feedback writes a text file for each submitter into dir, which it creates. It
// replaces files of the same names, and leaves others alone.
func Feedback(dir string, r *Report) error {
	letter, err := template.New("feedback").Funcs(templateFuncs).Parse(feedbackTemplate)
	if err := errors.Join(err, os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	samples := map[string][]judge.Sample{}
	for _, p := range r.Problems {
		samples[p.Slug] = p.Samples
	}
	leftOut := map[*judge.Result]map[string]string{}
	for i, o := range r.Origins {
		leftOut[&r.Results[i]] = o.LeftOut
	}
	taken := map[string]bool{}
	for _, p := range people(r.Results) {
		var results []feedbackResult
		for _, result := range p.results {
			shown := redacted(result, samples[result.Problem], r.Reveal)
			shown.LeftOut = leftOut[result]
			results = append(results, shown)
		}
		var b bytes.Buffer
		if err := letter.Execute(&b, map[string]any{"Name": p.name, "Results": results}); err != nil {
			return err
		}
		// A file that is made in dir gets the group and default ACL of dir.
		if err := renameio.WriteFile(filepath.Join(dir, feedbackName(p.name, taken)), b.Bytes(), 0o666, renameio.WithTempDir(dir)); err != nil {
			return err
		}
	}
	return nil
}

// FeedbackTargets returns the files that Feedback would write for results with these
// names, except those that hold feedback already.
func FeedbackTargets(dir string, results []judge.Result) (paths []string) {
	taken := map[string]bool{}
	for _, p := range people(results) {
		if path := filepath.Join(dir, feedbackName(p.name, taken)); !holdsFeedback(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func holdsFeedback(path string) bool {
	heading, _, _ := strings.Cut(feedbackTemplate, "{{")
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, int64(len(heading))))
	return string(start) == heading
}

var (
	unfitForFileName  = regexp.MustCompile(`[^\pL\pM\pN.-]+`)
	reservedOnWindows = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// feedbackName returns a name that is safe in a shell and on any system, and that
// differs from those taken by more than case.
func feedbackName(submitter string, taken map[string]bool) string {
	stem := strings.Trim(unfitForFileName.ReplaceAllString(submitter, "_"), "._-")
	const maxLength = 120 // bytes
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxLength)], "")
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

// feedbackResult has a result's cases as its submitter may see them.
type feedbackResult struct {
	*judge.Result
	Samples, Hidden []judge.CaseResult
	LeftOut         map[string]string
}

func redacted(r *judge.Result, samples []judge.Sample, reveal bool) feedbackResult {
	shown := feedbackResult{Result: r}
	for _, c := range r.Cases {
		isSample, revealed := c.Sample, reveal && isFailure(c.Verdict)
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
