package report

import (
	"fmt"
	"math"
	"strconv"
)

// Bytes shows a size in the largest unit that it fills, to two or three digits.
func Bytes(n int64) string {
	size, unit := float64(n), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		// 1010 KiB would be too wide for its column, but 1000 MiB is someone's limit.
		if size < 999.5 || size < 1024 && unit == "MiB" {
			break
		}
		size, unit = size/1024, larger
	}
	if size < 10 {
		return decimal(size, 1) + " " + unit
	}
	return decimal(size, 0) + " " + unit
}

func millis(ms float64) string {
	switch {
	case ms < 9.95:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 999.5:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.2f s", ms/1000)
}

func decimal(x float64, places int) string {
	scale := math.Pow10(places)
	return strconv.FormatFloat(math.Round(x*scale)/scale, 'f', -1, 64)
}
