package clics

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// Recording is a contest as its event feed leaves it.
type Recording struct {
	Title    string
	Rules    contest.Rules
	Attempts []contest.Attempt
	// Frozen says that the feed is a public one, which ends without the freeze's results.
	Frozen bool
}

// Read takes an event feed.
func Read(feed io.Reader) (*Recording, error) {
	objects, err := replay(feed)
	if err != nil {
		return nil, err
	}
	settings := objects.byType["contest"][""]
	if settings == nil {
		return nil, human.WithHint(errors.New(`there is no event of the type "contest"`), "the feed must be whole, from its first line")
	}
	r := &Recording{Title: cmp.Or(settings.FormalName, string(settings.Name))}
	if r.Rules, err = rulesOf(settings); err != nil {
		return nil, fmt.Errorf("line %d: %w", settings.line, err)
	}
	r.Rules.Problems, r.Rules.Teams = objects.problems(), objects.teams(settings.MainGroup)
	if r.Attempts, err = objects.attempts(settings.StartTime); err != nil {
		return nil, err
	}
	if state := objects.byType["state"][""]; state != nil && state.Frozen != "" && state.Thawed == "" {
		r.Frozen = !slices.ContainsFunc(r.Attempts, func(a contest.Attempt) bool {
			return a.Verdict != "" && r.Rules.Frozen(a.At) && r.Rules.Counts(a.At)
		})
	}
	return r, nil
}

func rulesOf(settings *item) (rules contest.Rules, err error) {
	penalty := cmp.Or(string(settings.PenaltyTime), "20")
	// It was a number of minutes until 2023-06.
	if _, err := strconv.ParseFloat(penalty, 64); err == nil {
		penalty += "m"
	}
	for _, length := range []struct {
		name, text string
		into       *time.Duration
	}{
		{"duration", settings.Duration, &rules.Duration},
		{"scoreboard_freeze_duration", cmp.Or(settings.Freeze, "0"), &rules.Freeze},
		{"penalty_time", penalty, &rules.Penalty},
	} {
		if *length.into, err = contest.ParseDuration(length.text); err != nil {
			return rules, fmt.Errorf("the contest's %s: %w", length.name, err)
		}
	}
	switch settings.ScoreboardType {
	case "", scoreboardTypes[contest.ICPC]:
		rules.Scoring = contest.ICPC
	case scoreboardTypes[contest.Points]:
		rules.Scoring = contest.Points
	default:
		err = fmt.Errorf("the scoreboard_type %.40q is neither pass-fail nor score", settings.ScoreboardType)
	}
	return rules, err
}

func (c *collections) problems() (problems []contest.Problem) {
	listed := c.list("problems")
	slices.SortStableFunc(listed, func(a, b *item) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	for _, p := range listed {
		problems = append(problems, contest.Problem{ID: string(p.ID), Label: string(cmp.Or(p.Label, p.ID)), MaxScore: p.MaxScore})
	}
	return problems
}

// teams hides those that are not on the main scoreboard. 2020-03 says so of a group, the
// versions up to 2023-06 of a team, and 2026-01 names the one group that is on it.
func (c *collections) teams(mainGroup loose) (teams []contest.Team) {
	isHidden := func(id loose) bool { return c.byType["groups"][id] != nil && c.byType["groups"][id].Hidden }
	for _, t := range c.list("teams") {
		groups := append(t.Groups, t.Group)
		teams = append(teams, contest.Team{
			ID: string(t.ID), Name: string(cmp.Or(t.DisplayName, t.Name, t.ID)),
			Hidden: t.Hidden || slices.ContainsFunc(groups, isHidden) || mainGroup != "" && !slices.Contains(groups, mainGroup),
		})
	}
	return teams
}

func (c *collections) attempts(start string) (attempts []contest.Attempt, _ error) {
	judgements := c.currentJudgements()
	for _, s := range c.list("submissions") {
		at, err := contestTime(s, start)
		if err != nil {
			return nil, fmt.Errorf("line %d: the time of the submission %.40q: %w", s.line, s.ID, err)
		}
		a := contest.Attempt{ID: string(s.ID), Team: string(s.Team), Problem: string(s.Problem), At: at}
		if j := judgements[s.ID]; j != nil {
			verdict := cmp.Or(j.Verdict, j.Simplified)
			outcome, known := c.outcome(verdict)
			if !known {
				return nil, fmt.Errorf("line %d: the feed has no judgement type %.40q", j.line, verdict)
			}
			a.Result = contest.Result{Verdict: judge.Verdict(verdict), Outcome: outcome, Score: j.Score}
		}
		attempts = append(attempts, a)
	}
	return attempts, nil
}

func contestTime(s *item, start string) (time.Duration, error) {
	if s.ContestTime != "" {
		return contest.ParseDuration(s.ContestTime)
	}
	sent, err := contest.ParseTime(s.Time)
	began, startErr := contest.ParseTime(start)
	return sent.Sub(began), cmp.Or(err, startErr)
}

// currentJudgements returns the finished judgement that counts, by submission. Before
// 2026-01 no property marks it, and it is the one that began last.
func (c *collections) currentJudgements() map[loose]*item {
	current := map[loose]*item{}
	for _, j := range c.list("judgements") {
		if j.Verdict == "" && j.Simplified == "" || isFalse(j.Current) || isFalse(j.Valid) {
			continue
		}
		if other := current[j.Submission]; other == nil || !beganBefore(j, other) {
			current[j.Submission] = j
		}
	}
	return current
}

func isFalse(b *bool) bool { return b != nil && !*b }

func beganBefore(a, b *item) bool {
	first, errA := contest.ParseTime(a.StartTime)
	second, errB := contest.ParseTime(b.StartTime)
	return errA == nil && errB == nil && first.Before(second)
}

// outcome goes by the contest's own judgement types, or by the usual ones if it has none.
func (c *collections) outcome(verdict loose) (_ contest.Outcome, known bool) {
	kind := c.byType["judgement-types"][verdict]
	if len(c.byType["judgement-types"]) == 0 {
		kind = &item{Solved: verdict == "AC"}
	}
	switch {
	case verdict == "JE":
		return contest.Pending, true
	case kind == nil:
		return contest.Pending, false
	case kind.Solved:
		return contest.Accepted, true
	case isFalse(kind.Penalty) || kind.Penalty == nil && verdict == "CE":
		return contest.Ignored, true
	}
	return contest.Rejected, true
}
