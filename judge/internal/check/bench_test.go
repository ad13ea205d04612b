package check

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/spec"
)

func table(rows int, format string) string {
	var b strings.Builder
	for i := range rows {
		fmt.Fprintf(&b, format, i*7919, float64(i)/7)
	}
	return b.String()
}

func BenchmarkOutput(b *testing.B) {
	const rows = 500_000
	answer := table(rows, "%d %.6f\n")
	for _, bench := range []struct {
		name      string
		check     spec.Check
		got, want string
	}{
		{"tiny", tokens, "3", "3\n"},
		{"identical", tokens, answer, answer},
		{"crlf", tokens, table(rows, "%d %.6f\r\n"), answer},
		{"lines", lines, table(rows, "%d %.6f \n"), answer},
		{"tolerance", within(tokens, 1e-5), table(rows, "%d %.8f\n"), answer},
		{"unordered", unordered, answer, answer},
	} {
		b.Run(bench.name, func(b *testing.B) {
			got, want := section(bench.got), section(bench.want)
			b.SetBytes(got.Size())
			b.ReportAllocs()
			for b.Loop() {
				if m, err := Output(bench.check, got, want); m != nil || err != nil {
					b.Fatal(m, err)
				}
			}
		})
	}
}

func BenchmarkPartsAfterNoise(b *testing.B) {
	output := "Part 1: 36\n" + table(500_000, "%d %.6f\n")
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		partTexts(b, []string{`^path len: (\d+)`}, -1, output)
	}
}

func TestMemoryDoesNotGrowWithTheOutput(t *testing.T) {
	line := strings.Repeat("x", 4<<20)
	got, want := section(line+"a\n"), section(line+"b\n")
	for _, c := range []spec.Check{within(tokens, 1), lines, exact, unordered} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		m, err := Output(c, got, want)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; m == nil || err != nil || used > 1<<20 {
			t.Errorf("%s: %v, %v, with %d bytes", c.Kind, m, err, used)
		}
	}
}
