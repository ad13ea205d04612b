package check

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestPlainNumberRoundsAsParseFloat(t *testing.T) {
	rng, read := rand.New(rand.NewPCG(1, 2)), 0
	for range 100_000 {
		digits := strconv.FormatUint(rng.Uint64()>>rng.IntN(64), 10)
		point := rng.IntN(len(digits) + 1)
		token := []string{"", "-", "00", "-."}[rng.IntN(4)] + digits[:point] + []string{".", ".", "", "e"}[rng.IntN(4)] + digits[point:]
		got, length := plainNumber([]byte(token + "\n"))
		if length == 0 {
			continue
		}
		read++
		if want, err := strconv.ParseFloat(token, 64); err != nil || length != len(token) || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s is read as %v, in %d bytes", token, got, length)
		}
	}
	if read < 30_000 {
		t.Errorf("only %d were plain", read)
	}
}

func TestOneWrongNumberAmongCloseOnes(t *testing.T) {
	const rows = 6000 // They fill two buffers.
	answer, output := table(rows, "%d %.6f\n"), table(rows, "%d %.8f\n")
	for row := 1; row < rows; row += 37 {
		right := fmt.Sprintf("\n%d %.8f\n", row*7919, float64(row)/7)
		for _, wrong := range []string{fmt.Sprintf("\n%d %.8f\n", row*7919, float64(row)/7*1.001), strings.TrimSuffix(right, "\n") + "x\n"} {
			m, err := Output(within(tokens, 1e-5), section(strings.Replace(output, right, wrong, 1)), section(answer))
			if m == nil || err != nil || !strings.Contains(m.Message, strings.Fields(wrong)[1]) {
				t.Fatalf("with %q: %v, %v", wrong, m, err)
			}
		}
	}
}
