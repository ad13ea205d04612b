package toolchain

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

var driverLanguages = strings.Fields("go cpp python javascript typescript java rust")

func functionRequest(language, source string, returns problem.Type, params ...problem.Type) Request {
	l, _ := must(LoadTable("")).Lookup(language)
	r := Request{
		Source:   files{"my answer" + l.Extensions[0]: source}.source(language),
		Function: &problem.Function{Name: "delveRoute", Returns: returns},
	}
	for _, t := range params {
		r.Params = append(r.Params, problem.Param{Type: t})
	}
	return r
}

func (b *bench) call(p *Program, returns problem.Type, args ...problem.Value) (problem.Value, run, error) {
	b.Helper()
	got := b.run(p, new(value.Signature).Encode(args))
	t, _ := value.ParseType(string(returns))
	value, err := t.DecodeResult(got.result)
	return value, got, err
}

// Each of these prints, exits in mode 1, throws on line 4 in mode 2, and else
// returns its rows with one more, made from the float and the bool.
var topLevel = map[string]string{
	"go": `package anything; import ("fmt"; "os")
func DelveRoute(mode int, rows [][]int64, x float64, flag bool) [][]int64 { fmt.Println("noise")
	if mode == 1 { os.Exit(0) }
	if mode == 2 { panic("boom") }
	if flag { x *= 4 }
	return append(rows, []int64{int64(x)}) }
func main() { fmt.Println("main"); os.Exit(3) }`,
	"cpp": `#include <iostream>
#include <vector>
#define int long long
std::vector<std::vector<int>> delve_route(int mode, std::vector<std::vector<int>> rows, const double& x, bool flag) { if (mode == 2) throw std::runtime_error("boom");
	std::cout << "noise\n"; if (mode == 1) exit(0);
	rows.push_back({(int)(flag ? x * 4 : x)}); return rows; }
signed main() { std::cout << "main"; return 3; }`,
	"python": `def delve_route(mode, rows, x, flag):
    print("noise")
    if mode == 1: exit()
    if mode == 2: raise ValueError("boom")
    return rows + [(int(x * 4 if flag is True else x),)]
if __name__ == "__main__":
    print("main"); exit(3)`,
	"javascript": `const delveRoute = (mode, rows, x, flag) => {
	console.log("noise");
	if (mode === 1) process.exit(0);
	if (mode === 2) throw new Error("boom");
	return [...rows.map(row => row.map(n => n + 0n)), [flag === true ? x * 4 : x]]; };
if (require.main === module) { console.log("main"); process.exit(3); }`,
	"typescript": `type Rows = bigint[][]; await 0;
export default async function delveRoute(mode: number, rows: Rows, x: number, flag: boolean): Promise<Rows> {
	console.log("noise"); if (mode === 1) process.exit(0);
	if (mode === 2) throw new Error("boom");
	return [...rows, [BigInt(flag ? x * 4 : x)]]; }`,
	"java": `import java.util.*;
static long[][] delveRoute(int mode, long[][] rows, double x, boolean flag) { System.out.println("noise");
	if (mode == 1) System.exit(0);
	if (mode == 2) throw new IllegalStateException("boom");
	rows = Arrays.copyOf(rows, rows.length + 1); rows[rows.length - 1] = new long[] {(long) (flag ? x * 4 : x)}; return rows; }`,
	"rust": `#![allow(unused)]
fn delve_route(mode: i32, mut rows: Vec<Vec<i64>>, x: f64, flag: bool) -> Vec<Vec<i64>> { println!("noise");
	if mode == 1 { std::process::exit(0) }
	if mode == 2 { panic!("boom") }
	rows.push(vec![(if flag { x * 4.0 } else { x }) as i64]); rows }
fn main() { println!("main"); std::process::exit(3) }`,
}

func TestTopLevelFunction(t *testing.T) {
	const rowsType = "list<list<long>>"
	rows := list{list{int64(999_999_999_999_999_999), int64(-1 << 63), int64(1<<63 - 1)}, list{}, list{int64(-1)}}
	for _, id := range driverLanguages {
		t.Run(id, func(t *testing.T) {
			b := benchFor(t, id)
			request := functionRequest(id, topLevel[id], rowsType, problem.Int, rowsType, problem.Float, problem.Bool)
			p := b.build(request)

			value, got, err := b.call(p, rowsType, int64(0), rows, -1.5, true)
			if want := append(rows[:3:3], list{int64(-6)}); err != nil || !reflect.DeepEqual(value, want) || !got.OK() || got.stdout != "noise\n" {
				t.Errorf("returned %v, %v, printed %q\n%s", value, err, got.stdout, got.Stderr)
			}
			if _, _, err := b.call(p, rowsType, int64(1), rows, 0.0, false); !errors.Is(err, errNoResult) {
				t.Errorf("after an exit: %v", err)
			}
			_, got, _ = b.call(p, rowsType, int64(2), rows, 0.0, false)
			summary := b.OwnNames(request.Source, got.Summary)
			wantText(t, summary, "boom")
			if id != "cpp" {
				wantText(t, summary, "("+request.Files[0].Name+" line 4)")
			}
			if got.OK() || !got.Crashed || got.CompileError || strings.Contains(strings.ToLower(got.Stderr), "gavel") {
				t.Errorf("after a throw: %+v", got)
			}
		})
	}
}

// Each of these returns its strings with one more: their length in characters.
var methods = map[string]string{
	"go": `type Solution struct{}
func (s *Solution) delveRoute(words []string) ([]string, error) {
	n := 0
	for _, w := range words { for range w { n++ } }
	return append(words, string(rune('0'+n))), nil }`,
	"cpp": `#include <string>
#include <vector>
using namespace std;
class Solution { vector<string> delveRoute(vector<string>& words) {
	char n = '0'; for (auto& w : words) for (char c : w) n += (c & 0xC0) != 0x80;
	words.push_back({n}); return words; } };`,
	"python": `class Solution:
    def delveRoute(self, words): return words + [str(sum(map(len, words)))]`,
	"javascript": `module.exports = { Solution: class { delve_route(words) { return [...words, String([...words.join("")].length)]; } } };`,
	"typescript": `class Solution { private static delveRoute(words: string[]) { return [...words, String([...words.join("")].length)]; } }`,
	"java": `package school.week1;
import java.util.*;
public class Solution { private List<String> delve_route(List<String> words) {
	String all = String.join("", words); words.add("" + all.codePointCount(0, all.length())); return words; }
	public static void main(String[] args) { System.exit(3); } }`,
	"rust": `impl Solution { pub fn delve_route(words: &[String]) -> Vec<String> {
	let mut all = words.to_vec(); all.push(words.concat().chars().count().to_string()); all } }`,
}

func TestMethodOfSolution(t *testing.T) {
	words := list{"é 😀", "", "a\n\x00\"b"}
	for _, id := range driverLanguages {
		t.Run(id, func(t *testing.T) {
			b := benchFor(t, id)
			p := b.build(functionRequest(id, methods[id], "list<string>", problem.Grid))
			if value, got, err := b.call(p, "list<string>", words); err != nil || !reflect.DeepEqual(value, append(words[:3:3], "8")) {
				t.Errorf("returned %q, %v\n%s", value, err, got.Stderr)
			}
		})
	}
}

func TestFunctionThatIsMissingOrReturnsNothing(t *testing.T) {
	for id, source := range map[string]string{
		"go": "package p\nfunc %s(n int) {}", "cpp": "void %s(int) {}", "python": "def %s(n): pass",
		"javascript": "function %s(n) {}", "java": "class Solution { void %s(int n) {} }", "rust": "fn %s(n: i32) {}",
	} {
		t.Run(id, func(t *testing.T) {
			b := benchFor(t, id)
			wantText(t, b.refusal(functionRequest(id, fmt.Sprintf(source, "other"), problem.Int, problem.Int)), "no function named delveRoute or delve_route")
			_, _, err := b.call(b.build(functionRequest(id, fmt.Sprintf(source, "delveRoute"), problem.Int, problem.Int)), problem.Int, int64(1))
			if !compiled(`^returned (nothing|None|undefined), not an int$`).MatchString(fmt.Sprint(err)) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestParametersOfTheWrongType(t *testing.T) {
	for id, source := range map[string]string{
		"go": "package p\nfunc delveRoute(n string) int { return 0 }", "java": "class Solution { int delveRoute(int n) { return 0; } }",
		"cpp": "int delveRoute(char* n) { return 0; }", "rust": "fn delveRoute(n: String) -> i32 { 0 }",
	} {
		t.Run(id, func(t *testing.T) {
			wantText(t, benchFor(t, id).refusal(functionRequest(id, source, problem.Int, problem.Long)), "parameter", "the problem's")
		})
	}
}

func TestCppTakesInt64AndHidesItsDriver(t *testing.T) {
	b := benchFor(t, "cpp")
	const source = "#include <cstdint>\n#include <vector>\nint64_t delveRoute(std::vector<int64_t>& a) { return a[0]; }"
	p := b.build(functionRequest("cpp", source, problem.Long, "list<long>"))
	if value, _, err := b.call(p, problem.Long, list{int64(1e18 + 1)}); value != int64(1e18+1) {
		t.Errorf("returned %v, %v", value, err)
	}
	message := b.refusal(functionRequest("cpp", "struct Solution { vector<int> delveRoute(); };", problem.Int))
	if !strings.Contains(message, "vector") || strings.Contains(message, "gavel") {
		t.Error(message)
	}
}

func TestResultOfTheWrongType(t *testing.T) {
	for id, source := range map[string]string{
		"python":     "def delveRoute(code): return eval(code)",
		"javascript": "function delveRoute(code) { return eval(code); }",
	} {
		t.Run(id, func(t *testing.T) {
			b := benchFor(t, id)
			p := b.build(functionRequest(id, source, "list<long>", problem.String))
			for _, c := range []struct{ python, javascript, want string }{
				{"[1, True]", "[1, true]", "returned true at [1], not a long"},
				{"['3']", "['3']", `returned the string "3" at [0], not a long`},
				{"[2**63]", "[2n**63n]", "returned an integer beyond 64 bits at [0], not a long"},
				{"[1e18]", "[1e18]", "returned the inexact number 1e+18 at [0], not a long (in JavaScript, a bigint)"},
				{"[0.5]", "[0.5]", "returned the float 0.5 at [0], not a long"},
				{"[[1]]", "[[1]]", "returned a list at [0], not a long"},
				{"7", "7", "returned the integer 7, not a list<long>"},
				{"[-2**63-1]", "[-(2n**63n)-1n]", "returned an integer beyond 64 bits at [0], not a long"},
				{"[-2**53+1]", "[1-2**53]", "[-9007199254740991]"},
			} {
				value, _, err := b.call(p, "list<long>", map[string]string{"python": c.python, "javascript": c.javascript}[id])
				if err != nil {
					value = err
				}
				if got := fmt.Sprint(value); got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
			}
		})
	}
}

func TestPythonResultsOfOtherClasses(t *testing.T) {
	b := benchFor(t, "python")
	source := "import collections as c, enum\nE = enum.IntEnum('E', 'A')\ndef delveRoute(code, rows): return eval(code)"
	p := b.build(functionRequest("python", source, "list<list<int>>", problem.String, "list<list<int>>"))
	pair := func(n int64) list { return list{n, -n} }
	for code, want := range map[string]string{
		"rows": "[[1 -1] [2 -2] [3 -3] [4 -4]]", "[c.namedtuple('P', 'x y')(E.A, 2)]": "[[1 2]]",
		"[c.deque()]": "returned a deque at [0], not a list<int>", "{1: 2}": "returned a dict, not a list<list<int>>",
		"rows.append(rows) or rows": "returned a list at [4][0], not an int",
	} {
		value, _, err := b.call(p, "list<list<int>>", code, list{pair(1), pair(2), pair(3), pair(4)})
		if err != nil {
			value = err
		}
		if got := fmt.Sprint(value); got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}

// BenchmarkMillionIntegers reports the CPU time that a driver takes from the
// contestant to pass a million integers in and out again.
func BenchmarkMillionIntegers(b *testing.B) {
	numbers := make(list, 1_000_000)
	for i := range numbers {
		numbers[i] = int64(i * 1009)
	}
	echo := map[string]string{
		"go": "package p\nfunc delveRoute(a []int) []int { return a }", "cpp": "#include <vector>\nstd::vector<int> delveRoute(std::vector<int>& a) { return a; }",
		"python": "def delveRoute(a): return a", "javascript": "const delveRoute = a => a", "typescript": "const delveRoute = (a: number[]) => a",
		"java": "class Solution { int[] delveRoute(int[] a) { return a; } }", "rust": "fn delve_route(a: Vec<i32>) -> Vec<i32> { a }",
	}
	for _, id := range driverLanguages {
		b.Run(id, func(b *testing.B) {
			bench := benchFor(b, id)
			p := bench.build(functionRequest(id, echo[id], "list<int>", "list<int>"))
			var extra float64
			for b.Loop() {
				_, empty, _ := bench.call(p, "list<int>", list{})
				value, full, err := bench.call(p, "list<int>", numbers)
				if err != nil || len(value.(list)) != len(numbers) {
					b.Fatal(err, full.Stderr)
				}
				extra += (full.CPU - empty.CPU).Seconds() * 1000
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(extra/float64(b.N), "cpu-ms")
		})
	}
}

var errNoResult = value.ErrNoResult
