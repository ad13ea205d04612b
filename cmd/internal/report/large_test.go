package report

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

// largeClass has 3,000 submissions on 200 cases. Only s1234 fails the second case.
func largeClass() *Report {
	common, odd := pupil("sum", "", strings.Repeat("...W", 50)), pupil("sum", "", strings.Repeat(".W", 100))
	for i := 12; i < len(common.Cases); i++ {
		common.Cases[i].Detail = nil
	}
	results := make([]judge.Result, 3000)
	for i := range results {
		if results[i] = common; i == 1234 {
			results[i] = odd
		}
		results[i].Submission = fmt.Sprintf("s%d.py", i)
	}
	r := reportOn(results...)
	r.Sources = slices.Repeat([][]judge.File{{{Name: "sum.py", Data: []byte("# 😀 <b>\x1b\r\n\r\nif x:\r\n\tprint(\"é\", 42)\r\n")}}}, len(results))
	return r
}

// heapMeter is a writer that notes the live heap after each MiB.
type heapMeter struct{ written, peak uint64 }

func (m *heapMeter) Write(p []byte) (int, error) {
	if before := m.written; before == 0 || before>>20 != (before+uint64(len(p)))>>20 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		m.peak = max(m.peak, stats.HeapAlloc)
	}
	m.written += uint64(len(p))
	return len(p), nil
}

func TestLargeReportsStream(t *testing.T) {
	r := largeClass()
	r.Results = r.Results[:1000]
	for name, format := range map[string]func(io.Writer, *Report) error{"JUnit": JUnit, "HTML": HTML} {
		var m heapMeter
		if err := format(&m, r); err != nil || m.peak > 12<<20 {
			t.Errorf("%s held %d bytes: %v", name, m.peak, err)
		}
		if name == "HTML" && m.written > 3<<20 {
			t.Errorf("the page has %d bytes", m.written)
		}
	}
}
