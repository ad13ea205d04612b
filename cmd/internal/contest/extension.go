package contest

import (
	"cmp"
	"slices"
	"time"
)

const (
	// An extension shows in this many teams at least, and in this share of those that submitted.
	minLateTeams, lateTeamShare = 5, 10
	// maxPause is the longest that a running contest's last minutes go without a submission.
	maxPause = 5 * time.Minute
)

// UnrecordedEnd returns when a contest ended whose record does not say that it was
// extended: many teams went on being judged, with no pause. For any other it returns 0.
func UnrecordedEnd(attempts []Attempt, rules Rules) time.Duration {
	last, late, all := rules.Duration, map[string]bool{}, map[string]bool{}
	for _, a := range slices.SortedFunc(slices.Values(attempts), func(a, b Attempt) int { return cmp.Compare(a.At, b.At) }) {
		if all[a.Team] = true; a.At >= rules.Duration && a.At-last <= maxPause && a.Outcome != Pending {
			last, late[a.Team] = a.At, true
		}
	}
	if len(late) < max(minLateTeams, len(all)/lateTeamShare) {
		return 0
	}
	return last.Truncate(time.Minute) + time.Minute
}
