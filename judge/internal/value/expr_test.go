package value

import (
	"strings"
	"testing"
)

func TestArithmetic(t *testing.T) {
	measure := func(name string) int64 { return map[string]int64{"n": 7, "s": 3, "big": 1e18}[name] }
	for text, want := range map[string]string{
		"n - 1": "6", "n-1-1": "5", " n * (n - 1) / 2 ": "21", "min(2*n, 1e5)": "14", "max(1, n, 2.5e1)": "25", "1_000 + 010": "1010",
		"2^n": "128", "2**3**2": "512", "-2^2": "-4", "2^-1": "0", "-n / 2": "-4", "n // -2": "-4", "-n % 3": "2", "n / zero": "0",
		"len(s) * -n": "-21", "big * big / big": "1000000000000000000", "min(2^big^big, 5)": "5", "max((0-3)^(big+1), -5)": "-5", "1^big": "1",
		"min(9^9^9^9^9, ((((9^9999)^9999)^9999)^9999)^9999, 1)": "1",

		"":         "expected a number or a name, found the end",
		"2n":       `expected an operator such as * or +, found "n"`,
		"n − 1":    "a typographic dash",
		"(n":       `expected ")", found the end`,
		"min(n)":   `expected ",", found ")"`,
		"sqrt(n)":  "there is no function sqrt",
		"len(2)":   "expected the name of a string or list",
		"0.5 * n":  "0.5 is not a whole number",
		"n/(1-1)":  "it divides by 0",
		"n <= 100": `found "<"`,

		strings.Repeat("(", 1000): "longer than the limit",
	} {
		e, err := ParseExpr(text)
		if err != nil && (len(want) < 9 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		} else if err == nil && e.Eval(measure).String() != want {
			t.Errorf("%q: got %.40s, want %s", text, e.Eval(measure), want)
		}
	}
}
