package text

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestSavedTextEqualsCleanText(t *testing.T) {
	long := strings.Repeat("0123456\r\n", 5000)
	for saved, want := range map[string]string{
		"":                              "",
		"a":                             "a",
		"a\r\nb\r\n":                    "a\nb\n",
		"lone\rreturn\r":                "lone\rreturn\r",
		"\xef\xbb\xbfé\r\n":             "é\n",
		"\xff\xfea\x00\r\x00\n\x00":     "a\n",
		"\xfe\xff\x00\xe9\x00\r\x00\n":  "é\n",
		"// caf\xe9 stays as it is\r\n": "// caf\xe9 stays as it is\n",
		long:                            strings.ReplaceAll(long, "\r", ""),
	} {
		if got := string(Clean([]byte(saved))); got != want {
			t.Errorf("Clean(%.40q) = %.40q, want %.40q", saved, got, want)
		}
		got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved))))
		if err != nil || string(got) != want {
			t.Errorf("NewReader(%.40q) = %.40q, %v, want %.40q", saved, got, err, want)
		}
	}
}
