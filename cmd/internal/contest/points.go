package contest

import "slices"

// Best is a team's score on one problem under Points. Its zero value has no attempt.
type Best struct {
	score  float64
	groups []Group
}

// Add takes a judged attempt, and returns the score so far.
func (b *Best) Add(a *Attempt) float64 {
	b.groups = slices.Grow(b.groups, max(0, len(a.Groups)-len(b.groups)))
	for _, g := range a.Groups {
		if i := slices.IndexFunc(b.groups, func(known Group) bool { return known.Name == g.Name }); i >= 0 {
			b.groups[i].Score = max(b.groups[i].Score, g.Score)
		} else {
			b.groups = append(b.groups, g)
		}
	}
	score := a.Score
	// Groups are rounded one by one, so their sum may miss the attempt's own score.
	if a.Groups != nil {
		score += sum(b.groups) - sum(a.Groups)
	}
	b.score = max(b.score, rounded(score))
	return b.score
}

func sum(groups []Group) (total float64) {
	for _, g := range groups {
		total += g.Score
	}
	return total
}
