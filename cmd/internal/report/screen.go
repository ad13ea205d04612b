package report

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// frameInterval bounds how often the terminal is drawn, however fast cases end.
const frameInterval = 66 * time.Millisecond

const (
	eraseLine  = "\x1b[K"
	eraseBelow = "\x1b[J"
	// A frame is shown at once where the terminal can do that, and never wraps.
	beginFrame = "\x1b[?2026h\x1b[?7l"
	endFrame   = "\x1b[?7h\x1b[?2026l"
)

// View returns at most height lines, each no wider than the style.
type View func(s Style, height int) []string

// Screen keeps a changing view below everything else that is written to a
// terminal. It is safe for concurrent use.
//
// Between frames the cursor rests at the view's first line. However a resize
// rewraps the view, all of it is then still below the cursor, and can be erased.
type Screen struct {
	tty   io.Writer
	style func() (s Style, height int)

	// frame is held while a frame is made, and is taken before mu.
	frame sync.Mutex

	mu    sync.Mutex
	view  View
	timer *time.Timer  // calls draw
	above bytes.Buffer // written since the last frame
	drawn string
	width int
}

// NewScreen draws on the terminal tty. With nil it draws nothing.
func NewScreen(tty *os.File, color bool) *Screen {
	if tty == nil {
		return &Screen{}
	}
	s := &Screen{tty: tty, style: func() (Style, int) {
		width, height := TerminalSize(tty)
		return Style{Color: color, Width: width}, height
	}}
	s.timer = time.AfterFunc(frameInterval, s.draw)
	return s
}

// TerminalSize returns zeros where f is no terminal.
func TerminalSize(f *os.File) (width, height int) {
	width, height, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return 0, 0
	}
	if width == 0 || height == 0 { // a serial line, or a container's first moments
		return 80, 24
	}
	return width, height
}

// Show draws the view again and again until Hide or the next Show. The view is
// called from another goroutine, and must not use the screen.
func (s *Screen) Show(view View) {
	if s.tty == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.view == nil {
		s.timer.Reset(frameInterval)
	}
	s.view = view
}

// Status shows one line of progress as the view.
func (s *Screen) Status(text string) {
	s.Show(func(style Style, _ int) []string {
		return []string{style.Dim(clip("  "+SafeLine(text), style.Width-1))}
	})
}

// Change calls change between two frames. It may alter what the view shows and
// write to the screen, and both appear together.
func (s *Screen) Change(change func()) {
	s.frame.Lock()
	defer s.frame.Unlock()
	change()
}

func (s *Screen) Hide() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.view == nil {
		return
	}
	erase := ""
	if s.drawn != "" {
		erase = "\r" + eraseBelow
	}
	io.WriteString(s.tty, erase+s.above.String())
	s.above.Reset()
	s.view, s.drawn = nil, ""
}

// Write puts text above the view. It goes out with the next frame, in the same
// write, so that the view is never seen erased.
func (s *Screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.view == nil {
		return s.tty.Write(p)
	}
	return s.above.Write(p)
}

// draw makes a frame, and sets the timer for the next.
func (s *Screen) draw() {
	s.frame.Lock()
	defer s.frame.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.view == nil {
		return
	}
	s.timer.Reset(frameInterval)
	style, height := s.style()
	body := frameBody(s.view(style, max(height-1, 1)))
	whole := s.above.Next(bytes.LastIndexByte(s.above.Bytes(), '\n') + 1)
	if len(whole) == 0 && body == s.drawn && style.Width == s.width {
		return
	}
	erase := ""
	if len(whole) > 0 || style.Width != s.width {
		erase = eraseBelow
	}
	fmt.Fprintf(s.tty, "\r%s%s%s%s%s", erase, whole, beginFrame, body, endFrame)
	s.drawn, s.width = body, style.Width
}

// frameBody overwrites the last frame in place and returns to its first line.
func frameBody(lines []string) string {
	body := strings.Join(lines, eraseLine+"\n") + eraseBelow + "\r"
	if len(lines) > 1 {
		body += fmt.Sprintf("\x1b[%dA", len(lines)-1)
	}
	return body
}
