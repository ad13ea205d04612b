package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	XMLName xml.Name `xml:"testsuite"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Time       string          `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Time    string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Out     string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr,omitempty"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test suite for each result and a test case for each of its cases.
// A suite has a failure or an error exactly when the submission was judged and did
// not get what it should.
func JUnit(w io.Writer, r *Report) error {
	// The totals come first, so each suite is made twice and none is kept.
	var total junitCounts
	for e := range r.entries() {
		for _, c := range junitSuiteOf(e.result, r.Sandbox).Cases {
			total.count(c)
		}
	}
	// Jenkins' schema allows no count of skipped tests here.
	fmt.Fprintf(w, `%s<testsuites name="gavel" tests="%d" failures="%d" errors="%d" time="%s">`+"\n",
		xml.Header, total.Tests, total.Failures, total.Errors, decimal(r.Elapsed.Seconds(), 3))
	encoder := xml.NewEncoder(w)
	encoder.Indent("  ", "  ")
	names := slices.Concat(originColumns, markColumns)
	for e := range r.entries() {
		suite := junitSuiteOf(e.result, r.Sandbox)
		for k, value := range append(e.origin.cells(), e.mark.cells()...) {
			if value != "" && value != "false" {
				suite.Properties = append(suite.Properties, junitProperty{names[k], SafeLine(value)})
			}
		}
		if err := encoder.Encode(suite); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, "\n</testsuites>\n")
	return err
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

func junitSuiteOf(r *judge.Result, sandbox string) junitSuite {
	suite := junitSuite{Name: SafeLine(r.Problem + "/" + cmp.Or(r.Submission, r.Submitter)), Properties: []junitProperty{
		{"language", SafeLine(r.Language)}, {"verdict", string(r.Verdict)},
		{"score", scoreOrDash(r.Score)}, {"max_score", decimal(r.MaxScore, 2)}, {"sandbox", sandbox},
	}}
	add := func(c junitCase) {
		c.Class = suite.Name
		suite.Cases = append(suite.Cases, c)
		suite.count(c)
	}
	seconds, whole := 0.0, !ran(r)
	for i, c := range r.Cases {
		seconds += c.CPUMillis / 1000
		text := fieldsText(append(hintFields(c), shownFields(gotOrNothing(c))...), "")
		if whole {
			// Every case takes the verdict of the whole, and the first has the long message.
			if c.Verdict, c.Message = r.Verdict, headline(r); i == 0 {
				text = Safe(r.Message)
			}
		}
		if r.GaveUp && c.Verdict == judge.SKIP {
			c.Message = scoreNote(r)
		}
		add(junitCaseOf(&c, text, r.AsExpected))
	}
	outcome := OutcomeOf(r)
	if len(r.Cases) == 0 || (outcome == Failed || outcome == JudgeError) && suite.Failures+suite.Errors == 0 {
		add(junitVerdict(r))
	}
	suite.Time = decimal(seconds, 3)
	return suite
}

func junitCaseOf(c *judge.CaseResult, text string, asExpected bool) junitCase {
	test := junitCase{Name: SafeLine(c.Name), Time: decimal(c.CPUMillis/1000, 3)}
	message := SafeLine(cmp.Or(c.Message, verdictName(c.Verdict)))
	switch note := (&junitNote{Message: message, Type: string(c.Verdict), Text: text}); {
	case c.Verdict == judge.SKIP:
		test.Skipped = &junitNote{Message: message}
	case c.Verdict == judge.JE:
		test.Error = note
	case c.Verdict == judge.AC:
	case asExpected:
		test.Out = strings.TrimSpace(note.Type + " as expected: " + message + "\n" + text)
	default:
		test.Failure = note
	}
	return test
}

// junitVerdict stands for the whole submission where none of its cases can, as when
// one in wrong_answer passes them all.
func junitVerdict(r *judge.Result) junitCase {
	test := junitCaseOf(&judge.CaseResult{Name: "verdict", Verdict: r.Verdict, Message: headline(r)}, Safe(r.Message), r.AsExpected)
	if r.Verdict == judge.AC && !r.AsExpected {
		test.Failure = &junitNote{Type: string(r.Verdict), Message: "accepted, but it is in " + SafeLine(r.Folder)}
	}
	return test
}
