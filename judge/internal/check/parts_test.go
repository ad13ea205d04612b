package check

import (
	"strings"
	"testing"
)

func partTexts(t testing.TB, patterns []string, only int, output string) string {
	t.Helper()
	answers, err := Parts([]string{"1", "gold"}, patterns, only, section(output))
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, a := range answers {
		if a.Missing != "" {
			a.Text = "?"
		}
		texts = append(texts, a.Text)
	}
	return strings.Join(texts, "|")
}

func TestParts(t *testing.T) {
	pattern := []string{`^path len: (\d+)$`}
	for _, test := range []struct {
		patterns     []string
		only         int
		output, want string
	}{
		{nil, -1, "Part 1: 36\r\nPart 2: 81\r\n", "36|81"},
		{nil, -1, "** PART TWO answer = 81\npart a: 1\nnoise\npart1: 36 (3 ms)", "36|81"},
		{nil, -1, "Part gold: 81\nPart 12: 5\n", "?|81"},
		{nil, -1, "\n 36 \r\n\n8 1", "36|8 1"},
		{nil, -1, "36\n81\n7\n", "?|?"},
		{nil, -1, "Part 1: 36\n81\n", "36|?"},
		{nil, -1, "36\n", "?|?"},
		{nil, 1, "81\n", "?|81"},
		{nil, 1, "36\n81\n", "36|81"},
		{nil, 1, "Part 1: 36\n", "36|?"},
		{nil, 0, "", "?|?"},
		{pattern, -1, "path len: 5\npath len: 36 \r\nPart 1: 7\n", "36|?"},
		{pattern, -1, "Part 1: 7\n", "7|?"},
		{[]string{`steps:\n(\d+)`, `[A-Z]{3}`}, -1, "steps:\n4\nABC", "4|ABC"},
	} {
		if got := partTexts(t, test.patterns, test.only, test.output); got != test.want {
			t.Errorf("%q with %q: got %s, want %s", test.output, test.patterns, got, test.want)
		}
	}
}

func TestPartOnTheEdgeOfAWindow(t *testing.T) {
	const line = "Part 1: 123456\n"
	before := strings.Repeat("x", 4*maxAnswer) + "\nPart 1: 9\n"
	for _, after := range []int{windowSize - 5, windowSize - maxAnswer - 3} {
		answers, err := Parts([]string{"1"}, nil, -1, section(before+line+strings.Repeat("x", after)))
		if err != nil || answers[0].Text != "123456" {
			t.Errorf("with %d bytes after it: %v, %v", after, answers, err)
		}
	}
}

func FuzzParts(f *testing.F) {
	f.Add("Part 2: 3\r\n", `(a)|b`)
	f.Fuzz(func(t *testing.T, noise, pattern string) {
		if _, err := compile("(?m)" + pattern); err != nil {
			return
		}
		if got := partTexts(t, []string{pattern}, -1, noise+"\nPart 2: 81"); !strings.HasSuffix(got, "|81") && !strings.Contains(strings.ToLower(noise), "part") {
			t.Errorf("got %q", got)
		}
	})
}
