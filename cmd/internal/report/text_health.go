package report

import (
	"fmt"
	"io"
	"strings"
)

// Health is what gavel doctor found, and its JSON report.
type Health struct {
	Format  int    `json:"format"`
	Version string `json:"version"`
	Ready   bool   `json:"ready"`
	// Sandbox is the level in force. Where there is none, Error says why.
	Sandbox   string           `json:"sandbox"`
	Error     string           `json:"error,omitempty"`
	Levels    []Level          `json:"levels"`
	Languages []LanguageHealth `json:"languages"`
}

// Level is a judge.SandboxLevel.
type Level struct {
	Name      string `json:"name"`
	Available bool   `json:"available"`
	Reason    string `json:"reason"`
	Hint      string `json:"hint"`
}

type LanguageHealth struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Status  string `json:"status"`
	Version string `json:"version"`
	// Message says what to install, or how the self-test failed.
	Message string `json:"message"`
}

// The values of LanguageHealth.Status.
const (
	Works    = "ok"
	Broken   = "failed"
	Missing  = "missing"
	Untested = "untested" // installed, but there is no sandbox to test it in
)

func (h *Health) WriteText(w io.Writer, s Style) {
	fmt.Fprintf(w, "gavel %s\n\n%s\n", SafeLine(h.Version), s.Bold("Sandbox"))
	writeLevels(w, s, h)
	fmt.Fprintf(w, "\n%s\n", s.Bold("Languages"))
	writeLanguages(w, s, h.Languages)
	fmt.Fprintln(w)
	p := page{w: w, s: s}
	switch {
	case h.Ready:
		p.prose("Ready to judge.", s.Good)
	case h.Error != "":
		first, _, _ := strings.Cut(h.Error, "\n") // the rest is under the levels
		p.prose("Not ready: "+strings.TrimSuffix(first, ":"), s.Bad)
	default:
		p.prose("Not ready: see the languages above.", s.Bad)
	}
}

func writeLevels(w io.Writer, s Style, h *Health) {
	width := widest(h.Levels, func(l Level) string { return l.Name })
	block := page{w: w, s: s, indent: blockIndent}
	stronger := true // than the level in force
	for _, l := range h.Levels {
		status := s.Warn("unavailable")
		switch {
		case l.Name == h.Sandbox:
			status = s.Good("in force")
		case l.Name == "off":
			status = s.Dim("only when asked for")
		case l.Available:
			status = "available"
		}
		fmt.Fprintf(w, "  %s  %s\n", padRight(l.Name, width), status)
		if l.Name == h.Sandbox || !l.Available {
			block.prose(l.Reason, s.Dim)
		}
		if stronger = stronger && l.Name != h.Sandbox; stronger && !l.Available && l.Hint != "" {
			block.prose("hint: "+l.Hint, nil)
		}
	}
}

func writeLanguages(w io.Writer, s Style, languages []LanguageHealth) {
	idWidth := widest(languages, func(l LanguageHealth) string { return l.ID })
	statusWidth := widest(languages, func(l LanguageHealth) string { return l.Status })
	paints := map[string]func(string) string{Works: s.Good, Broken: s.Bad, Missing: s.Warn, Untested: s.Warn}
	block := page{w: w, s: s, indent: blockIndent}
	for _, l := range languages {
		version := SafeLine(l.Version)
		if s.Width > 0 {
			version = clip(version, s.Width-idWidth-statusWidth-7)
		}
		line := padRight(SafeLine(l.ID), idWidth) + gap + paints[l.Status](l.Status) + padRight("", statusWidth-len(l.Status)) + gap + version
		fmt.Fprintln(w, rowIndent+strings.TrimRight(line, " "))
		block.prose(l.Message, nil)
	}
}
