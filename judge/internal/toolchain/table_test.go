package toolchain

import (
	"fmt"
	"testing"

	"golang.org/x/text/encoding/unicode"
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

func TestWorkspaceAddsALanguage(t *testing.T) {
	b := newBench(t, inUTF16("format = 1\r\n[shell]\r\nextensions = ['.sh']\r\nprograms = ['no-such-shell', 'sh']\r\nrun = ['{program}', '{entry}', '{memory_mib}MiB']\r\n"))
	source := files{"-{out}.SH": "echo $1\r\n"}.source("")
	source.Language = must(b.table.Detect(source.Files)).ID
	b.prints(source, "256MiB")
}

func TestOverrideKeepsTheRestOfARow(t *testing.T) {
	table := must(LoadTable(writeTree(t, files{tableFile: "[cpp]\nflags = ['-O1']\n[c11]\nlike = 'c'\nflags = ['-std=c11']\n"})))
	cpp, _ := table.Lookup("cpp")
	c, _ := table.Lookup("c")
	forC, _ := table.ForFile("a.c")
	if got := fmt.Sprintln(cpp.Flags, cpp.HasDriver(), cpp.OwnCompile, c.Flags[0], forC.ID, forC.Programs[0]); got != "[-O1] true false -O2 c11 gcc\n" {
		t.Error(got)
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
		"[ruby]\nextensions = ['rb']":          {`"rb" is not an extension`, `"programs" is missing`, `"run" is missing`},
		"[Ruby]\nlike = 'python'":              {"cannot be a language's ID"},
		"[ruby]\nlike = 'perl'":                {`no language "perl"`},
		"[python]\nrun = ['{program}', '{x}']": {`"run" cannot use {x}`},
		"[python]\nexception = '('":            {"missing closing )"},
		"[c]\ncompile_seconds = 0":             {"compile limit is out of range"},
	} {
		_, err := LoadTable(writeTree(t, files{tableFile: text}))
		wantText(t, fmt.Sprint(err), append(wants, tableFile)...)
	}
}

func FuzzTable(f *testing.F) {
	f.Add("[ruby]\nlike = 'python'\nextensions = ['.rb']\nmain = 'x'")
	f.Add("a.b.c = 1\nformat = 1")
	f.Fuzz(func(t *testing.T, text string) {
		table := new(Table)
		must(table.merge("", builtinRows))
		if _, err := table.merge("", text); err == nil {
			for _, l := range table.rows {
				if l.check("") == nil && l.loneName() == "solution" {
					t.Errorf("%s has no extension", l.ID)
				}
			}
		}
	})
}
