package format

import (
	"archive/zip"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
)

// tree maps names to contents. A content of "-> target" makes a link, and "gone" no file.
type tree map[string]string

var polygonPackage = tree{
	"p/problem.xml": `<?xml version="1.0" encoding="utf-8"?>
<problem>
<names><name language="russian" value="Сумма"/><name language="english" value="Sum"/></names>
<statements>
	<statement language="russian" charset="windows-1251" path="statements/russian/problem.tex" type="application/x-tex"/>
	<statement language="english" path="statements/english/problem.tex" type="application/x-tex"/>
	<statement language="english" path="statements/.pdf/problem.pdf" type="application/pdf"/>
</statements>
<judging input-file="" run-count="1"><testset name="tests">
	<time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
	<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
	<tests><test sample="true" group="a" points="0"/><test cmd="gen 5" group="b" points="1"/></tests>
	<groups><group name="a" points-policy="each-test"></group><group name="b"><dependencies><dependency group="a"/></dependencies></group></groups>
</testset></judging>
<files>
	<resources><file path="files/lib.h"/><file path="files/deeper.h"/><file path="files/unused.h"/></resources>
	<executables><executable><source path="files/gen.cpp" type="cpp.g++17"/></executable></executables>
</files>
<assets><solutions><solution tag="main"><source path="solutions/a.py" type="python.pypy3-64"/></solution></solutions></assets>
<materials><material path="files/tool.py" publish="with-statement"/><material path="solutions/a.py" publish="with-tutorial"/></materials>
</problem>`,
	"p/tests/01": "1 2\n", "p/tests/02.a": "stale\n", "p/solutions/a.py": "pass", "p/files/tool.py": "", "secret": "",
	"p/files/gen.cpp": "#include <cstdio>\n # include \"lib.h\"\n", "p/files/lib.h": "#include <deeper.h>\n", "p/files/deeper.h": "", "p/files/unused.h": "",
	"p/statements/.pdf/problem.pdf":    "",
	"p/statements/russian/problem.tex": "\xc4\xe0",
	"p/statements/english/problem.tex": `\begin{problem}{Sum}{standard input}{standard output}{1 second}{256 megabytes}
Print <<\t{a<<b}>> if $a < b$, \bf{or} not.
\InputFile
Two numbers.
\Examples
\begin{example}\exmp{1 2}{3}\exmpfile{example.01}{example.01.a}\end{example}
\end{problem}`,
	"p/statements/english/problem-properties.json": `{"sampleTests": [{"input": "? 1\r\n", "output": "! 3\r\n"}]}`,
}

var libraryProblem = tree{
	"graph/p/info.toml": `title = 'Paths'
timelimit = 2.5
[[tests]]
name = "example.in"
number = 1
[[tests]]
name = "random.cpp"
number = 2
[[solutions]]
name = "slow.cpp"
expect = "TLE"
[params]
N_MAX = 500_000
A_MIN = -1_000_000_000
MOD = 998244353
EPS = 0.5
NAME = "abc"
`,
	"graph/p/gen/example_00.in": "1\n", "graph/p/gen/random.cpp": "#include \"random.h\"\n#include \"../params.h\"\n#include \"../../../secret.h\"\n",
	"graph/p/params.h": "stale", "graph/p/checker.cpp": "", "graph/p/verifier.cpp": "", "graph/p/sol/correct.cpp": "", "graph/p/sol/slow.cpp": "",
	"common/random.h": "", "common/testlib.h": "", "secret.h": "", "graph/p/hash.json": "{}",
	"graph/p/task.md": "## @{keyword.statement}\n@{lang.ja}\n道\n@{lang.en}\nPaths.\n@{lang.end}\n$@{param.A_MIN}, @{param.N_MAX}, @{param.MOD}$\n" +
		"~~~\n$N$\n$a_0$\n~~~\n## @{keyword.sample}\n\n@{example.example_00}\n",
}

// with replaces old by new in a file, or all of it where old is empty.
func (files tree) with(name, old, new string) tree {
	files = maps.Clone(files)
	if old != "" {
		new = strings.Replace(files[name], old, new, 1)
	}
	files[name] = new
	return files
}

// load reads the only problem among the files.
func (files tree) load(t *testing.T) (*spec.Problem, error) {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			err = errors.Join(err, os.Symlink(target, path))
		} else if content != "gone" {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := problemIn(root, "")
	if err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func (files tree) mustLoad(t *testing.T) *spec.Problem {
	t.Helper()
	p, err := files.load(t)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func equal(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("\n got %q\nwant %q", text, want)
	}
}

func fileNames(program *spec.Program) []string {
	return each.Map(program.Files, func(f spec.File) string { return f.Name })
}

func TestPolygonPackage(t *testing.T) {
	p := polygonPackage.mustLoad(t)
	equal(t, []any{p.Title, p.Limits.Time, p.Reference.Language, p.Attachments}, "[Sum 1.5s pypy [files/tool.py]]")
	equal(t, p.Statement, "Print «`a<<b`» if $a < b$, **or** not.\n\n## Input\n\nTwo numbers.")
	equal(t, p.Cases[0].Display, "[{input  ? 1\n} {answer  ! 3\n}]")
	equal(t, fileNames(p.Cases[1].Input.Generate), "[gen.cpp lib.h deeper.h]")
	if p.Cases[1].Expect != nil {
		t.Error("a generated input has the answer to another")
	}

	files := polygonPackage.with("p/statements/english/problem.tex", "", "gone")
	p = files.mustLoad(t)
	equal(t, p.Title+p.Statement, "СуммаДа")
	equal(t, files.with("p/statements/russian/problem.tex", "", "gone").mustLoad(t).Statement, "![The statement is a PDF.](<problem.pdf>)")
}

func TestLibraryCheckerProblem(t *testing.T) {
	p := libraryProblem.mustLoad(t)
	equal(t, each.Map(p.Cases, func(c spec.Case) any { return []any{c.Name, c.Sample} }), "[[example_00 true] [random_00 false] [random_01 false]]")
	generator := p.Cases[2].Input.Generate
	equal(t, []any{p.Title, p.Limits.Time, generator.Args, fileNames(generator)}, "[Paths 2.5s [1] [gen/random.cpp common/random.h params.h]]")
	equal(t, string(generator.Files[2].Data), "#define A_MIN (long long)-1000000000\n#define EPS 0.50000000000000000\n"+
		"#define MOD (long long)998244353\n#define NAME \"abc\"\n#define N_MAX (long long)500000\n")
	equal(t, p.Statement, "## Statement\n\nPaths.\n\n$-10^{9}, 5 \\times 10^{5}, 998244353$\n\n> $N$  \n> $a_0$")
}

func TestBrokenPackages(t *testing.T) {
	xml := func(old, new string) tree { return polygonPackage.with("p/problem.xml", old, new) }
	info := func(old, new string) tree { return libraryProblem.with("graph/p/info.toml", old, new) }
	for want, files := range map[string]tree{
		"there is no <problem>":                xml("", "\n"),
		"XML syntax error on line 3":           xml("</names>", "</name>"),
		"there is no <testset>":                xml("", "<problem/>"),
		`line 10: "1.5" is not a whole number`: xml("1500", "1.5"),
		"time-limit is 0":                      xml("1500", "0"),
		"memory-limit is 256":                  xml("268435456", "256"),
		"run-count is 2":                       xml(`run-count="1"`, `run-count="2"`),
		"test-count is 3":                      xml("<test-count>2", "<test-count>3"),
		"no single place":                      xml("%02d<", "%999999d<"),
		`cannot be called "../in"`:             xml(`input-file=""`, `input-file="../in"`),
		`from-file cannot be "../2"`:           xml(`cmd=`, `from-file="../2" cmd=`),
		"only a shell would understand":        xml("gen 5", "gen 5 | gen 6"),
		"names none of the <executables>":      xml("gen 5", "other 5"),
		"test 02 has NaN points":               xml(`points="1"`, `points="NaN"`),
		`the points-policy "best"`:             xml("each-test", "best"),
		`depends on "c"`:                       xml(`dependency group="a"`, `dependency group="c"`),
		`group "a" depends on itself`:          xml("></group>", `><dependencies><dependency group="b"/></dependencies></group>`),
		"there is no main solution":            xml(`tag="main"`, `tag="accepted"`),
		`"../secret" leads out of the package`: xml("files/lib.h", `..\secret`),
		`"/tests/01" leads out of the package`: xml("tests/%02d<", "/tests/%02d<"),
		"tests/01: is a link that leads out":   polygonPackage.with("p/tests/01", "", "-> ../../secret"),
		"tests/01: the input of test 01 is":    polygonPackage.with("p/tests/01", "", "gone"),

		"info.toml: line 2":                     info("2.5", "2,5"),
		"there are no [[tests]]":                info("", "name = 'other'"),
		"timelimit is missing":                  info("timelimit = 2.5", ""),
		"number = 1000000000":                   info("number = 2", "number = 1000000000"),
		"example_01.in: is missing":             info("number = 1", "number = 2"),
		`two cases are named "example_00"`:      info("random.cpp", "example.in"),
		`expect = "MLE"`:                        info("TLE", "MLE"),
		"params.EPS cannot be defined":          info("0.5", "[1]"),
		`"../../secret.h" leads out of`:         info("slow.cpp", "../../../secret.h"),
		"there is no common/random.h":           libraryProblem.with("common/random.h", "", "gone"),
		"common/random.h: is a link that leads": libraryProblem.with("common/random.h", "", "-> ../secret.h"),
		"hash.json: it is not a JSON object":    libraryProblem.with("graph/p/hash.json", "", "[]"),
	} {
		if _, err := files.load(t); !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestZippedPackages(t *testing.T) {
	t.Setenv("GAVEL_CACHE", t.TempDir())
	for want, files := range map[string]tree{
		"Sum": polygonPackage, "Paths": libraryProblem,
		"it holds 2 packages":                                polygonPackage.with("q/info.toml", "", ""),
		"there is no problem.yaml, problem.xml or info.toml": {"a.py": ""},
	} {
		var data strings.Builder
		w := zip.NewWriter(&data)
		for name, content := range files {
			file, err := w.Create("repository/" + name)
			if err == nil {
				_, err = file.Write([]byte(content))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		path := filepath.Join(t.TempDir(), "p-1$linux.zip")
		if err := errors.Join(w.Close(), os.WriteFile(path, []byte(data.String()), 0o644)); err != nil {
			t.Fatal(err)
		}
		if p, err := Load(path); err == nil && p.Title != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
