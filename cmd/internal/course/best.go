package course

import (
	"math"

	"github.com/gavel/gavel/judge"
)

// Best is the best of one person's scores on a problem. The parts of a puzzle may come
// from different programs, so there each part's best counts.
type Best struct {
	whole *float64
	parts map[string]judge.Subscore
}

// Add takes in a submission.
func (b *Best) Add(score float64, parts []judge.Subscore) {
	if b.whole == nil || score > *b.whole {
		b.whole = &score
	}
	if b.parts == nil && parts != nil {
		b.parts = map[string]judge.Subscore{}
	}
	for _, part := range parts {
		if part.Score >= b.parts[part.Name].Score {
			b.parts[part.Name] = part
		}
	}
}

// Score is nil until there is a submission.
func (b *Best) Score() *float64 {
	sum, full := 0.0, true
	for _, part := range b.parts {
		sum, full = sum+part.Score, full && part.Score == part.MaxScore
	}
	// Each part's score is rounded, so their sum may be slightly off the total.
	if b.whole == nil || sum <= *b.whole+0.01*float64(len(b.parts)) {
		return b.whole
	}
	if sum = round(sum); full {
		sum = wholePoints(sum, len(b.parts))
	}
	return &sum
}

// MaxScore returns the points of a problem with that many parts, from a result on some of them.
func MaxScore(resultMax float64, judged, parts int) float64 {
	if judged == 0 || judged >= parts {
		return resultMax
	}
	return wholePoints(resultMax*float64(parts)/float64(judged), parts)
}

// wholePoints makes 100 of three times 33.33.
func wholePoints(sum float64, parts int) float64 {
	if math.Abs(sum-math.Round(sum)) <= 0.005*float64(parts) {
		return math.Round(sum)
	}
	return round(sum)
}
