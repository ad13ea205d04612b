package lex

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// In each sample, the words that start with "yes" are code, and "no" is in comments and strings.
var samples = []struct{ id, file, source string }{
	{"c", "a.c", "#include <yes1.h>\n#include \"yes2.h\"\n#define yes3(x) yes4(\"no\") // no\nint yes5(int a) { /* no */ return yes6(\"no \\\" no\", '\"'); }"},
	{"cpp", "a.cc", "#include <bits/yes1.h>\nauto s = R\"(no \" no)\"; // no\nint main() { std::yes2(a[b[1]], 1'000); yes3(); }"},
	{"csharp", "a.cs", "using System.yes1;\nvar s = $\"no {yes2(\"no\")} {{no}} \\\" no\" + $@\"no\\{yes3}\" + $\"\" + yes4; // no"},
	{"go", "a.go", "//no\nfunc yes1() { a.yes2(\"no\", `no`) /* no */ }"},
	{"java", "A.java", "import java.yes1.*;\nimport static a.yes2;\nclass A { static int yes3(int a) { return yes4(\"no\"); } } // no"},
	{"javascript", "a.cjs", "const a = `no ${yes1('no')} no`; // no\nb = /no/.yes2(a)"},
	{"typescript", "a.mts", "const a: yes1 = `no ${yes2('no')} no`; // no"},
	{"kotlin", "a.kt", "import kotlin.yes1.*\nval a = \"no ${b.yes2(1)} $yes3 no\" // no"},
	{"miniscript", "a.ms", "a = function(b) // no\n  return yes1(\"no \"\" no\\\") + b.yes2 / 2\nend function"},
	{"python", "a.py", "import os.yes1\nfrom yes2 import yes3\n'''no'''\nprint(f\"no {yes4(a)!r:>3} {{no}}\", 'no') # no"},
	{"python2", "a.py2", "print yes1, 'no' # no"},
	{"pypy", "a.py3", "print(f'no {yes1}') # no"},
	{"rust", "a.rs", "use std::yes1;\n#[derive(yes2)]\n/// no\nfn f<'a>(a: &'a str) { a.yes3(r#\"no\"#); /* no /* no */ no */ }"},
	{"haskell", "a.hs", "import Data.Yes (yes1)\nf a' = yes2 \"no\" {- no -} -- no"},
	{"ocaml", "a.ml", "let a = List.yes1 \"no\" (* no (* no *) no *) yes2"},
	{"ruby", "a.rb", "puts \"no #{a.yes1} no\", 'no', a.send(:yes2) # no"},
	{"php", "a.php", "<?php\nyes1($a, 'no'); # no\necho \"no {$a->yes2()}\"; // no"},
	{"scala", "a.scala", "import scala.yes1._\nval a = s\"no ${b.yes2} no\" // no"},
	{"pascal", "a.pas", "uses yes1;\nbegin { no } yes2('no'); (* no *) end. // no"},
	{"d", "a.d", "import std.yes1;\nvoid main() { a.yes2(\"no\"); /+ no +/ } // no"},
	{"lua", "a.lua", "table.yes1(a, 'no', [[no]]) --[[ no ]] yes2() -- no"},
	{"perl", "a.pl", "use List::yes1;\nprint yes2('no'), \"no\"; # no"},
	{"bash", "a.sh", "a=\"no $(yes1 -n) no `yes2`\" # no\necho 'no' | yes3"},
	{"lisp", "a.lisp", "(cl:yes1 a #'yes2 'yes3 \"no\") #| no |# ; no"},
	{"prolog", "a.pro", "a(X) :- yes1(X, \"no\"), call(yes2), /* no */ write('no'). % no"},
}

func tokens(t testing.TB, lexer *Lexer, source string) []Token {
	t.Helper()
	tokens, err := lexer.Tokens(source)
	if err != nil {
		t.Fatal(err)
	}
	return tokens
}

func TestCodeIsToldFromCommentsAndStrings(t *testing.T) {
	for _, sample := range samples {
		lexer := For(sample.id)
		if lexer.Language == "" || For("unheard-of", "dir/"+sample.file) != lexer {
			t.Errorf("%s is %q, and %s is %q", sample.id, lexer.Language, sample.file, For(sample.file).Language)
			continue
		}
		for _, source := range []string{sample.source, "\uFEFF" + strings.ReplaceAll(sample.source, "\n", "\r\n") + "\r\n", strings.ReplaceAll(sample.source, "\n", "\r")} {
			all, found := tokens(t, lexer, source), 0
			for _, token := range all {
				if token.Class == Comment || token.Class == String {
					continue
				}
				if len(token.Text) == 4 && strings.HasPrefix(token.Text, "yes") {
					found++
				} else if token.Text == "no" {
					found = -100
				}
			}
			if found != strings.Count(source, "yes") {
				t.Errorf("%s: %v", sample.id, all)
				break
			}
		}
	}
}

func TestClassesAndPlaces(t *testing.T) {
	got := tokens(t, For("java"), "int é = 10; /* a\r\nb */ return \"x\\n\"")
	want := []Token{
		{Type, "int", 1, 0}, {Name, "é", 1, 4}, {Operator, "=", 1, 7}, {Number, "10", 1, 9}, {Operator, ";", 1, 11},
		{Comment, "/* a\r\nb */", 1, 13}, {Keyword, "return", 2, 24}, {String, `"x\n"`, 2, 31},
	}
	if lines := Lines(got); len(lines) != 2 || lines[1][0] != (Token{Comment, "b */", 2, 19}) {
		t.Errorf("lines: %v", lines)
	}
	if got = slices.DeleteFunc(got, func(t Token) bool { return t.Class == Space }); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestTokensAddUpToAnySource(t *testing.T) {
	pieces := []string{"\r", "\n", "\r\n", "\xff", "\x00", "é", "\uFEFF", `"`, "'", "\\", "{", "}", "#", "/*", "${", "<<", " "}
	rapid.Check(t, func(t *rapid.T) {
		for _, sample := range samples {
			source := sample.source
			for range 3 {
				at := rapid.IntRange(0, len(source)).Draw(t, "at")
				source = source[:at] + rapid.SampledFrom(pieces).Draw(t, "piece") + source[at:]
			}
			all, err := For(sample.id).Tokens(source)
			offset := 0
			for _, token := range all {
				before := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source[:offset])
				if token.Offset != offset || token.Line != 1+strings.Count(before, "\n") || !strings.HasPrefix(source[offset:], token.Text) {
					t.Fatalf("%s: %q has the token %v", sample.id, source, token)
				}
				offset += len(token.Text)
			}
			if err != nil || offset != len(source) {
				t.Fatalf("%s: %q ends at %d: %v", sample.id, source, offset, err)
			}
		}
	})
}

func TestHugeAndSlowSourcesAreSplitRoughly(t *testing.T) {
	check := func(source string) {
		all, err := For("c").Tokens(source)
		if !errors.Is(err, ErrRough) || all[len(all)-1].Text != "end" {
			t.Errorf("%d bytes: %d tokens, %v", len(source), len(all), err)
		}
	}
	check(strings.Repeat(" ", MaxSource) + "end")
	defer func(was time.Duration) { perByte = was }(perByte)
	perByte = -time.Hour
	check("int end")
}

func BenchmarkTokens(b *testing.B) {
	for _, sample := range samples {
		paths, _ := filepath.Glob("../../judge/internal/toolchain/languages/" + sample.id + "/example/stdio.*")
		if len(paths) == 0 {
			continue
		}
		source, _ := os.ReadFile(paths[0])
		b.Run(sample.id, func(b *testing.B) {
			b.SetBytes(int64(len(source)))
			tokens(b, For(sample.id), "")
			for b.Loop() {
				tokens(b, For(sample.id), string(source))
			}
		})
	}
}
