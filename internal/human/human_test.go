package human

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0, "case"), "0 cases"},
		{Count(1, "case"), "1 case"},
		{Count(2000, "invalid input"), "2000 invalid inputs"},
		{Count(2, "entry"), "2 entries"},
		{Article("int"), "an int"},
		{Article("list<int>"), "a list<int>"},
		{List([]string{}, "or"), ""},
		{List([]string{"a"}, "or"), "a"},
		{List([]string{"a", "b"}, "and"), "a and b"},
		{List([]string{"a", "b", "c"}, "or"), "a, b or c"},
		{Bytes(64 << 10), "64 KiB"},
		{Bytes(100), "0.09766 KiB"},
		{Bytes(3 << 19), "1.5 MiB"},
		{Bytes(2 << 30), "2048 MiB"},
		{Seconds(1500 * time.Millisecond), "1.5 s"},
		{Seconds(2*time.Minute + time.Microsecond), "120 s"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"name", "input", "input_file", "time-limit", "Python", "go"}
	for word, want := range map[string]string{
		"inptu":                    "input",
		"input_fil":                "input_file",
		"INPUT":                    "input",
		"time":                     "time-limit",
		"python312":                "Python",
		"case_name":                "name",
		"og":                       "go",
		"checker":                  "",
		"":                         "",
		strings.Repeat("x", 1<<20): "",
	} {
		if got, ok := Nearest(word, candidates); got != want || ok != (want != "") {
			t.Errorf("Nearest(%.20q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}

func TestWithHint(t *testing.T) {
	err := WithHint(fs.ErrNotExist, "use 100% of the name")
	if !errors.Is(err, fs.ErrNotExist) || err.Error() != "file does not exist\n  hint: use 100% of the name" {
		t.Errorf("got %q", err)
	}
	if WithHint(nil, "hint") != nil || WithHint(fs.ErrNotExist, "") != fs.ErrNotExist {
		t.Error("without an error or a hint there is nothing to add")
	}
}
