package mutant_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lex"
	"github.com/gavel/gavel/judge/internal/mutate/mutant"
)

func mutants(t *testing.T, language, source string) []mutant.Mutant {
	t.Helper()
	all, err := mutant.All(lex.For(language), source)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestPlants(t *testing.T) {
	for _, test := range []struct{ language, source, want string }{
		{"python", "ok = a<=b", "ok = a<b"},
		{"python", "ok = a<-1", "ok = a<=-1"},
		{"python", "for i in range(n): f(i)", "for i in range(1, n): f(i) | for i in range(n - 1): f(i) | for i in range(n): pass"},
		{"python", "for i in range(a, f(b, c), d): pass", "for i in range(a, f(b, c) + 1, d): pass"},
		{"python", "x = a * b % MOD // 2", "x = a * b // 2 | x = a * b % MOD / 2"},
		{"python", "x = not a and abs(b)", "x = a and abs(b) | x = not a or abs(b) | x = not a and (b)"},
		{"python", "if n == 0:\n    return 1", "if n == 0:\n    pass | if n == -1:\n    return 1"},
		{"python", "x = 1_000_000 + 1e-9", "x = 100000 + 1e-9 | x = 999999 + 1e-9 | x = 1_000_000 + 1e-3"},
		{"c", "for (i = 0; i < n; i++) s += i;", "for (i = 0; i + 1 < n; i++) s += i; | for (i = 0; i < n; i++) ; | for (i = 1; i < n; i++) s += i;"},
		{"cpp", "typedef long long ll;\nll x = 1LL << k;", "typedef int ll;\nll x = 1LL << k; | typedef long long ll;\nint x = 1LL << k; | typedef long long ll;\nll x = 1 << k;"},
		{"cpp", "#define int long long\n", "#define int int\n"},
		{"cpp", "bool b = x < y && y > z;", "bool b = x <= y && y > z; | bool b = x < y || y > z;"},
		{"go", "var a int64\nvar b int64", "var a int32\nvar b int64 | var a int32\nvar b int32"},
		{"go", "if a[i] > m {\n\ta[i]--\n}", "if a[i] > m {\n\t\n} | if a[i] > m {\n\ta[i]++\n}"},
		{"java", "long s = Math.max(a, b);", "int s = Math.max(a, b); | long s = Math.min(a, b);"},
		{"csharp", "long s = Math.Max(a, b);", "int s = Math.Max(a, b); | long s = Math.Min(a, b);"},
		{"rust", "for i in 0..n { s += 1i64; }", "for i in 0..=n { s += 1i64; } | for i in 0..n { s += 1i32; } | for i in 0..n { ; }"},
		{"kotlin", "for (i in 0 until n) s += i.toLong()", "for (i in 0 .. n) s += i.toLong() | for (i in 0 until n) s += i.toInt()"},
		{"scala", "val s: Long = 1 to n", "val s: Int = 1 to n | val s: Long = 1 until n"},
		{"javascript", "if (a === b) f(a)", "if (a !== b) f(a) | if (a === b) void 0"},
		{"typescript", "const a: Array<number> = [x < y]", "const a: Array<number> = [x <= y]"},
		{"d", "long x = a / b;", "int x = a / b; | long x = a * b;"},
		{"ruby", "(1..n).each { |i| s += i }", "(1...n).each { |i| s += i } | (1..n).each { |i| s -= i }"},
		{"perl", "if ($a eq $b) { $h{$a} += 1; }", "if ($a ne $b) { $h{$a} += 1; } | if ($a eq $b) { ; }"},
		{"php", "<?php if ($a < $b) $a++;", "<?php if ($a <= $b) $a++; | <?php if ($a < $b) ;"},
		{"lua", "for i = 1, n do x = a ~= b end", "for i = 1, n - 1 do x = a ~= b end | for i = 1, n do x = a == b end"},
		{"miniscript", "if a >= b then c = a + b", "if a > b then c = a + b | if a >= b then c = a - b"},
		{"bash", "[ $a -lt $b ] && x=$((a*b))", "[ $a -le $b ] && x=$((a*b)) | [ $a -lt $b ] && x=$((a+b))"},
		{"pascal", "var a: Int64; begin if a <> b then a := a DIV b end.", "var a: longint; begin if a <> b then a := a DIV b end. | var a: Int64; begin if a = b then a := a DIV b end. | var a: Int64; begin if a <> b then  end."},
		{"haskell", "f x = x /= x `div` y", "f x = x == x `div` y | f x = x /= x `mod` y"},
		{"ocaml", "let f x = x <> x +. 2.0", "let f x = x = x +. 2.0 | let f x = x <> x -. 2.0 | let f x = x <> x +. 4.0"},
		{"lisp", "(if (<= a b) (1+ a))", "(if (< a b) (1+ a)) | (if (<= a b) (1- a))"},
		{"prolog", "f(X) :- X =< Y, X =\\= Z.", "f(X) :- X < Y, X =\\= Z. | f(X) :- X =< Y, X =:= Z."},
		{"unknown", "a <= b", "a < b"},
	} {
		got := each.Map(mutants(t, test.language, test.source), mutant.Mutant.Source)
		for want := range strings.SplitSeq(test.want, " | ") {
			if !slices.Contains(got, want) {
				t.Errorf("%s: %q is not among %q", test.language, want, got)
			}
		}
	}
}

func TestLeavesAlone(t *testing.T) {
	for _, test := range []struct{ language, source string }{
		{"python", `x = "a < 1", '%5d' % y, f"{a + 1:>3} {b}", "{0}".format  # c + 2`},
		{"python", "def f(a: int | None) -> int:\n    '''a - 1'''\nimport a\nif __name__ == '__main__': pass"},
		{"python", "x = [\n  f(a)\n]\nmin = y"},
		{"cpp", "#include <a-1.h>\n#define C '<'\n/* 1 < 2 */ map<int, vector<pair<a, b>>> m; Node *p, &q; char* s; int f(int);"},
		{"go", "var p *T\nvar q []*T\nvar c <-chan T\nvar s = `1 + 1`"},
		{"rust", "let v: Vec<Vec<T>> = t.0.map(|x| x);"},
		{"javascript", "let s = `a ${b + 1}`, r = /a+1/, f = x => x"},
		{"bash", "cat < a > b 2>&1 | sort"},
	} {
		for _, m := range mutants(t, test.language, test.source) {
			t.Errorf("%s: %q became %q", test.language, m.Was, m.Now)
		}
	}
}

// Any start of a real program is a source too, with brackets and strings left open.
func TestMutantsDifferJustWhereTheySay(t *testing.T) {
	paths, _ := filepath.Glob("../../toolchain/languages/*/testdata/field.*")
	if len(paths) < 15 {
		t.Fatalf("found only %q", paths)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		language := filepath.Base(filepath.Dir(filepath.Dir(path)))
		for _, size := range []int{len(data), len(data) / 2, len(data) / 3, len(data) / 7, 1} {
			source := string(data[:size])
			all, lines := mutants(t, language, source), strings.Split(source, "\n")
			if size == len(data) && len(all) < 5 {
				t.Errorf("%s has %d mutants", path, len(all))
			}
			for _, m := range all {
				now, differing := strings.Split(m.Source(), "\n"), 0
				for i := range min(len(lines), len(now)) {
					if lines[i] != now[i] {
						differing++
					}
				}
				if len(now) != len(lines) || differing != 1+m.MoreLines || lines[m.Line-1] != m.Was || now[m.Line-1] != m.Now {
					t.Errorf("%s:%d: %q to %q changes %d lines", path, m.Line, m.Was, m.Now, differing)
				}
			}
		}
	}
}
