package judge_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

var slow = flag.Bool("slow", false, "run the whole conformance test for languages whose compiler is slow")

// conformance is one language under test. The testdata in its folder has the field
// program (see fieldCases) and conformance.txtar, which starts with these settings
// as TOML. Each folder of the archive is a submission:
//
//	syntax        has a syntax error on line 3
//	project/NAME  prints 42
//	function      for functionProblem; throws "boom" on line 4
//	method        for methodProblem, in a class Solution
//	void          takes an int and returns nothing
//	mistyped      cannot take a long; only where parameters have types
type conformance struct {
	// Optional says that .ci/packages does not install the toolchain.
	Optional bool
	// Named says that only a submission that names the language is taken for it.
	Named bool
	// EndOfInput is a program that dies on an empty input, where the language has such a death.
	EndOfInput string `toml:"end_of_input"`
	// Slow says that a build takes seconds, so that some checks wait for -slow.
	Slow bool
	// Place is how a run-time error names its line, and SyntaxPlace a compile error.
	Place       string
	SyntaxPlace string `toml:"syntax_place"`
	// Except gives the reason for each field case that does not apply, and under "nul" for
	// leaving U+0000 out of a function's strings.
	Except map[string]string

	judge.Language
	judge       *judge.Judge
	field       judge.Submission
	submissions map[string]judge.Submission
}

func loadConformance(t *testing.T, j *judge.Judge) (all []*conformance) {
	for _, l := range must(judge.Languages(t.TempDir())) {
		dir := filepath.Join("internal/toolchain/languages", l.ID, "testdata")
		field := "field" + l.Extensions[0]
		c := &conformance{
			Place: "{file} line {line}", SyntaxPlace: "{file}:3:", Language: l, judge: j, submissions: map[string]judge.Submission{},
			field: loneFile("Zoë's "+field, string(must(os.ReadFile(filepath.Join(dir, field))))),
		}
		archive := must(txtar.ParseFile(filepath.Join(dir, "conformance.txtar")))
		settings := must(toml.Decode(string(archive.Comment), c))
		if unknown := settings.Undecoded(); len(unknown) > 0 {
			t.Fatalf("%s: unknown settings %v", dir, unknown)
		}
		for _, f := range archive.Files {
			match := regexp.MustCompile(`^((?:project/)?[^/]+)/(.+)`).FindStringSubmatch(f.Name)
			s := c.submissions[match[1]]
			c.submissions[match[1]] = judge.Submission{Name: match[1], Files: append(s.Files, judge.File{Name: match[2], Data: f.Data})}
		}
		all = append(all, c)
	}
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestConformance runs on a host whose locale would spoil accents and decimal points.
func TestConformance(t *testing.T) {
	t.Setenv("LC_ALL", "de_DE.ISO-8859-1")
	t.Setenv("LANG", "C")
	for _, c := range loadConformance(t, openJudge(t, judge.Options{})) {
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			if found := c.judge.Toolchain(t.Context(), c.ID); !found.Installed && c.Optional {
				t.Skip(found.Hint)
			} else if !found.Installed {
				testenv.Missing(t, found.Hint)
			}
			if err := c.judge.SelfTest(t.Context(), c.ID); err != nil {
				t.Fatal(err)
			}
			t.Run("field", c.testFieldCases)
			if c.Slow && !*slow {
				return
			}
			t.Run("example", c.testExample)
			t.Run("syntax", c.testSyntaxError)
			t.Run("end of input", c.testEndOfInput)
			t.Run("projects", c.testProjects)
			t.Run("starters", c.testStarters)
			if c.Named {
				return // Its driver is that of the language that it is like.
			}
			if c.Functions {
				t.Run("function", c.testFunction)
				t.Run("uncallable", c.testUncallableFunction)
			} else if _, err := judge.Starter(t.TempDir(), writeProblem(t, methodProblem), c.ID); err == nil {
				t.Error("there is a starter for a function, but no driver")
			}
		})
	}
}

func TestSleepIsIdleInEveryLanguage(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{Jobs: 12})
	p := writeProblem(t, "limits = { time = 1, memory = 128 }"+scripted("idle\nword\n1"))
	var jobs []judge.Job
	for _, c := range loadConformance(t, j) {
		if c.Except["idle"] == "" && j.Toolchain(t.Context(), c.ID).Installed {
			c.field.Language = c.ID
			jobs = append(jobs, judge.Job{Problem: p, Submission: c.field})
		}
	}
	for _, r := range must(j.Grade(t.Context(), jobs, noCache)) {
		if r.Verdict != judge.TLE || !strings.Contains(r.Cases[0].Message, "was idle") {
			t.Errorf("%+v", r)
		}
	}
}

// grade fails the test unless the submission gets the verdict.
func (c *conformance) grade(t *testing.T, problem string, s judge.Submission, want judge.Verdict) judge.Result {
	t.Helper()
	if c.Named {
		s.Language = c.ID
	}
	r := gradeOne(t, c.judge, writeProblem(t, "limits.time = 20\n"+problem), s, judge.GradeOptions{NoCache: true, Verbose: true})
	if r.Verdict != want || r.Language != c.ID {
		for _, result := range r.Cases {
			t.Logf("%s %s\n%+v", result.Verdict, result.Message, result.Detail)
		}
		t.Fatalf("%s got %s in %s, want %s\n%s", s.Name, r.Verdict, r.Language, want, r.Message)
	}
	return r
}

// checkThrown checks the result of a program that threw "boom" on a line of a file.
func (c *conformance) checkThrown(t *testing.T, got judge.CaseResult, file string, line int) {
	t.Helper()
	place := strings.NewReplacer("{file}", file, "{line}", fmt.Sprint(line)).Replace(c.Place)
	if got.Verdict != judge.RE || !strings.Contains(got.Message, "boom") || !strings.Contains(got.Message, place) {
		t.Fatalf("got %s %q, want boom at %q", got.Verdict, got.Message, place)
	}
	for _, private := range []string{testenv.Cache(t), "gavel", "Gavel", "solution."} {
		if strings.Contains(got.Detail.Stderr, private) {
			t.Errorf("stderr shows %q:\n%s", private, got.Detail.Stderr)
		}
	}
}

// fieldCases are what a field program does when the name is its first line of input,
// under a limit of 128 MiB. It then prints the name.
var fieldCases = []struct {
	name    string
	verdict judge.Verdict
}{
	{"accents", judge.AC}, // It prints the second line, its length in characters, and twice the third.
	{"file", judge.AC},    // It reads the name from input.txt.
	{"deep", judge.AC},    // 200,000 calls deep.
	{"garbage", judge.AC}, // 300 MiB, one at a time.
	{"fits", judge.AC},    // 72 MiB at once.
	{"creep", judge.MLE},  // 140 MiB, one at a time, all kept.
	{"huge", judge.MLE},   // Gigabytes at once.
	{"flood", judge.OLE},
	{"bulk", judge.AC}, // More than a pipe holds, on both streams, and then an abrupt exit.
	{"exit", judge.RE},
	{"throw", judge.RE}, // "boom"
}

func (c *conformance) testFieldCases(t *testing.T) {
	problem := "input_as = ['input.txt']\nlimits.memory = 128\nlimits.output = 4\n"
	var want []judge.Verdict
	for _, f := range fieldCases {
		if c.Except[f.name] == "" {
			expect := cmp.Or(map[string]string{"accents": "é😀 2 3.0"}[f.name], f.name)
			problem += fmt.Sprintf("[[case]]\nname = %q\ninput = %q\nexpect = %q\n", f.name, f.name+"\né😀\n1.5", expect)
			want = append(want, f.verdict)
		}
	}
	results := c.grade(t, problem, c.field, judge.MLE).Cases
	for i, got := range results {
		if got.Verdict != want[i] {
			t.Errorf("%s: %s %q, want %s\n%+v", got.Name, got.Verdict, got.Message, want[i], got.Detail)
		}
	}
	before, _, _ := strings.Cut(string(c.field.Files[0].Data), "boom")
	c.checkThrown(t, results[len(want)-1], c.field.Name, strings.Count(before, "\n")+1)
}

func (c *conformance) testExample(t *testing.T) {
	problems := map[string]string{"stdio": "case = [{ name = 'a', input = '-7 4', expect = -3 }]"}
	if c.Functions {
		problems["function"] = `function = { name = "add", returns = "int" }
			param = [{ name = "a", type = "int" }, { name = "b", type = "int" }]
			case = [{ name = 'a', args = { a = -7, b = 4 }, expect = -3 }]`
	}
	if _, ok := c.Example("class"); ok {
		problems["class"] = `class = { new = "Counter(start: int)", methods = ["add(n: int)", "total() -> int"] }
			case = [{ name = 'a', args.start = -7, calls = [["add", 4], ["total"]], expect = "[null, -3]" }]`
	}
	for style, problem := range problems {
		example, ok := c.Example(style)
		if !ok {
			t.Fatalf("there is no example in the style %s", style)
		}
		c.grade(t, problem, loneFile(example.Name, string(example.Data)), judge.AC)
	}
}

func (c *conformance) testSyntaxError(t *testing.T) {
	s := c.submissions["syntax"]
	message, name := c.grade(t, scripted("a", "b"), s, judge.CE).Message, s.Files[0].Name
	if place := strings.ReplaceAll(c.SyntaxPlace, "{file}", name); !strings.Contains(message, place) || strings.Contains(message, "/"+name) {
		t.Errorf("want an error at %s, got:\n%s", place, message)
	}
}

func (c *conformance) testEndOfInput(t *testing.T) {
	if c.EndOfInput == "" {
		return
	}
	got := c.grade(t, "case = [{ name = 'a', input = '', expect = 42 }]", loneFile("a"+c.Extensions[0], c.EndOfInput), judge.RE).Cases[0]
	if !strings.Contains(fmt.Sprintf("%+v %+v", got, got.Detail), "more than the input holds") {
		t.Errorf("%s\n%+v", got.Message, got.Detail)
	}
}

// testProjects saves the project named awkward as old editors would: with CRLF, its
// first file in Latin-1 and its second in UTF-16.
func (c *conformance) testProjects(t *testing.T) {
	awkward := c.submissions["project/awkward"].Files
	for i, f := range awkward {
		awkward[i].Data = []byte(strings.NewReplacer("\n", "\r\n", "café", "caf\xe9").Replace(string(f.Data)))
	}
	awkward[1].Data = must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(awkward[1].Data))
	for name, s := range c.submissions {
		if strings.HasPrefix(name, "project/") {
			t.Run(name, func(t *testing.T) { c.grade(t, "case = [{ name = 'a', input = '', expect = 42 }]", s, judge.AC) })
		}
	}
}

func (c *conformance) starter(t *testing.T, p *judge.Problem) judge.Submission {
	file := must(judge.Starter(t.TempDir(), p, c.ID))
	return loneFile(file.Name, string(file.Data))
}

func (c *conformance) testStarters(t *testing.T) {
	for want, change := range map[string]func(*judge.Problem){
		"2\n":                     func(*judge.Problem) {},
		"Part 1: 2\nPart b_: 2\n": func(p *judge.Problem) { p.Parts = []string{"1", `b"`} },
		"a\nb\n":                  func(p *judge.Problem) { p.Interactive = true },
	} {
		problem := fmt.Sprintf("check.kind = 'exact'\ncase = [{ name = 'a', input = \"a\\nb\\n\", expect = %q }]", want)
		p := writeProblem(t, problem)
		change(p)
		c.grade(t, problem, c.starter(t, p), judge.AC)
	}
	if c.Functions {
		const problem = `function = { name = "delveRoute", returns = "list<list<long>>" }
			param = [{ name = "grid", type = "grid" }, { name = "type", type = "long" }, { name = "x", type = "list<float>" }]
			case = [{ name = 'a', args = { grid = ["ab"], type = 1, x = [0.5] }, expect = [] }]`
		c.grade(t, problem, c.starter(t, writeProblem(t, problem)), judge.AC)
	}
}

// The function prints "noise", exits in mode 1, throws in mode 2, and else returns
// its rows with one more: x, times 4 if the flag is set. A main beside it must not run.
const functionProblem = `function = { name = "delveRoute", returns = "list<list<long>>" }
param = [{ name = "mode", type = "int" }, { name = "rows", type = "list<list<long>>" }, { name = "x", type = "float" }, { name = "flag", type = "bool" }]

[[case]]
name = "returns"
args = { mode = 0, rows = [[999999999999999999, -9223372036854775808, 9223372036854775807], [], [-1]], x = -1.5, flag = true }
expect = [[999999999999999999, -9223372036854775808, 9223372036854775807], [], [-1], [-6]]

[[case]]
name = "exits"
args = { mode = 1, rows = [], x = 0.0, flag = false }
expect = []

[[case]]
name = "throws"
args = { mode = 2, rows = [], x = 0.0, flag = false }
expect = []`

// The method returns its strings with one more: their length in characters.
const methodProblem = `function = { name = "delveRoute", returns = "list<string>" }
param = [{ name = "words", type = "list<string>" }]
case = [{ name = 'a', args.words = ["é 😀", "", "a\n\u0000\"b"], expect = ["é 😀", "", "a\n\u0000\"b", "8"] }]`

func (c *conformance) testFunction(t *testing.T) {
	s := c.submissions["function"]
	results := c.grade(t, functionProblem, s, judge.RE).Cases
	if got := results[0]; got.Verdict != judge.AC || strings.TrimSpace(got.Detail.Printed) != "noise" {
		t.Errorf("%s %s\n%+v", got.Verdict, got.Message, got.Detail)
	}
	if got := results[1]; !strings.Contains(got.Message, "before the function returned") {
		t.Errorf("after an exit: %s %s", got.Verdict, got.Message)
	}
	c.checkThrown(t, results[2], s.Files[0].Name, 4)
	problem := methodProblem
	if c.Except["nul"] != "" {
		problem = strings.ReplaceAll(problem, `\u0000`, "0")
	}
	c.grade(t, problem, c.submissions["method"], judge.AC)
}

func (c *conformance) testUncallableFunction(t *testing.T) {
	problem := func(name, param string) string {
		return fmt.Sprintf("function = { name = %q, returns = 'int' }\nparam = [{ name = 'n', type = %q }]\ncase = [{ name = 'a', args.n = 1, expect = 1 }]", name, param)
	}
	want := func(message, pattern string) {
		if !regexp.MustCompile(pattern).MatchString(message) {
			t.Errorf("%q does not match %s", message, pattern)
		}
	}
	void := c.submissions["void"]
	want(c.grade(t, problem("delveRoute", "int"), void, judge.WA).Cases[0].Message, `^returned (nothing|None|undefined|nil|null), not an int$`)
	want(c.grade(t, problem("findWay", "int"), void, judge.CE).Message, "no function named findWay or find_way")
	if mistyped, ok := c.submissions["mistyped"]; ok {
		message := c.grade(t, problem("delveRoute", "long"), mistyped, judge.CE).Message
		want(message, "parameter")
		want(message, "the problem's")
	}
}
