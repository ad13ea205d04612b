package checktestdata

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

// outcome returns the reason, or the error after "error: ".
func outcome(ctx context.Context, script, input string) string {
	s, err := Parse([]byte(script))
	reason := ""
	if err == nil {
		reason, err = s.Validate(ctx, iotest.HalfReader(strings.NewReader(input)))
	}
	if err != nil {
		return "error: " + strings.TrimPrefix(err.Error(), "line 1 of the script: ")
	}
	return reason
}

func TestScripts(t *testing.T) {
	const edges = `INT(1, 9, n) NEWLINE # a comment
REPI(i, n) INT(0, n-1, u[i]) SPACE INT(0, n-1, v[i]) NEWLINE ASSERT(u[i] != v[i]) END
ASSERT(UNIQUE(u, v) && i == n)`
	for _, test := range []struct{ script, input, want string }{
		{edges, "2\n0 1\n1 0\n", ""},
		{edges, "2\n0 1\n1 2\n", `line 3: expected an integer from 0 to 1, found "2"`},
		{edges, "2\n0 0\n1 0\n", "line 2: the condition u[i] != v[i] does not hold"},
		{edges, "2\n0 1\n0 1\n", "line 3: the condition UNIQUE(u, v) && i == n does not hold"},
		{edges, "2\n0 1 \n", "line 2: expected the end of the line, found a space"},
		{edges, "2\r\n", "line 1: expected the end of the line, found a carriage return"},
		{edges, "2\n0 1\n", "line 3: expected an integer from 0 to 1, found the end of the input"},
		{edges, "2\n0 1\n1 0\n\n", "line 4: expected the end of the input, found the end of the line"},

		{"INT(-10^30, 10^30)", "-1" + strings.Repeat("0", 30), ""},
		{"INT(0, 2^64)", "18446744073709551617", `line 1: expected an integer from 0 to 18446744073709551616, found "18446744073709551617"`},
		{"INT(-9, 9)", "07", `line 1: expected an integer from -9 to 9, found "07"`},
		{"INT(-9, 9)", "-0", `line 1: expected an integer from -9 to 9, found "-0"`},
		{"FLOAT(0, 0.3, x) ASSERT(x == 0.1 + 0.2 && x / 3 == 1e-1)", "3e-1", ""},
		{"FLOAT(0, 9, x) ASSERT(x / 2 == 1.5)", "3", ""},
		{"FLOAT(0, 1)", "1e999999999999999999999", `line 1: expected a number from 0 to 1, found "1e999999999999999999999"`},
		{"FLOAT(0, 1, x, SCIENTIFIC)", "0.5", `line 1: expected a number from 0 to 1 with an exponent, found "0.5"`},
		{"FLOAT(0, 1, x, FIXED)", "1e0", `line 1: expected the end of the input, found "e0"`},
		{"FLOATP(0, 99, 1, 2)", "1.50", ""},
		{"FLOATP(0, 99.5, 1, 2)", "1.500", `line 1: expected a number from 0 to 99.5 with 1 to 2 decimals, found "1.500"`},
		{"FLOATP(0, 99, 1, 2)", "15.0e0", `line 1: expected a number from 0 to 99 with 1 to 2 decimals, found "15.0e0"`},

		{`STRING("a\t\101\"\q\` + "\n" + `b")`, "a\tA\"\\qb", ""},
		{`REGEX("[a-z]{1,100000}", s) ASSERT(STRLEN(s) == 100000 && s < "b")`, strings.Repeat("a", 100000), ""},
		{`REGEX("a|ab") REGEX("[]\\[:digit:]]+.\.") REGEX("\303[\200-\277]")`, "ab]\\7\n.é", ""},
		{`SET(p = "x+") REGEX(p)`, "y", `line 1: expected text that matches "x+", found "y"`},
		{`WHILEI(i, !MATCH("\n"), SPACE) INT(0, 9, x) ASSERT(!INARRAY(x, a)) SET(a[i, 0] = x) END NEWLINE`, "1 2 1\n", "line 1: the condition !INARRAY(x, a) does not hold"},
		{"SET(a[1] = 5) ASSERT(INARRAY(5.0, a)) SET(a[1] = 6) ASSERT(!INARRAY(5, a)) UNSET(a) ASSERT(!INARRAY(6, a))", "", ""},
		{"SET(a[1] = 1, b[2] = 1) ASSERT(!UNIQUE(a, b))", "", ""},
		{`WHILE(!ISEOF) IF(MATCH("x")) STRING("x") ELSE INT(0, 9) END END`, "x5x", ""},
		{"ASSERT(-2^2 == -4 && 2^3^2 == 64 && -7/2 == -3 && -7%2 == -1 && (1+2)*3 == 9 && 9223372036854775807+1 > 0 && 0.5^2 == 1/4. && 3037000500*3037000500 > 0)", "", ""},
		{"ASSERT(!(1 < 2 || 1 > 2 && 1 > 2) && (1 <= 1 || unset > 0))", "", ""},

		{"SPACE\nINT(1 2)", "", `error: line 2 of the script: expected ",", found "2"`},
		{"REP(1) SPACE", "", `error: expected "END", but the script ends`},
		{"ASSERT(1)", "", "error: expected a condition, found a value"},
		{`REGEX("(a")`, "", "error: a pattern has a ( that is never closed"},
		{"\nINT(0, n)", "1", "error: line 2 of the script: n has no value"},
		{"SET(x = 1/0)", "", "error: division by zero"},
		{`SET(x = "a" + 1)`, "", `error: expected an integer, found "a"`},
		{"SET(x = 9^9999999999)", "", "error: a number has more than the limit of 1048576 bits"},
		{"SET(x = 2) REP(99) SET(x = x*x) END", "", "error: a number has more than the limit of 1048576 bits"},
		{"SET(x = 2^999999) REPI(i, 10^9) SET(a[i] = x) END", "", "error: the variables take more than the limit of 1024 MiB"},
		{"SET(x = " + strings.Repeat("(", 999), "", "error: the script nests deeper than the limit of 200"},
	} {
		if got := outcome(t.Context(), test.script, test.input); got != test.want {
			t.Errorf("%.200s on %.50q:\n got %s\nwant %s", test.script, test.input, got, test.want)
		}
	}
}

func TestTheContextEndsALoop(t *testing.T) {
	for _, script := range []string{"WHILE(ISEOF) END", `REGEX("(){9999999999999}")`} {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if got := outcome(ctx, script, ""); got != "error: context deadline exceeded" {
			t.Errorf("%s: %s", script, got)
		}
		cancel()
	}
}

func TestAFailedReadIsNoRejection(t *testing.T) {
	s, _ := Parse([]byte("INT(0, 9)"))
	if reason, err := s.Validate(t.Context(), iotest.ErrReader(iotest.ErrTimeout)); reason != "" || !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("got %q, %v", reason, err)
	}
}

func TestPatternsAgreeWithPackageRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var generate func(depth int) string
	generate = func(depth int) string {
		if depth == 0 {
			return pick("a", "b", ".", "[^a]", "ab")
		}
		return "(" + generate(depth-1) + pick("", "|") + generate(random.IntN(depth)) + ")" + pick("", "*", "+", "?", "{2}", "{1,3}", "{2,}")
	}
	for range 2000 {
		source, input := generate(3), ""
		for range random.IntN(12) {
			input += pick("a", "b")
		}
		want, got := -1, -1
		if match := regexp.MustCompilePOSIX("^" + source).FindStringIndex(input); match != nil {
			want = match[1]
		}
		if ends := compilePattern(source)(&run{ctx: t.Context(), source: strings.NewReader(input)}, []int{0}); len(ends) > 0 {
			got = ends[len(ends)-1]
		}
		if got != want {
			t.Fatalf("%s matches %d bytes of %q, not %d", source, got, input, want)
		}
	}
}

func FuzzScript(f *testing.F) {
	f.Add(`INT(1,9,n) REPI(i,n,SPACE) FLOATP(0,2^3,0,2,x[i]) END REGEX("([^b]|\.){1,2}$",s) ASSERT(UNIQUE(x) || STRLEN(s) > 1.5)`, "2 1.5")
	f.Fuzz(func(t *testing.T, script, input string) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		outcome(ctx, script, input) // it must not panic
	})
}
