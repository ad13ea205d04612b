package toolchain

import (
	"fmt"
	"regexp"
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
		"a.py main.sh": "python", "a.c a.d": "c", "a.cpp main.pro": "cpp", "a.java main.rb": "java", "a.hs main.sh": "haskell",
		"a.sh": "bash", "a.pl": "perl", "a.pm": "perl", "a.plg": "prolog", "a.rb b.lua": "it mixes Lua and Ruby",
	} {
		submission := tree{}
		for name := range strings.FieldsSeq(names) {
			submission[name] = ""
		}
		l, err := table.Detect(submission.source("").Files)
		if err == nil && l.ID != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v; want %s", names, l, err, want)
		}
	}
	if _, err := table.Detect(tree{"a.py": "#!/usr/bin/env python2\n"}.source("").Files); !strings.Contains(fmt.Sprint(err), "it is Python 2") {
		t.Errorf("with a shebang: %v", err)
	}
}

func TestPerlOrProlog(t *testing.T) {
	table := must(LoadTable(t.TempDir()))
	for source, want := range map[string]string{
		"main :-\n  read(X).":             "prolog",
		"\uFEFF:- initialization(main).":  "prolog",
		"f([H|T], \"a\") :- g.\nmain:-f.": "prolog",
		inUTF16("main :- true."):          "prolog",
		"print $x ? 1\n  :-1;":            "perl",
		"print 'main :- x'; # a :- b":     "perl",
		"print <<END;\nhello :-)\nEND":    "perl",
	} {
		if got := must(table.Detect(tree{"a.pl": source, "run.sh": ""}.source("").Files)); got.ID != want {
			t.Errorf("%q is taken for %s", source, got.ID)
		}
	}
}

func TestEntryRule(t *testing.T) {
	table := must(LoadTable(t.TempDir()))
	for _, c := range []struct {
		language, function, want string
		files                    tree
	}{
		{"python", "", "__main__.py", tree{"main.py": "", "__main__.py": ""}},
		{"python", "", "Main.py", tree{"w/Main.py": "", "w/util.py": ""}},
		{"python", "", "day1.py", tree{"day1.py": "import grid", "grid.py": "", "test_day1.py": "import day1", "lib/x.py": ""}},
		{"python", "", "could start in a.py or in b.py", tree{"a.py": "", "b.py": ""}},
		{"python", "delveRoute", "b.py", tree{"main.py": "from b import delve_route", "b.py": "def delve_route(): pass"}},
		{"c", "", "b.c", tree{"main.c": "// int main()", "b.c": "int main() {}"}},
		{"c", "", "has no C file", tree{"a.h": "", "b.h": ""}},
		{"c", "", `cannot be named "../a.c"`, tree{"../a.c": "", "b.c": ""}},
	} {
		l, _ := table.Lookup(c.language)
		marks := []*regexp.Regexp{l.Main.regexp()}
		if c.function != "" {
			marks = functionMarks(spellings(c.function))
		}
		y, err := arrange(l, c.files.source(l.ID))
		if err == nil {
			err = y.findEntry(marks)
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
	clean := Request{Source: tree{"a.go": "é\nb\n"}.source("go")}
	for name, saved := range map[string]string{"B.GO": "\ufeffé\nb\n", "c.go": "é\r\nb\r\n", "d.go": inUTF16("é\r\nb\r\n")} {
		if r := (Request{Source: tree{name: saved}.source("go")}); key(r) != key(clean) || r.Hash() != clean.Hash() {
			t.Errorf("%s differs from the clean file", name)
		}
	}
	seen := map[string]bool{}
	for i, r := range []Request{
		clean,
		{Source: tree{"a.go": "é\nc\n"}.source("go")},
		{Source: tree{"a.go": "", "data": "\n"}.source("go")},
		{Source: tree{"a.go": "", "data": "\r\n"}.source("go")},
		{Source: tree{"a.go": "", "other": "\n"}.source("go")},
		{Source: clean.Source, Signature: signatureOf(problem.Int, problem.Int)},
		{Source: clean.Source, Signature: signatureOf(problem.Int, problem.Long)},
		{Source: clean.Source, Signature: signatureOf(problem.Long, problem.Long)},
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

func TestScriptsBuildAndRun(t *testing.T) {
	scripts := tree{"build": "echo 'cat $(dirname $0)/lib/n' > real; chmod +x real; ln -s real run", "lib/n": "42"}
	benchFor(t, "scripts").prints(scripts.source("scripts"), "42")
}

func TestLatin1OutsideACommentIsNotGuessedAt(t *testing.T) {
	wantText(t, benchFor(t, "go").refusal(Request{Source: tree{"a.go": "package main\nfunc main() { print(\"\xe9\") }"}.source("go")}), "a.go:2", "UTF-8")
}

func TestJavaWithoutMain(t *testing.T) {
	source := tree{"A.java": "public class A { static void main(int n) {} }"}.source("java")
	wantText(t, benchFor(t, "java").refusal(Request{Source: source}), "no entry point")
}

func TestPrettyPrint(t *testing.T) {
	source := tree{"a.ms": "#!/usr/bin/env miniscript\npprint [1, 2]\npprint {\"rows\": [\"a\" * 40, \"b\" * 40]}"}.source("miniscript")
	benchFor(t, "miniscript").prints(source, fmt.Sprintf("[1, 2]\n{\n  rows: [\n    %q\n    %q\n  ]\n}", strings.Repeat("a", 40), strings.Repeat("b", 40)))
}

func TestPreferPyPy(t *testing.T) {
	b := benchFor(t, "python")
	testenv.Need(t, "pypy3")
	source := tree{"a.py": "import sys; print(sys.implementation.name)"}.source("python")
	if got := b.run(b.build(Request{Source: source, Prefer: []string{"sh", "pypy3"}}), nil); got.stdout != "pypy\n" {
		t.Errorf("%+v", got)
	}
	b.prints(source, "cpython")
}
