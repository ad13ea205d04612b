package board

import (
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gavel/gavel/cmd/internal/board/assets"
	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

func (b *Board) templateFuncs() template.FuncMap {
	return template.FuncMap{
		"asset":        assets.URL,
		"bytes":        human.Bytes,
		"clock":        contest.Clock,
		"never":        func(t time.Time) bool { return t.Equal(contests.Never) },
		"scoreRow":     func(row contest.Row, scoring contest.Scoring) scoreRow { return scoreRow{row, scoring} },
		"constraints":  constraints,
		"tests":        tests,
		"declarations": declarations,
		"span":         span,
		"parameters":   parameters,
		"inputLabel":   inputLabel,
		"duration":     human.Seconds,
		"elapsed":      elapsed,
		"hasPrefix":    strings.HasPrefix,
		"kib":          func(kib int64) string { return decimal(float64(kib)/1024, 1) + " MiB" },
		"languageName": b.languageName,
		"millis":       millis,
		"parts":        partsLabel,
		"formTime":     func(t time.Time) string { return t.UTC().Format(formTime) },
		"plural":       human.Count,
		"points":       func(x float64) string { return decimal(x, 2) },
		"problem":      b.catalog.Lookup,
		"sentence":     sentence,
		"verdictName":  func(v judge.Verdict) string { return verdictNames[v] },
		"verdicts":     func() []judge.Verdict { return verdicts },
	}
}

func (b *Board) languageName(id string) string {
	for _, language := range b.languages {
		if language.ID == id {
			return language.Name
		}
	}
	return id
}

var verdicts = []judge.Verdict{judge.AC, judge.WA, judge.TLE, judge.MLE, judge.OLE, judge.RE, judge.CE, judge.JE, judge.SKIP}

var verdictNames = map[judge.Verdict]string{
	judge.AC: "Accepted", judge.WA: "Wrong answer", judge.RE: "Run-time error", judge.CE: "Compile error",
	judge.TLE: "Time limit", judge.MLE: "Memory limit", judge.OLE: "Output limit",
	judge.JE: "Judge error", judge.SKIP: "Not run",
}

// partsLabel gives "Part 1", or "Parts 1 and 2".
func partsLabel(names []string) string {
	if len(names) == 1 {
		return "Part " + names[0]
	}
	return "Parts " + human.List(names, "and")
}

// sentence words a refusal for a page.
func sentence(text string) string {
	first, n := utf8.DecodeRuneInString(text)
	if text = string(unicode.ToUpper(first)) + text[n:]; strings.Contains(text, "\n") {
		return text // it may end in a command to copy
	}
	return strings.TrimSuffix(text, ".") + "."
}

// decimal rounds to so many places, and shows no trailing zeros.
func decimal(x float64, places int) string {
	return strconv.FormatFloat(math.Round(x*math.Pow10(places))/math.Pow10(places), 'f', -1, 64)
}

func millis(ms float64) string {
	if ms < 999.5 {
		return fmt.Sprintf("%.0f ms", math.Max(ms, 1))
	}
	return decimal(ms/1000, 2) + " s"
}

// elapsed shows the time from a release to a solve in its two largest units.
func elapsed(release, solve time.Time) string {
	seconds := max(solve.Unix()-release.Unix(), 0)
	switch minutes, hours := seconds/60, seconds/3600; {
	case hours >= 24:
		return fmt.Sprintf("%d d %d h", hours/24, hours%24)
	case hours > 0:
		return fmt.Sprintf("%d h %d min", hours, minutes%60)
	default:
		return fmt.Sprintf("%d min %d s", minutes, seconds%60)
	}
}
