package toolchain

import (
	"fmt"
	"io/fs"
	"path"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gavel/gavel/judge/internal/spec"
)

func inUTF16(text string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
}

func TestBuiltInRowsAreValid(t *testing.T) {
	for _, l := range must(LoadTable(t.TempDir())).rows {
		if err := l.check(tableFile); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryFolderIsListed(t *testing.T) {
	for _, row := range must(fs.Glob(folders, "languages/*/language.toml")) {
		if _, ok := must(LoadTable(t.TempDir())).Lookup(path.Base(path.Dir(row))); !ok {
			t.Errorf("%s is not in order.txt, or its row has another ID", row)
		}
	}
}

// The families' names are part of the format of languages.toml.
func TestFamilyBringsItsDriverAndStarter(t *testing.T) {
	for family, want := range map[string]string{"node": "readFileSync", "python": "sys.stdin", "java": "BufferedReader", "go": "bufio", "cpp": "cin", "rust": "BufRead"} {
		row := fmt.Sprintf("[own]\nfamily = %q\nextensions = ['.x']\nprograms = ['x']\nrun = ['x']", family)
		l, _ := must(LoadTable(writeTree(t, tree{tableFile: row}))).Lookup("own")
		wantText(t, string(must(l.Starter(new(spec.Problem))).Data), want)
		if !l.HasDriver() {
			t.Errorf("the family %s has no driver", family)
		}
	}
}

func TestWorkspaceAddsALanguage(t *testing.T) {
	b := newBench(t, inUTF16("format = 1\r\n[shell]\r\nextensions = ['.sh']\r\nprograms = ['no-such-shell', 'sh']\r\nrun = ['{program}', '{entry}', '{memory_mib}MiB']\r\n"))
	source := tree{"-{out}.SH": "echo $1\r\n"}.source("")
	source.Language = must(b.table.Detect(source.Files)).ID
	b.prints(source, "256MiB")
}

func TestOverrideKeepsTheRestOfARow(t *testing.T) {
	table := must(LoadTable(writeTree(t, tree{tableFile: "[cpp]\nflags = ['-O1']\n[c11]\nlike = 'c'\nflags = ['-std=c11']\n"})))
	cpp, _ := table.Lookup("cpp")
	c, _ := table.Lookup("c")
	forC, _ := table.ForFile("a.c")
	if got := fmt.Sprintln(cpp.Flags, cpp.HasDriver(), cpp.OwnCompile, c.Flags[0], forC.ID, forC.Programs[0]); got != "[-O1] true false -O2 c11 gcc\n" {
		t.Error(got)
	}
}

// These rows are what a workspace wrote before such languages were built in.
func TestWorkspaceKeepsItsOwnRows(t *testing.T) {
	table := must(LoadTable(writeTree(t, tree{tableFile: `
		[pypy]
		like = "python"
		programs = ["my-pypy"]
		[perl]
		extensions = [".pl"]
		programs = ["perl"]
		run = ["{program}", "{entry}"]
		[shell]
		extensions = [".sh"]
		programs = ["sh"]
		run = ["{program}", "{entry}"]
		[ruby]
		programs = ["my-ruby"]`})))
	for name, want := range map[string]string{
		"a.py": "pypy my-pypy python 0", "a.pl": "perl perl  0", "a.sh": "shell sh  0", "a.rb": "ruby my-ruby  1",
	} {
		l := must(table.Detect(tree{name: "main :- true."}.source("").Files))
		if got := fmt.Sprintf("%s %s %s %d", l.ID, l.Programs[0], l.Family, l.Rank); got != want || l.Compile != nil {
			t.Errorf("%s: got %s, compiled by %v; want %s", name, got, l.Compile, want)
		}
	}
}

func TestMistakesInTheTable(t *testing.T) {
	for text, wants := range map[string][]string{
		"format = 2":                           {"does not know the file's format", "format = 1"},
		"[cpp\n":                               {"line "},
		"flags = ['-O1']":                      {"[flags]", "not a language's table"},
		"[[cpp]]\nflags = ['-O1']":             {"not a language's table"},
		"[cpp]\nflag = []\n[c]\nrum = []":      {`[cpp]: unknown key "flag"`, `[c]: unknown key "rum"`},
		"[cpp]\nflags = '-O1'":                 {"[cpp]", "line 2", `["like", "this"]`},
		"[nim]\nextensions = ['rb']":           {`"rb" is not an extension`, `"programs" is missing`, `"run" is missing`},
		"[Ruby]\nlike = 'python'":              {"cannot be a language's ID"},
		"[ruby]\nlike = 'nim'":                 {`no language "nim"`},
		"[python]\nrun = ['{program}', '{x}']": {`"run" cannot use {x}`},
		"[python]\nexception = '('":            {"missing closing )"},
		"[c]\ncompile_seconds = 0":             {"compile limit is out of range"},
	} {
		_, err := LoadTable(writeTree(t, tree{tableFile: text}))
		wantText(t, fmt.Sprint(err), append(wants, tableFile)...)
	}
}

func FuzzTable(f *testing.F) {
	f.Add("[ruby]\nlike = 'python'\nextensions = ['.rb']\nmain = 'x'")
	f.Add("a.b.c = 1\nformat = 1")
	empty := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		table := must(LoadTable(empty))
		if _, err := table.merge("", text); err == nil {
			for _, l := range table.rows {
				if l.check("") == nil && l.loneName() == "solution" {
					t.Errorf("%s has no extension", l.ID)
				}
			}
		}
	})
}
