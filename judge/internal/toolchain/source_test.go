package toolchain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge/problem"
)

func TestDetect(t *testing.T) {
	table := must(LoadTable(t.TempDir()))
	for names, want := range map[string]string{
		"SOL.PY": "python", "a.C": "cpp", "a.c a.h": "c", "a.c b.cpp": "cpp", "a.ts b.js": "typescript", "astar.part1.ms": "miniscript",
		"Main.java plot.py notes.txt": "java", "a.java b.py": "it mixes Java and Python", "a.py2": "Python 2",
		"a.pdf": `extension ".pdf"`, "Makefile": "no extension", "a.h b.txt": "no source file",
	} {
		submission := files{}
		for name := range strings.FieldsSeq(names) {
			submission[name] = ""
		}
		l, err := table.Detect(submission.source("").Files)
		if err == nil && l.ID != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v; want %s", names, l, err, want)
		}
	}
	if _, err := table.Detect(files{"a.py": "#!/usr/bin/env python2\n"}.source("").Files); err != errPython2 {
		t.Errorf("with a shebang: %v", err)
	}
}

func TestEntryRule(t *testing.T) {
	table := must(LoadTable(t.TempDir()))
	for _, c := range []struct {
		language, function, want string
		files                    files
	}{
		{"python", "", "__main__.py", files{"main.py": "", "__main__.py": ""}},
		{"python", "", "Main.py", files{"w/Main.py": "", "w/util.py": ""}},
		{"python", "", "day1.py", files{"day1.py": "import grid", "grid.py": "", "test_day1.py": "import day1", "lib/x.py": ""}},
		{"python", "", "could start in a.py or in b.py", files{"a.py": "", "b.py": ""}},
		{"python", "delveRoute", "b.py", files{"main.py": "from b import delve_route", "b.py": "def delve_route(): pass"}},
		{"c", "", "b.c", files{"main.c": "// int main()", "b.c": "int main() {}"}},
		{"c", "", "has no C file", files{"a.h": "", "b.h": ""}},
		{"c", "", `cannot be named "../a.c"`, files{"../a.c": "", "b.c": ""}},
	} {
		l, _ := table.Lookup(c.language)
		var function *problem.Function
		if c.function != "" {
			function = &problem.Function{Name: c.function}
		}
		y, err := arrange(l, c.files.source(l.ID))
		if err == nil {
			err = y.findEntry(function)
		}
		if err == nil && y.entry != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %+v, %v; want %s", c.files, y, err, c.want)
		}
	}
}

func TestSpellings(t *testing.T) {
	for name, want := range map[string]string{
		"delveRoute": "[delveRoute delve_route DelveRoute]", "two_sum2": "[two_sum2 twoSum2 TwoSum2]",
		"maxXORPair": "[maxXORPair max_xor_pair MaxXORPair]", "f": "[f F]",
	} {
		if got := fmt.Sprint(spellings(name)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// A source as people save it has the clean one's key, so it has its result too.
func TestKeyIgnoresHowAFileWasSaved(t *testing.T) {
	b := benchFor(t, "go")
	key := func(r Request) string { return string(must(b.Key(t.Context(), r))) }
	clean := Request{Source: files{"a.go": "é\nb\n"}.source("go")}
	for name, saved := range map[string]string{"B.GO": "\ufeffé\nb\n", "c.go": "é\r\nb\r\n", "d.go": inUTF16("é\r\nb\r\n")} {
		if r := (Request{Source: files{name: saved}.source("go")}); key(r) != key(clean) || r.Hash() != clean.Hash() {
			t.Errorf("%s differs from the clean file", name)
		}
	}
	function := &problem.Function{Name: "f", Returns: problem.Int}
	seen := map[string]bool{}
	for i, r := range []Request{
		clean,
		{Source: files{"a.go": "é\nc\n"}.source("go")},
		{Source: files{"a.go": "", "data": "\n"}.source("go")},
		{Source: files{"a.go": "", "data": "\r\n"}.source("go")},
		{Source: files{"a.go": "", "other": "\n"}.source("go")},
		{Source: clean.Source, Function: function, Params: []problem.Param{{Type: problem.Int}}},
		{Source: clean.Source, Function: function, Params: []problem.Param{{Type: problem.Long}}},
	} {
		if seen[key(r)] {
			t.Errorf("request %d has an earlier one's key", i)
		}
		seen[key(r)] = true
	}
	if other := newBench(t, "[go]\nenv = ['GOGC=50']"); string(must(other.Key(t.Context(), clean))) == key(clean) {
		t.Error("a changed row has the same key")
	}
}

// Each submission also has a Latin-1 comment, a file in UTF-16 and awkward names.
func TestSeveralFiles(t *testing.T) {
	for id, submission := range map[string]files{
		"go": {
			"w/day_windows.go": "//go:build ignore\n\npackage main // caf\xe9\nimport (\"fmt\"; \"example/lib\")\nfunc main() { fmt.Println(six() * lib.Seven) }",
			"w/-é six.go":      inUTF16("package main\r\nfunc six() int { return 6 }"), "w/lib/lib.go": "package lib\nconst Seven = 7",
			"w/go.mod": "module example\r\ngo 1.99\r\n", "w/day_test.go": "package main\nimport \"nowhere\"",
		},
		"c": {
			"@main x.c": "#include <stdio.h> // caf\xe9\n#include \"lib/h.h\"\nint main() { printf(\"%d\", f()); }",
			"lib/h.h":   inUTF16("int f(void);\r\n"), "-f.c": "int f(void) { return 42; }",
		},
		"cpp": {
			"Main.CPP": "#include <cstdio> // caf\xe9\n#include \"six.cc\"\nint seven(); int main() { std::printf(\"%d\", six() * seven()); }",
			"six.cc":   inUTF16("int six() { return 6; }\r\n"), `-"seven".C`: "int seven() { return 7; }", "old.cpp": "int main() {}",
		},
		"python": {"-day 1.PY": "from lib import a # caf\xe9\nprint(a.n * int(open('seven.txt').read()))", "lib/a.py": inUTF16("n = 6\r\n"), "seven.txt": "7"},
		"javascript": {
			"-day 1.js": "const { n } = require('./a.mjs'); // caf\xe9\nconsole.log(n * require('./b.json'))",
			"a.mjs":     inUTF16("export const n = 6\r\n"), "b.json": "7",
		},
		"typescript": {"src/@é.ts": "import { n } from './a.js'; // caf\xe9\nconsole.log(n * 7)", "src/a.ts": inUTF16("export const n: number = 6\r\n"), "tsconfig.json": "{"},
		"java": {
			"doe_1_2_Main.java":  "import lib.Six; // caf\xe9\nclass Scratch { public static void main(String[] a) {} }\npublic class Main { public static void main(String[] a) { System.out.println(Six.n * new Object() { int n = 7; }.n); } }",
			"doe_1_3_Six-1.java": inUTF16("package lib;\r\npublic final class Six { public static int n = 6; }"),
		},
		"rust":       {"-day 1.rs": "mod six; // caf\xe9\nfn main() { println!(\"{}\", six::N * 7) }", "six.rs": inUTF16("pub const N: i32 = 6;\r\n")},
		"miniscript": {"-day 1.ms": "import \"six\" // caf\xe9\nprint six.n * 7", "six.ms": inUTF16("n = 6\r\n")},
		"scripts":    {"build": "echo 'cat $(dirname $0)/lib/n' > real; chmod +x real; ln -s real run", "lib/n": "42"},
	} {
		t.Run(id, func(t *testing.T) { benchFor(t, id).prints(submission.source(id), "42") })
	}
}

func TestLatin1OutsideACommentIsNotGuessedAt(t *testing.T) {
	wantText(t, benchFor(t, "go").refusal(Request{Source: files{"a.go": "package main\nfunc main() { print(\"\xe9\") }"}.source("go")}), "a.go:2", "UTF-8")
}

func TestJavaWithoutMain(t *testing.T) {
	source := files{"A.java": "public class A { static void main(int n) {} }"}.source("java")
	wantText(t, benchFor(t, "java").refusal(Request{Source: source}), "no entry point")
}

func TestPrettyPrint(t *testing.T) {
	source := files{"a.ms": "#!/usr/bin/env miniscript\npprint [1, 2]\npprint {\"rows\": [\"a\" * 40, \"b\" * 40]}"}.source("miniscript")
	benchFor(t, "miniscript").prints(source, fmt.Sprintf("[1, 2]\n{\n  rows: [\n    %q\n    %q\n  ]\n}", strings.Repeat("a", 40), strings.Repeat("b", 40)))
}

func TestPreferPyPy(t *testing.T) {
	b := benchFor(t, "python")
	testenv.Need(t, "pypy3")
	source := files{"a.py": "import sys; print(sys.implementation.name)"}.source("python")
	if got := b.run(b.build(Request{Source: source, PreferPyPy: true}), nil); got.stdout != "pypy\n" {
		t.Errorf("%+v", got)
	}
	b.prints(source, "cpython")
}
