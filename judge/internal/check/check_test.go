package check

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/format/icpc"
	"github.com/gavel/gavel/judge/internal/spec"
)

func section(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

func mismatch(t testing.TB, c spec.Check, got, want string) Mismatch {
	t.Helper()
	m, err := Output(c, section(got), section(want))
	if err != nil {
		t.Fatal(err)
	}
	if m == nil {
		return Mismatch{}
	}
	return *m
}

var (
	tokens    = spec.Check{Kind: spec.Tokens}
	lines     = spec.Check{Kind: spec.Lines}
	exact     = spec.Check{Kind: spec.Exact}
	unordered = spec.Check{Kind: spec.Unordered}
)

func within(c spec.Check, tolerance float64) spec.Check {
	c.Numeric, c.Absolute, c.Relative = true, tolerance, tolerance
	return c
}

func anyCase(c spec.Check) spec.Check {
	c.IgnoreCase = true
	return c
}

func TestMessages(t *testing.T) {
	long := strings.Repeat("x", 3*bufferSize)
	for _, test := range []struct {
		check              spec.Check
		got, want, message string
	}{
		{tokens, "1  2 \r\n\r\n3", "1 2\n3\n", ""},
		{tokens, "4\n", "2\n", "expected 2, got 4"},
		{tokens, "1\n25\n", "1\n2\n", "line 2: expected 2, got 25"},
		{tokens, " \n", "2\n", "expected 2, got no output"},
		{tokens, "1\n", "1\n2\n", "line 2: expected 2, got the end of the output"},
		{tokens, "1 done\n", "1\n", "expected the end of the output, got done"},
		{tokens, "yes", "YES", "expected YES, got yes"},
		{tokens, "\ufeff1", "1", `expected 1, got "\ufeff1"`},
		{tokens, "1\u00a02", "1 2", `expected 1, got "1\u00a02"`},
		{tokens, "\x1b[1m\xff", "1", `expected 1, got "\x1b[1m\xff"`},
		{tokens, long + "a" + long, long + "b", "expected …" + long[:24] + "b, got …" + long[:24] + "a" + long[:23] + "…"},
		{anyCase(tokens), "ÉTÉ " + long + "A", "été " + long + "a", ""},
		{anyCase(tokens), "\xfe", "\xff", `expected "\xff", got "\xfe"`},
		{within(tokens, 0.1), "0.4 110 .5 +5. 1E3", "0.3 100 0.5 5 1000", ""},
		{within(tokens, 1e-6), "0.5", "0.25", "expected 0.25, got 0.5 (off by 0.25; 1e-06 is allowed)"},
		{within(tokens, 0.5), "1.50001", "1", "expected 1, got 1.50001 (off by 0.50001; 0.5 is allowed)"},
		{within(tokens, 1), "nan", "8", "expected 8, got nan, which is not a decimal number"},
		{within(tokens, 1), "0x1p3", "8", "expected 8, got 0x1p3, which is not a decimal number"},
		{within(tokens, 1), "1_0", "10", "expected 10, got 1_0, which is not a decimal number"},
		{within(tokens, 1), "1e999", "inf", "expected inf, got 1e999"},
		{within(tokens, 1), "nan inf", "nan inf", ""},
		{lines, "a b \r\nc\n\n", "a b\nc", ""},
		{lines, "a  b\n", "a b\n", `whitespace differs: expected "a b", got "a  b"`},
		{lines, "a b\n", "a\nb\n", `line 1: whitespace differs: expected "a", got "a b"`},
		{exact, "3\r\n", "3\n", `whitespace differs: expected "3\n", got "3\r\n"`},
		{exact, "3", "3\n", `whitespace differs: expected "3\n", got "3"`},
		{unordered, "b \r\n\na", "a\nb\n", ""},
		{unordered, "a\nc\n", "b\na\n", `line 2: "c" is not expected, and "b" is missing`},
		{unordered, "a\nb\na\n", "b\na\n", `line 3: "a" is one line too many`},
		{unordered, "a\n", "a\na\n", `the line "a" is missing`},
		{within(unordered, 0.01), "1.001 2\n0.999 7\n", "1 7\n1 2\n", ""},
		{within(unordered, 0.01), "1\n", "1\n2\n", "expected 2 lines, got 1"},
	} {
		if m := mismatch(t, test.check, test.got, test.want); m.Message != test.message {
			t.Errorf("%s of %.40q against %.40q:\n got %s\nwant %s", test.check.Kind, test.got, test.want, m.Message, test.message)
		}
	}
}

func TestDefaultValidator(t *testing.T) {
	tenth := 0.1
	type flags = icpc.Flags
	for _, test := range []struct {
		flags     flags
		got, want string
		right     bool
	}{
		{flags{}, "yes\v\f1", "YES\n1\n", true},
		{flags{}, "É", "é", false},
		{flags{}, "\u212a", "k", false},
		{flags{}, "a\u0085b", "a b", false},
		{flags{}, "a\x00b", "a\x00c", false},
		{flags{}, "-0", "0", false},
		{flags{CaseSensitive: true}, "yes", "YES", false},
		{flags{SpaceSensitive: true}, "yes\n", "YES\n", true},
		{flags{SpaceSensitive: true}, "yes", "yes\n", false},
		{flags{SpaceSensitive: true, Absolute: &tenth}, " 1.1\t2", " 1\t2.0", true},
		{flags{Absolute: &tenth}, "101", "100", false},
		{flags{Absolute: &tenth}, "INF", "inf", true},
		{flags{Relative: &tenth}, "90", "100", true},
		{flags{Relative: &tenth}, "100", "90", false},
		{flags{Relative: &tenth}, "0.01", "0", false},
		{flags{Relative: &tenth, Absolute: &tenth}, "0.01 101", "0 100", true},
	} {
		m := mismatch(t, test.flags.Check(), test.got, test.want)
		if (m.Message == "") != test.right {
			t.Errorf("%q against %q with %+v: %q", test.got, test.want, test.flags, m.Message)
		}
	}
}

func TestExcerpts(t *testing.T) {
	var b strings.Builder
	for i := range 100_000 {
		fmt.Fprintln(&b, "row", i)
	}
	want := b.String()
	got := strings.Replace(want, "row 70000\n", "row 7\n", 1)
	if m, right := mismatch(t, tokens, got, want), (Mismatch{
		"line 70001: expected 70000, got 7", "…\nrow 69999\nrow 70000\nrow 70001\n…", "…\nrow 69999\nrow 7\nrow 70001\n…",
	}); m != right {
		t.Errorf("got %q, want %q", m, right)
	}
	if m := mismatch(t, unordered, got, want); m.Message != `line 70001: "row 7" is not expected, and "row 70000" is missing` {
		t.Error(m.Message)
	}
	if m := mismatch(t, exact, "a b \r\n", "a b\n"); m.Expected != "a·b⏎" || m.Got != "a·b·␍⏎" {
		t.Errorf("whitespace is shown as %q", m)
	}
}

type brokenDisk struct{}

func (brokenDisk) ReadAt([]byte, int64) (int, error) { return 0, io.ErrClosedPipe }

func TestFailedReadIsNoVerdict(t *testing.T) {
	broken := io.NewSectionReader(brokenDisk{}, 0, 10)
	for _, c := range []spec.Check{tokens, lines, exact, unordered} {
		if m, err := Output(c, broken, section("1\n")); m != nil || !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v, %v", c.Kind, m, err)
		}
	}
	if _, err := Parts([]string{"1"}, nil, -1, broken); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("Parts: got %v", err)
	}
}
