package report

import (
	"encoding/csv"
	"io"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

func rendered(t *testing.T, format func(io.Writer, *Report) error, r *Report) string {
	t.Helper()
	var b strings.Builder
	if err := format(&b, r); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestCSV(t *testing.T) {
	r := smallClass()
	r.Results[1].Groups = []judge.Subscore{{Name: "small", Score: 30}, {Name: "large"}}
	golden(t, "class/csv", rendered(t, CSV, r))
}

func TestCSVHasAByteOrderMarkOnlyInAFileThatNeedsOne(t *testing.T) {
	plain, accented := reportOn(pupil("sum", "ada", ".")), reportOn(pupil("sum", "Zoë", "."))
	if rendered(t, CSVFile, plain) != rendered(t, CSV, plain) {
		t.Error("a file of ASCII differs from stdout")
	}
	if text := rendered(t, CSV, accented); !strings.HasPrefix(text, "problem,") || rendered(t, CSVFile, accented) != "\uFEFF"+text {
		t.Errorf("stdout is %q, and the file %q", text, rendered(t, CSVFile, accented))
	}
}

func TestCSVLetsNoFormulaThrough(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@A1": "'@A1", "＝1": "'＝1", " =1": "' =1", `"=1`: `'"=1`,
		"\t=1": `\t=1`, "a\r=1": `a\r=1`, "a;=1;-2": "a;'=1;'-2", `a,"b"-c`: `a,"b"-c`,
	} {
		r := pupil(text, text, "W")
		r.Submission, r.Language, r.Cases[0].Name, r.Cases[0].Message = text, text, text, text
		rows, err := csv.NewReader(strings.NewReader(rendered(t, CSV, reportOn(r)))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, column := range []int{0, 1, 2, 6, 12} {
			if got := rows[1][column]; got != want {
				t.Errorf("%s: %q became %q, want %q", rows[0][column], text, got, want)
			}
		}
		if message := rows[1][13]; strings.ContainsAny(message[:1], "=+-@\t\r") {
			t.Errorf("the message %q became %q", text, message)
		}
	}
}

func TestCSVQuotesWhatAnySpreadsheetSplitsAt(t *testing.T) {
	if got := rendered(t, CSV, reportOn(pupil("sum", "Doe; Jo", "."))); !strings.Contains(got, `sum,"Doe; Jo.py",python,AC,100,100,"Doe; Jo",`) {
		t.Error(got)
	}
}
