package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

type junitSuites struct {
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

func TestJUnit(t *testing.T) {
	golden(t, "class/junit", rendered(t, JUnit, reportOn(pupil("sum", "bo", ".W-"), unrun("dee", judge.CE, "line 1\nSyntaxError"))))
}

func TestJUnitFailsExactlyWhatIsUnexpected(t *testing.T) {
	in := func(folder string, asExpected bool, r judge.Result) judge.Result {
		r.Folder, r.AsExpected = folder, asExpected
		return r
	}
	noCases := unrun("a", judge.SKIP, "it is empty")
	noCases.Cases = nil
	for name, c := range map[string]struct {
		result judge.Result
		want   junitCounts
	}{
		"accepted":        {pupil("sum", "a", ".."), junitCounts{Tests: 2}},
		"wrong":           {pupil("sum", "a", "W.R-"), junitCounts{Tests: 4, Failures: 2, Skipped: 1}},
		"as expected":     {in("wrong_answer", true, pupil("sum", "a", ".W")), junitCounts{Tests: 2}},
		"another verdict": {in("wrong_answer", false, pupil("sum", "a", ".T")), junitCounts{Tests: 2, Failures: 1}},
		"too good":        {in("wrong_answer", false, pupil("sum", "a", "..")), junitCounts{Tests: 3, Failures: 1}},
		"CE":              {unrun("a", judge.CE, "no"), junitCounts{Tests: 4, Failures: 4}},
		"expected CE":     {in("compile_error", true, unrun("a", judge.CE, "no")), junitCounts{Tests: 4}},
		"JE":              {unrun("a", judge.JE, "no"), junitCounts{Tests: 4, Errors: 4}},
		"not graded":      {noCases, junitCounts{Tests: 1, Skipped: 1}},
	} {
		var got junitSuites
		if err := xml.Unmarshal([]byte(rendered(t, JUnit, reportOn(c.result))), &got); err != nil {
			t.Fatal(err)
		}
		total := c.want
		total.Skipped = 0 // which junit-10.xsd allows on a suite only
		if got.junitCounts != total || got.Suites[0].junitCounts != c.want {
			t.Errorf("%s: got %+v and %+v, want %+v", name, got.junitCounts, got.Suites[0].junitCounts, c.want)
		}
	}
}

// hostileReport has hostile wherever a student or an author can put text.
func hostileReport() *Report {
	failed := pupil(hostile, hostile, "W")
	c := &failed.Cases[0]
	c.Name, c.Message = hostile, hostile
	c.Detail = &judge.Detail{Input: []judge.Field{{Name: hostile, Text: hostile}}, Got: hostile, Stderr: hostile}
	failed.Parts = []judge.Subscore{{Name: hostile, Verdict: judge.WA}}
	return reportOn(failed, failed, unrun(hostile, judge.CE, hostile))
}

func TestJUnitIsValidWhateverTheBytes(t *testing.T) {
	var got junitSuites
	if err := xml.Unmarshal([]byte(rendered(t, JUnit, hostileReport())), &got); err != nil {
		t.Fatal(err)
	}
	if failure := got.Suites[0].Cases[0].Failure; !strings.Contains(failure.Text, `]]>\x1b[2J\x00\xff`) {
		t.Errorf("the output became %q", failure.Text)
	}
}
