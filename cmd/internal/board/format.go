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

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/judge"
)

func (b *Board) templateFuncs() template.FuncMap {
	return template.FuncMap{
		"asset":        b.assets.URL,
		"bytes":        report.Bytes,
		"constraints":  constraints,
		"duration":     func(d time.Duration) string { return d.Round(time.Millisecond).String() },
		"elapsed":      elapsed,
		"kib":          func(kib int64) string { return report.Bytes(kib << 10) },
		"languageName": b.languageName,
		"millis":       millis,
		"plural":       report.Plural,
		"points":       func(x float64) string { return decimal(math.Round(x*100) / 100) },
		"problem":      b.catalog.Lookup,
		"sentence":     sentence,
		"verdictName":  verdictName,
		"verdicts":     verdicts,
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

func verdicts() []judge.Verdict {
	return []judge.Verdict{judge.AC, judge.WA, judge.TLE, judge.MLE, judge.OLE, judge.RE, judge.CE, judge.JE, judge.SKIP}
}

// verdictName is empty for what is no verdict.
func verdictName(v judge.Verdict) string {
	switch v {
	case judge.AC:
		return "Accepted"
	case judge.WA:
		return "Wrong answer"
	case judge.TLE:
		return "Time limit"
	case judge.MLE:
		return "Memory limit"
	case judge.OLE:
		return "Output limit"
	case judge.RE:
		return "Run-time error"
	case judge.CE:
		return "Compile error"
	case judge.JE:
		return "Judge error"
	case judge.SKIP:
		return "Not run"
	}
	return ""
}

// sentence words a refusal for a page.
func sentence(text string) string {
	first, n := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[n:], ".") + "."
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func millis(ms float64) string {
	if ms < 999.5 {
		return fmt.Sprintf("%.0f ms", math.Max(ms, 1))
	}
	return decimal(math.Round(ms/10)/100) + " s"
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
