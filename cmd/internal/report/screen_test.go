package report

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

type writes []string

func (w *writes) Write(p []byte) (int, error) {
	*w = append(*w, string(p))
	return len(p), nil
}

func TestScreenWritesOncePerFrameAndOnlyOnChange(t *testing.T) {
	var got writes
	width, lines := 80, []string{"one", "two"}
	// This timer calls nothing, so the test draws the frames.
	s := &Screen{tty: &got, timer: time.NewTimer(0), style: func() (Style, int) { return Style{Width: width}, 24 }}
	s.Show(func(Style, int) []string { return lines })
	s.draw()
	s.draw()
	lines = []string{"three"}
	s.draw()
	fmt.Fprint(s, "done\nhalf")
	s.draw()
	width = 40
	s.draw()
	s.Hide()
	fmt.Fprint(s, " a line\n")

	three := beginFrame + "three" + eraseBelow + "\r" + endFrame
	want := writes{
		"\r" + eraseBelow + beginFrame + "one" + eraseLine + "\ntwo" + eraseBelow + "\r\x1b[1A" + endFrame,
		"\r" + three,
		"\r" + eraseBelow + "done\n" + three,
		"\r" + eraseBelow + three,
		"\r" + eraseBelow + "half",
		" a line\n",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
