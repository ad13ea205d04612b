package native

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// measure says how one kind of quantity is typed and how large it may be.
type measure struct {
	// units holds the factor of each unit in lower case, and of a bare number under "".
	units         map[string]float64
	lo, hi        float64
	span, example string
}

var (
	duration = measure{
		units: byName(map[string]float64{
			"ms msec millisecond milliseconds": 1e6, " s sec secs second seconds": 1e9, "m min mins minute minutes": 60e9, "h hour hours": 3600e9,
		}),
		lo: 1e6, hi: 3600e9, span: "1ms to 1h", example: `"2s" or "500ms"; a bare number is seconds`,
	}
	outputSize = measure{
		units: byName(map[string]float64{
			"b byte bytes": 1, "k kb ki kib kilobytes": 1 << 10, " m mb mi mib megabytes": 1 << 20, "g gb gi gib gigabyte gigabytes": 1 << 30,
		}),
		lo: 1, hi: 1 << 40, span: "1B to 1024GiB", example: `"256MiB" or "1GiB"; a bare number is MiB`,
	}
	memorySize = measure{units: outputSize.units, lo: 1 << 20, hi: 1 << 40, span: "1MiB to 1024GiB", example: outputSize.example}
)

func byName(groups map[string]float64) map[string]float64 {
	units := map[string]float64{}
	for names, factor := range groups {
		for name := range strings.SplitSeq(names, " ") {
			units[name] = factor
		}
	}
	return units
}

var numberAndUnit = lazy.Regexp(`^(\d+\.?\d*|\.\d+)[\s\pZ]*([a-z]*)$`)

func (m measure) parse(v any) (float64, bool) {
	s, ok := v.(string)
	if !ok {
		f, ok := finiteNumber(v)
		return f * m.units[""], ok
	}
	match := numberAndUnit().FindStringSubmatch(strings.ToLower(strings.TrimSpace(s)))
	if match == nil {
		d, err := time.ParseDuration(s) // such as 1m30s
		return float64(d), err == nil && m.units["s"] != 0
	}
	f, err := strconv.ParseFloat(match[1], 64)
	factor, known := m.units[match[2]]
	return f * factor, known && err == nil
}

func (t table) quantity(key string, m measure, fallback int64) int64 {
	if !t.has(key) {
		return fallback
	}
	f, ok := m.parse(t.values[key])
	s, _ := t.values[key].(string)
	switch {
	case !ok && strings.Contains(s, ","):
		t.mismatch(key, "a number with a decimal point and no comma", m.example)
	case !ok:
		t.mismatch(key, "a number and a unit", m.example)
	case f < m.lo || f > m.hi:
		t.mismatch(key, m.span, m.example)
	default:
		return int64(f + 0.5)
	}
	return fallback
}

func (t table) readLimits() {
	t.p.Limits = problem.Limits{
		Time:   time.Duration(t.quantity("time", duration, int64(2*time.Second))),
		Memory: t.quantity("memory", memorySize, 256<<20),
		Output: t.quantity("output", outputSize, 64<<20),
	}
	if n, bare := t.values["time"].(int64); bare && n >= 500 {
		t.warn(`[limits]: time = %d means seconds; write "%dms" for milliseconds`, n, n)
	}
	factors, ok := t.values["time_factor"].(map[string]any)
	if !ok {
		if t.has("time_factor") {
			t.mismatch("time_factor", "a factor for each language", "{ python = 3 }")
		}
		return
	}
	t.p.Limits.TimeFactor = map[string]float64{}
	for _, language := range slices.Sorted(maps.Keys(factors)) {
		factor, ok := finiteNumber(factors[language])
		if !ok || factor < 0.01 || factor > 1000 {
			t.fail("time_factor", "write it like time_factor = { python = 3 }", "expected a number from 0.01 to 1000 for %.40q, found %s", language, value.DescribeTOML(factors[language]))
		}
		t.p.Limits.TimeFactor[language] = factor
	}
}
