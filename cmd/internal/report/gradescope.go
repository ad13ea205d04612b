package report

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// gradescopeResults is results.json. Its texts are marked as plain, since the default is HTML.
type gradescopeResults struct {
	Score            *float64         `json:"score,omitempty"`
	Seconds          float64          `json:"execution_time"`
	Output           string           `json:"output"`
	OutputFormat     string           `json:"output_format"`
	TestOutputFormat string           `json:"test_output_format"`
	TestNameFormat   string           `json:"test_name_format"`
	StdoutVisibility string           `json:"stdout_visibility"`
	Tests            []gradescopeTest `json:"tests"`
}

type gradescopeTest struct {
	Name       string `json:"name"`
	Status     string `json:"status"`
	Output     string `json:"output"`
	Visibility string `json:"visibility"`
}

// Gradescope writes results.json for the report's only result. It has no more than feedback
// has, so a hidden case stays secret even if its visibility is changed. A fault of the judge
// gives no score, which Gradescope needs, so that it is not taken for the student's.
func Gradescope(w io.Writer, r *Report) error {
	shown := r.feedbackOn(0)
	results := gradescopeResults{Score: shown.Score, Seconds: math.Ceil(r.Elapsed.Seconds()), Tests: []gradescopeTest{},
		OutputFormat: "text", TestOutputFormat: "text", TestNameFormat: "text", StdoutVisibility: "hidden"}
	if marks := r.marks[0]; marks != nil {
		results.Score = marks[0].Value
	}
	if OutcomeOf(shown.Result) == NotGraded {
		results.Score = new(0.0)
	}
	var hints []string
	for i, c := range slices.Concat(shown.Samples, shown.Hidden) {
		if !ran(shown.Result) || shown.Score == nil {
			break
		}
		test := gradescopeTest{Name: SafeLine(c.Name), Status: "failed", Visibility: "hidden",
			Output: strings.TrimSpace(verdictName(c.Verdict) + "\n" + SafeLine(c.Message) + "\n" + fieldsText(shownFields(c.Detail), ""))}
		if c.Verdict == judge.AC {
			test.Status = "passed"
		}
		if c.Sample {
			test.Visibility = "visible"
		} else if i < len(shown.Samples) { // it was revealed
			test.Visibility = "after_due_date"
		}
		if results.Tests = append(results.Tests, test); c.Hint != "" {
			hints = append(hints, "\nHint: "+SafeLine(c.Hint))
		}
	}
	var summary strings.Builder
	shown.Samples, shown.Hidden = nil, nil
	if err := feedbackTemplates().ExecuteTemplate(&summary, "result", shown); err != nil {
		return err
	}
	results.Output = strings.TrimSpace(summary.String() + strings.Join(each.Distinct(hints), ""))
	return WriteJSON(w, results)
}
