package report

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/gavel/gavel/judge"
)

func TestSafe(t *testing.T) {
	for raw, want := range map[string]string{
		"Zoë 迷路 \ufffd\n\t":    "Zoë 迷路 \ufffd\n\t",
		"\x1b[2Ja\rb\a\x7f":    `\x1b[2Ja\rb\a\x7f`,
		"\u009b1m \xff\x9b":    `\u009b1m \xff\x9b`,
		"a\u202eb\u2066\u2028": `a\u202eb\u2066\u2028`,
		"a\u200cb":             "a\u200cb",
	} {
		if got := Safe(raw); got != want {
			t.Errorf("Safe(%q) = %q, want %q", raw, got, want)
		}
	}
	if got := SafeLine("a\nb\t"); got != `a\nb\t` {
		t.Errorf("SafeLine kept a line break or a tab: %q", got)
	}
}

func FuzzSafeAndWrap(f *testing.F) {
	f.Add("plain \x1b[31m\u202e\xc2 迷路迷路迷路迷路迷路迷路 e\u0301 👩‍👩‍👧")
	f.Fuzz(func(t *testing.T, raw string) {
		line := SafeLine(raw)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Fatalf("SafeLine(%q) = %q", raw, line)
		}
		if pieces := wrap(line, minWrapWidth); strings.Join(pieces, "") != line {
			t.Fatalf("wrap(%q) = %q", line, pieces)
		}
	})
}

func TestJSONIsSafeAndLosesNothing(t *testing.T) {
	r := manyResults(2, 1)
	r.Results[0].Submission = "<迷路>\x1b\u009b\u202e\x7f\U000e0041.py"
	r.Results[1].Score = nil
	var b bytes.Buffer
	if err := JSON(&b, r); err != nil {
		t.Fatal(err)
	}
	golden(t, "text/json", b.String())
	var decoded struct{ Results []judge.Result }
	if err := json.Unmarshal(b.Bytes(), &decoded); err != nil || !reflect.DeepEqual(decoded.Results, r.Results) {
		t.Errorf("decoded as %+v, %v", decoded, err)
	}
}
