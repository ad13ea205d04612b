package course

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/gavel/gavel/judge"
)

var sum = Rules{Title: "Sum", MaxScore: 100, OutOf: 10}

func work(submitter string, score float64) Work {
	return Work{Name: submitter + ".py", Submitter: submitter, Layout: Plain, Score: &score}
}

func exported(layout, submitter, id string, score float64) Work {
	w := work(submitter, score)
	w.Layout, w.ID = layout, id
	return w
}

func mark(roster string, rules Rules, works ...Work) (*Book, string, error) {
	r, err := ReadRoster(strings.NewReader(roster))
	if err != nil {
		return nil, "", err
	}
	b, err := NewBook(r, works, rules)
	if err != nil {
		return nil, "", err
	}
	file, err := r.Gradebook(b)
	return b, string(file), err
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

const germanWorksheet = `ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)"
Teilnehmer/in42,"Zoë Müller",z@example.org,Abgegeben,%s,"10,00",Ja,"Donnerstag, 5. November 2026, 10:37",-
`

func TestGradebooks(t *testing.T) {
	for name, c := range map[string]struct{ roster, want string }{
		"spelling stays":  {"\"Name\",Note\r\n\"Zoë Müller\", 007 \r\nBo,\"a\nb\"\r\n", "\"Name\",Note,Sum\r\n\"Zoë Müller\", 007 ,7.5\r\nBo,\"a\nb\",\r\n"},
		"semicolons":      {"\ufeffListe 2026;\n\nName;Vorname\nMüller;Zoë\n;\n", "\ufeffListe 2026;\nName;Vorname;Sum\nMüller;Zoë;7,5\n;;\n"},
		"decimal points":  {"Name;Lab\nMuller, Zoe;1.5\n", "Name;Lab;Sum\nMuller, Zoe;1.5;7.5\n"},
		"UTF-16":          {utf16("Name\tx\r\nZoë Müller\t\r\n"), utf16("Name\tx\tSum\r\nZoë Müller\t\t7.5\r\n")},
		"short rows":      {"name,sum,note\rZoe Muller\r", "name,sum,note\nZoe Muller,7.5,\n"},
		"no headings":     {"Bo\nZoë Müller\n", "Bo,\nZoë Müller,7.5\n"},
		"unquoted commas": {"Name\nMüller, Zoë\n", "Name,Sum\n\"Müller, Zoë\",7.5\n"},
		"addresses":       {"Elev,Posti\nZ,zoe_muller@example.org\nB,bo@example.org\n", "Elev,Posti,Sum\nZ,zoe_muller@example.org,7.5\nB,bo@example.org,\n"},
		"a bare quote":    {"Name,Note\nZoë Müller,5\" disk\n", "Name,Note,Sum\nZoë Müller,\"5\"\" disk\",7.5\n"},
		"German Moodle":   {fmt.Sprintf(germanWorksheet, ""), fmt.Sprintf(germanWorksheet, `"7,5"`)},
		"Canvas from a spreadsheet": {
			utf16("Export\r\n\"Student\"\tID\tSection\t\r\nPoints Possible\t\t\t\r\nMüller, Zoë\t1\tA\t\r\n\t\t\t\r\n"),
			"\ufeffStudent,ID,Section,Sum\r\nPoints Possible,,,10\r\n\"Müller, Zoë\",1,A,7.5\r\n"},
	} {
		if _, got, err := mark(c.roster, sum, work("zoe_muller", 75)); err != nil || got != c.want {
			t.Errorf("%s: %v\ngot  %q\nwant %q", name, err, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	const canvas = "Student,ID,Section,Sum (1),Sum (2),Total\nPoints Possible,,,1,1,(read only)\nAda,1,A,,,\n"
	due, _ := ParseTime("2026-11-05", time.UTC)
	for _, c := range []struct{ roster, column, want string }{
		{"", "", "no students"},
		{"Name\nZo\xeb\n", "", "line 2 is not UTF-8"},
		{"PK\x03\x04", "", "workbook"},
		{"a,b\n1,2\n", "", "no column of names"},
		{"Name,Login\nExample, Ada,ada\n", "", "line 2 has 3 cells"},
		{"Name,Login\n\"Ada,ada\nBo,bo\n", "", "line 2 has a quotation mark"},
		{"Name,Extension\nAda,3/4/2026\n", "", `line 2: Extension is "3/4/2026": either number`},
		{"Name,Size\nAda,5\"\n\"Bo,1\nCy,2\n", "", "line 3 has a quotation mark"},
		{"Name,Extension\nAda,2\n", "", "not a time"},
		{"Name,Login\nAda,ada\n", "login", "not one for marks"},
		{canvas, "", `"Sum (1)" or "Sum (2)"`},
		{"ID,Student,Section\n,Points Possible,\n1,Ada,A\n", "", "does not start with the columns Student and ID"},
		{"Grade,Maximum grade,Identifier\n,ten,Participant 1\n,,Total\n,ten,Participant 2\n", "", "no full mark"},
		{canvas, "Total", "not one for marks"},
		{"Identifier,Full name,Grade,Scale\nParticipant 1,Ada,,\"no\nyes\"\n", "", "no grade in points"},
	} {
		if _, _, err := mark(c.roster, Rules{Title: "Sum", Column: c.column, Due: due}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.roster, err, c.want)
		}
	}
}

func TestMatching(t *testing.T) {
	const list = "Name,Login,ID\nAda Example,ada1,007\nLi Wei,,\nWei Li,,\nJosé Ruiz,,\nJose Ruiz,,\nJo Doe,,11\nJo Doe,,12\nAnna Li,,\nMary O'Neil,,\n李明,,\n"
	const canvas = "Student,ID,SIS Login ID,Section\n\"Example, Ada\",1,a,A\n\"Example, Bo\",2,b,A\n\"Müller, Zoë\",3,z,A\n"
	for _, c := range []struct {
		roster string
		works  []Work
		// line is that of the only student with a mark, or 0.
		line int
	}{
		{list, []Work{work("Example, ADA", 1)}, 2},
		{list, []Work{work("ADA1", 1)}, 2},
		{list, []Work{work("7", 1)}, 2},
		{"ID\n7.0\n", []Work{work("007", 1)}, 2},
		{list, []Work{exported(Canvas, "exampleada", "101", 1)}, 2},
		{list, []Work{work("Jose\u0301 Ruiz", 1)}, 5},
		{list, []Work{exported(Canvas, "doejo_12", "12", 1)}, 8},
		{list, []Work{work("mary_oneil", 1)}, 10},
		{list, []Work{work("李明", 1)}, 11},
		{canvas, []Work{work("zoe.mueller", 1)}, 4},
		{list, []Work{work("a.zip/ada1", 1)}, 2},
		{"Identifier,Full name,Group,Grade,Maximum grade\nParticipant 1,Ada,Ada,,10\nParticipant 2,Bo,Ada,,10\n", []Work{exported(Moodle, "Ada", "1", 1)}, 2},
		{list, []Work{work("a.zip/ada1", 1), work("b.zip/ada1", 1)}, 0},
		{list, []Work{work("7/stranger", 1)}, 0},
		{list, []Work{work("ada", 1), work("ada2", 1), work("Ada Example 2", 1), work("Ann Ali", 1), work("", 1), work("0", 1)}, 0},
		{list, []Work{work("Li Wei", 1), work("Jose Ruiz", 1), work("Jo Doe", 1)}, 0},
		{list, []Work{work("ada1", 1), work("Ada Example", 1)}, 0},
		{list, []Work{exported(Canvas, "exampleada_1", "1", 1), exported(Canvas, "exampleada_2", "2", 1)}, 0},
		{list, []Work{{Submitter: "adaexample", Login: true, Score: new(1.0)}}, 0},
		{canvas, []Work{exported(Canvas, "marriedada", "1", 1)}, 2},
		{canvas, []Work{exported(Canvas, "mllerzo", "3", 1)}, 4},
		{canvas, []Work{exported(Canvas, "examplebo", "1", 1), exported(Canvas, "stranger", "3", 1), exported(Canvas, "exampleada", "9", 1)}, 0},
	} {
		b, _, err := mark(c.roster, sum, c.works...)
		if err != nil {
			t.Fatal(err)
		}
		line := 0
		for _, m := range b.Marks {
			if m.Value != nil {
				line += m.line
			}
		}
		if line != c.line || line == 0 && len(b.Unmatched) != len(c.works) {
			t.Errorf("%s went to line %d, want %d; unmatched: %v", c.works[0].Name, line, c.line, b.Unmatched)
		}
	}
}

func TestSummariesAreNoStudents(t *testing.T) {
	rules := sum
	rules.Missing = new(0.0)
	b, got, err := mark("Name,Login,Lab\nAda,ada,3\nSum,sum1,4\nTotal:,,7\n,Average,3.5\n", rules, work("ada", 100))
	if want := "Name,Login,Lab,Sum\nAda,ada,3,10\nSum,sum1,4,0\nTotal:,,7,\n,Average,3.5,\n"; err != nil || got != want || len(b.Warnings) != 2 {
		t.Errorf("got %q, %v; want %q and two warnings", got, err, want)
	}
}

// With few words to choose from, many students have the same name, or the same words in another order.
func TestNoMarkGoesToAnotherStudent(t *testing.T) {
	flag.Set("rapid.seed", "1")
	name := rapid.SliceOfN(rapid.SampledFrom([]string{"Li", "Lí", "An", "Ann", "Anna", "Ali", "Na"}), 1, 3)
	rapid.Check(t, func(t *rapid.T) {
		roster, works := "Name\n", []Work(nil)
		for i, words := range rapid.SliceOfN(name, 1, 8).Draw(t, "names") {
			roster += strings.Join(words, " ") + "\n"
			typed := strings.Join(slices.Concat(words[1:], words[:1]), rapid.SampledFrom([]string{"", " ", "_"}).Draw(t, "joint"))
			if rapid.Bool().Draw(t, "submits") {
				works = append(works, exported(Moodle, typed, fmt.Sprint(i+1), float64(i+1)))
			}
		}
		b, _, err := mark(roster, Rules{Title: "Sum", MaxScore: 100, Missing: new(0.0)}, works...)
		if err != nil {
			t.Fatal(err)
		}
		marked := 0
		for i, m := range b.Marks {
			submitted := slices.ContainsFunc(works, func(w Work) bool { return *w.Score == float64(i+1) })
			if m.Value != nil && (submitted && *m.Value != float64(i+1) || !submitted && *m.Value != 0) {
				t.Fatalf("student %d got %v", i+1, *m.Value)
			}
			marked += len(m.Works)
		}
		if marked+len(b.Unmatched) != len(works) {
			t.Fatalf("%d marked and %d listed, of %d", marked, len(b.Unmatched), len(works))
		}
	})
}

func TestParseTime(t *testing.T) {
	for text, want := range map[string]string{
		"2026-11-05T23:59+01:00":                    "2026-11-05T23:59:00+01:00",
		"2026-11-05T23:59:30.5Z":                    "2026-11-05T23:59:30Z",
		"2026-11-05 08:00 -0330":                    "2026-11-05T08:00:00-03:30",
		"2026-11-05":                                "2026-11-05T23:59:59+02:00",
		"5.11.2026 9:05":                            "2026-11-05T09:05:00+02:00",
		"11/25/2026 12:30\u202fAM":                  "2026-11-25T00:30:00+02:00",
		"Thursday, November 5, 2026, 12:01 PM":      "2026-11-05T12:01:00+02:00",
		"mardi 3 mars 2026, 10:37":                  "2026-03-03T10:37:00+02:00",
		"martes, 3 de noviembre de 2026, 10:37":     "2026-11-03T10:37:00+02:00",
		"2026-11-31":                                "",
		"2026-11-05 24:30":                          "",
		"2026-11-05 23:59 EST":                      "",
		"Thursday, 5 November 2026, 11:59 PM (EST)": "",
		"5/11/2026":                                 "",
		"25/11/26":                                  "",
		"46331":                                     "",
	} {
		got, err := ParseTime(text, time.FixedZone("", 7200))
		if want == "" && err == nil || want != "" && got.Format(time.RFC3339) != want {
			t.Errorf("%q: got %v, %v; want %s", text, got, err, cmp.Or(want, "an error"))
		}
	}
}

func TestPenalties(t *testing.T) {
	rules := sum
	rules.Due, rules.Late = time.Date(2026, 11, 5, 12, 0, 0, 0, time.UTC), Penalty{10, true}
	at := func(score float64, after time.Duration, parts ...judge.Subscore) Work {
		w := work("ada", score)
		w.Time, w.Parts = rules.Due.Add(after), parts
		return w
	}
	third := func(name string) Work { return at(33.33, 0, judge.Subscore{Name: name, Score: 33.33, MaxScore: 33.33}) }
	const day = 24 * time.Hour
	for i, c := range []struct {
		extension string
		works     []Work
		want      float64
	}{
		{"", []Work{at(100, 0)}, 10},
		{"", []Work{at(99.99, -day)}, 9.99},
		{"", []Work{at(100, time.Second)}, 9},
		{"", []Work{at(100, day)}, 9},
		{"", []Work{at(66.67, day+time.Second)}, 5.34},
		{"", []Work{at(100, 30*day)}, 0},
		{"2026-11-07", []Work{at(100, 2*day)}, 10},
		{"2026-11-07 11:00", []Work{at(100, 2*day)}, 9},
		{"", []Work{at(100, 5*day), at(60, 0), at(70, day)}, 6.3},
		{"", []Work{third("a"), third("b"), third("c")}, 10},
	} {
		b, _, err := mark("Login,Extension\nada,"+c.extension+"\n", rules, c.works...)
		if err != nil || *b.Marks[0].Value != c.want {
			t.Errorf("%d: got %q, %v; want %v", i, b.Arithmetic(b.Marks[0]), err, c.want)
		}
	}
}

func TestDaysLateGoByTheCalendar(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		due, submitted string
		days           int
	}{
		{"2026-11-05 23:59", "2026-11-05", 0},
		{"2026-11-05 23:59", "2026-11-06", 1},
		{"2026-10-24 23:59", "2026-10-25 23:30", 1}, // a day of 25 hours
		{"2026-03-28 23:59", "2026-03-30 00:30", 2}, // and one of 23
		{"2026-10-25 01:59", "2026-10-25T01:00Z", 1},
	} {
		rules := sum
		rules.Due, _ = ParseTime(c.due, berlin)
		b, _, err := mark("Login,Submitted\nada,"+c.submitted+"\n", rules, work("ada", 100))
		if err != nil {
			t.Fatal(err)
		}
		if got := b.Marks[0].Days; got != c.days {
			t.Errorf("%v: %d days late", c, got)
		}
	}
}

func TestMoodlesOwnExtensions(t *testing.T) {
	const worksheet = `Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission),Last modified (grade),Extension
Participant 1,Ada,"Submitted - 2 days late%s","%s",,10,"Saturday, 7 November 2026, 10:00 AM",-,%s
`
	const granted = " - Extension granted until: Friday, 6 November 2026, 11:00 AM -  - "
	rules := sum
	rules.Due, rules.Late = time.Date(2026, 11, 5, 9, 0, 0, 0, time.UTC), Penalty{10, true}
	for _, c := range []struct {
		status, override, extension string
		days                        int
	}{
		{"", "Sunday, 1 November 2026, 9:00 AM", "", 3},
		{"", "Thursday, 5 November 2026, 9:00 PM", "", 2},
		{granted, "Thursday, 5 November 2026, 9:00 PM", "", 1},
		{granted, "", "2026-11-07", 0},
	} {
		b, _, err := mark(fmt.Sprintf(worksheet, c.status, c.override, c.extension), rules, exported(Moodle, "Ada", "1", 100))
		if err != nil {
			t.Fatal(err)
		}
		if got := b.Marks[0].Days; got != c.days {
			t.Errorf("%v: %d days late", c, got)
		}
	}
}

// Whatever is taken for a roster gives a gradebook with the same students.
func FuzzRoster(f *testing.F) {
	f.Add(fmt.Sprintf(germanWorksheet, ""))
	f.Add("Title\r\nStudent;ID;Section;;Extension\r\nPoints Possible\r\n\"Example, Ada\";1;A;;2026-11-05\r\n")
	f.Add("Name, Login\n \"Ada\", a\"a\n")
	f.Add("ada@example.org\tx\nbo@example.org\n")
	f.Fuzz(func(t *testing.T, roster string) {
		b, file, err := mark(roster, Rules{Title: "Sum", MaxScore: 100, Missing: new(0.0), Due: time.Unix(0, 0)}, work("ada", 50))
		if err != nil || b.roster.header == absent || b.roster.System != Plain {
			return
		}
		again, err := ReadRoster(strings.NewReader(file))
		if err != nil || !slices.EqualFunc(again.Students, b.roster.Students, func(a, b *Student) bool { return a.Name == b.Name }) {
			t.Errorf("%q became %q: %v", roster, file, err)
		}
	})
}
