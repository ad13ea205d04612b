package judge_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

// driverTest is a language's testdata/calls.txtar. It starts with these settings as TOML,
// and has a folder with a submission for each problem in testdata/calls.
type driverTest struct {
	// Except gives the reason for each function that is left out, and under "class" for the
	// class. Leaving out "half" also leaves out the class's cases with an error.
	Except map[string]string
	// Slow leaves the starters to -slow.
	Slow bool

	language    string
	submissions map[string]judge.Submission
}

func loadDriverTests(t testing.TB) (all []*driverTest) {
	for _, path := range must(filepath.Glob("internal/toolchain/languages/*/testdata/calls.txtar")) {
		d := &driverTest{language: filepath.Base(filepath.Dir(filepath.Dir(path))), submissions: map[string]judge.Submission{}}
		archive := must(txtar.ParseFile(path))
		settings := must(toml.Decode(string(archive.Comment), d))
		if unknown := settings.Undecoded(); len(unknown) > 0 {
			t.Fatalf("%s: unknown settings %v", path, unknown)
		}
		for _, f := range archive.Files {
			folder, name, _ := strings.Cut(f.Name, "/")
			d.submissions[folder] = judge.Submission{Name: folder, Language: d.language, Files: append(d.submissions[folder].Files, judge.File{Name: name, Data: f.Data})}
		}
		all = append(all, d)
	}
	return all
}

// problem returns the declarations of one in testdata/calls, and its cases, less what
// the language leaves out.
func (d *driverTest) problem(name string) (head string, cases []string) {
	parts := strings.Split(string(must(os.ReadFile("testdata/calls/"+name+".toml"))), "[[case]]\n")
	head, cases = "limits.time = 20\n"+parts[0], parts[1:]
	for function := range d.Except {
		head = regexp.MustCompile(`(?m)^  "`+function+`\(.*\n`).ReplaceAllString(head, "")
		cases = slices.DeleteFunc(cases, func(c string) bool {
			return strings.HasPrefix(c, fmt.Sprintf("function = %q", function)) || function == "half" && name == "class" && regexp.MustCompile("raises|boom").MatchString(c)
		})
	}
	for i, c := range cases {
		cases[i] = fmt.Sprintf("[[case]]\nname = '%d'\n%s", i+1, c)
	}
	return head, cases
}

func TestDrivers(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{})
	for _, d := range loadDriverTests(t) {
		for _, name := range []string{"values", "class"} {
			t.Run(d.language+"/"+name, func(t *testing.T) {
				t.Parallel()
				if found := j.Toolchain(t.Context(), d.language); !found.Installed {
					testenv.Missing(t, found.Hint)
				} else if reason := d.Except[name]; reason != "" {
					t.Skip(reason)
				}
				head, cases := d.problem(name)
				p := writeProblem(t, head+strings.Join(cases, ""))
				r := gradeOne(t, j, p, d.submissions[name], judge.GradeOptions{NoCache: true, Verbose: true})
				if len(r.Cases) != len(cases) || r.Verdict == judge.CE {
					t.Fatalf("%s\n%s", r.Verdict, r.Message)
				}
				for i, got := range r.Cases {
					verdict, pattern, _ := strings.Cut(p.Cases()[i].Note+" ", " ")
					if verdict == "" {
						verdict = "AC"
					}
					if string(got.Verdict) != verdict || !regexp.MustCompile(strings.TrimSpace(pattern)).MatchString(got.Message) {
						t.Errorf("%sgot %s %s\n%+v", cases[i], got.Verdict, got.Message, got.Detail)
					}
				}
				if !d.Slow || *slow {
					d.testStarter(t, j, p)
				}
			})
		}
	}
}

// testStarter wants a starter whose every function is found, and returns a value of its type.
func (d *driverTest) testStarter(t *testing.T, j *judge.Judge, p *judge.Problem) {
	file := must(judge.Starter(t.TempDir(), p, d.language))
	r := gradeOne(t, j, p, judge.Submission{Name: file.Name, Language: d.language, Files: []judge.File{file}}, judge.GradeOptions{NoCache: true})
	if r.Verdict != judge.WA {
		t.Errorf("the starter got %s %s\n%s", r.Verdict, r.Message, file.Data)
	}
	for _, got := range r.Cases {
		if got.Verdict != judge.AC && got.Verdict != judge.WA || regexp.MustCompile(`(returned|left) .*, not `).MatchString(got.Message) {
			t.Errorf("the starter got %s %s on case %s", got.Verdict, got.Message, got.Name)
		}
	}
}

// BenchmarkDrivers reports what a million nodes, in and out again, and 100,000 calls cost
// a contestant, as a multiple of the CPU time for a million integers.
func BenchmarkDrivers(b *testing.B) {
	const million = 1_000_000
	var numbers strings.Builder
	for i := range million {
		fmt.Fprint(&numbers, ",", i*1009)
	}
	list, dir := "["+numbers.String()[1:]+"]", b.TempDir()
	inputs := map[string]string{"numbers": `{"xs":` + list + "}", "chain": `{"head":` + list + "}", "tree": `{"root":` + list + "}"}
	j := openJudge(b, judge.Options{Jobs: 1})
	for _, d := range loadDriverTests(b) {
		b.Run(d.language, func(b *testing.B) {
			load := func(name, cases string) *judge.Problem {
				head, _ := d.problem(name)
				return writeProblem(b, "limits.memory = 1024\n"+head+"[[case]]\nname = 'empty'\n"+cases)
			}
			cases, names := "function = 'numbers'\nargs.xs = []\nexpect = []\n", []string{"numbers", "chain", "tree"}
			for _, name := range names {
				path := filepath.Join(dir, name+".json")
				os.WriteFile(path, []byte(inputs[name]), 0o644)
				cases += fmt.Sprintf("[[case]]\nfunction = %q\ninput_file = %q\nexpect = %q\n", name, path, list)
			}
			problems := map[string]*judge.Problem{"values": load("values", cases)}
			if d.Except["class"] == "" {
				problems["class"] = load("class", fmt.Sprintf("args.first = 1\nexpect = []\n[[case]]\nname = 'calls'\nargs.first = 1\ncalls = '[%s]'\nexpect = '[%s]'",
					strings.Repeat(`,["push",7000],["pop"]`, 50_000)[1:], strings.Repeat(",null,7000", 50_000)[1:]))
			}
			extra := map[string]float64{}
			for b.Loop() {
				for name, p := range problems {
					r := gradeOne(b, j, p, d.submissions[name], judge.GradeOptions{NoCache: true})
					if r.Verdict != judge.AC {
						b.Fatalf("%s %s %+v", r.Verdict, r.Message, r.Cases)
					}
					for _, c := range r.Cases[1:] {
						extra[strings.TrimSuffix(filepath.Base(c.Name), ".json")] += c.CPUMillis - r.Cases[0].CPUMillis
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(extra["numbers"]/float64(b.N), "integers-cpu-ms")
			for _, name := range []string{"chain", "tree", "calls"} {
				b.ReportMetric(extra[name]/extra["numbers"], name+"-ratio")
			}
		})
	}
}
