package contest

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
)

func rulesFor(scoring Scoring, teams ...string) Rules {
	rules := Rules{Duration: 5 * time.Hour, Freeze: time.Hour, Penalty: 20 * time.Minute, Scoring: scoring,
		Problems: []Problem{{ID: "a", Label: "A"}, {ID: "b", Label: "B"}}}
	for _, name := range teams {
		rules.Teams = append(rules.Teams, Team{ID: name, Name: name, Hidden: name == "jury"})
	}
	return rules
}

// attemptsOf reads lines of a team, a problem, a time, a verdict or ?, and each group's score.
func attemptsOf(lines string) (attempts []Attempt) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.Fields(line)
		at, _ := ParseDuration(words[2])
		var groups []judge.Subscore
		total := 0.0
		for i, word := range words[4:] {
			group := judge.Subscore{Name: fmt.Sprint(i)}
			fmt.Sscan(word, &group.Score)
			groups, total = append(groups, group), total+group.Score
		}
		attempts = append(attempts, Attempt{Team: words[0], Problem: words[1], At: at, Result: ResultOf(judge.Verdict(strings.Trim(words[3], "?")), &total, groups)})
	}
	return attempts
}

// brief has a line for a row, with each cell as attempts+pending@minute, and ! for a first solve.
func brief(s Standings) string {
	var b strings.Builder
	for _, row := range s.Rows {
		fmt.Fprintf(&b, "\n%d %s %v %d", row.Rank, row.Team, row.Score, row.Penalty)
		for _, cell := range row.Problems {
			fmt.Fprintf(&b, " %d+%d", cell.Attempts, cell.Pending)
			if cell.Minute != nil {
				fmt.Fprintf(&b, "@%d", *cell.Minute)
			}
			if cell.First {
				b.WriteString("!")
			}
		}
	}
	return b.String()
}

func TestScoreboard(t *testing.T) {
	const freeze = `
		ann a 3:59:59.999 AC
		ann a 4:10:00 WA
		ann b 4:00:00 AC
		ann b 4:01:00 WA
		bob a 4:30:00 CE`
	for _, test := range []struct {
		name     string
		rules    Rules
		asOf     AsOf
		attempts string
		want     string
	}{
		{"penalty", rulesFor(ICPC, "ann"), AsOf{At: End}, `
			ann a 0:30:59.999 AC
			ann a 0:01:00 WA
			ann a 0:02:00 CE
			ann a 0:03:00 RE
			ann a 0:40:00 WA
			ann a 0:41:00 ?
			ann b 0:05:00 TLE`, `
			1 ann 1 70 3+0@30! 1+0`},
		{"a fault of the judge is pending, and holds back the first solve", rulesFor(ICPC, "ann", "bob"), AsOf{At: End}, `
			ann a 0:01:00 JE
			ann a 0:10:00 AC
			bob a 0:05:00 AC
			bob b 0:06:00 AC
			ann b 0:07:00 ?`, `
			1 bob 2 11 1+0@5 1+0@6!
			2 ann 1 10 1+1@10 0+1`},
		{"ties", rulesFor(ICPC, "Zoe", "dan", "Émile", "bob", "ann"), AsOf{At: End}, `
			Zoe a 0:30:01 AC
			Émile a 0:30:50 AC
			dan a 0:09:00 WA
			dan a 0:10:00 AC`, `
			1 dan 1 30 2+0@10! 0+0
			2 Émile 1 30 1+0@30 0+0
			2 Zoe 1 30 1+0@30 0+0
			4 ann 0 0 0+0 0+0
			4 bob 0 0 0+0 0+0`},
		{"outside the contest", rulesFor(ICPC, "ann", "jury"), AsOf{At: End}, `
			ann a -0:00:00.001 AC
			ann a 5:00:00 AC
			ann c 1:00:00 AC
			jury b 0:00:00 AC
			nobody b 0:00:00 AC
			ann b 4:59:59.999 AC`, `
			1 ann 1 299 0+0 1+0@299!`},
		{"frozen", rulesFor(ICPC, "ann", "bob"), AsOf{At: End, Frozen: true}, freeze, `
			1 ann 1 239 1+0@239! 0+2
			2 bob 0 0 0+1 0+0`},
		{"earlier", rulesFor(ICPC, "ann", "bob"), AsOf{At: 4 * time.Hour}, freeze, `
			1 ann 2 479 1+0@239! 1+0@240!
			2 bob 0 0 0+0 0+0`},
		{"each group's best", rulesFor(Points, "ann", "bob", "cat"), AsOf{At: End}, `
			ann a 0:10:00 WA 30 0 0
			ann a 0:20:00 TLE 0 0.1 0.2
			ann a 0:30:00 WA 10 0 0
			ann a 0:40:00 JE
			bob a 1:00:00 AC 10
			bob a 1:10:00 AC 30.3
			cat b 0:01:00 CE`, `
			1 ann 30.3 0 3+1@20 0+0
			1 bob 30.3 0 2+0@70 0+0
			3 cat 0 0 0+0 0+0`},
	} {
		if got, want := brief(Scoreboard(attemptsOf(test.attempts), test.rules, test.asOf)), strings.ReplaceAll(test.want, "\t", ""); got != want {
			t.Errorf("%s: got%s\nwant%s", test.name, got, want)
		}
	}
}

func TestGroupsThatDoNotAddUpAreNotCombined(t *testing.T) {
	var attempts []Attempt
	for _, groups := range [][]judge.Subscore{{{Name: "x", Score: 100}, {Name: "y", Score: 10}}, {{Name: "x", Score: 20}, {Name: "y", Score: 100}}} {
		attempts = append(attempts, Attempt{Team: "ann", Problem: "a", Result: ResultOf(judge.WA, new(min(groups[0].Score, groups[1].Score)), groups)})
	}
	if got := Scoreboard(attempts, rulesFor(Points, "ann"), AsOf{At: End}).Rows[0].Score; got != 20 {
		t.Errorf("the score is %v, want 20", got)
	}
}

func randomContest(seed uint64, scoring Scoring, teams, problems, count int) (attempts []Attempt, rules Rules) {
	rng := rand.New(rand.NewPCG(seed, 0))
	rules = Rules{Duration: 5 * time.Hour, Freeze: time.Hour, Penalty: 20 * time.Minute, Scoring: scoring}
	for i := range teams {
		rules.Teams = append(rules.Teams, Team{ID: fmt.Sprint(i), Name: fmt.Sprint("Team ", i)})
	}
	for i := range problems {
		rules.Problems = append(rules.Problems, Problem{ID: Label(i), Label: Label(i), MaxScore: 100})
	}
	verdicts := []judge.Verdict{judge.AC, judge.AC, judge.WA, judge.WA, judge.TLE, judge.RE, judge.CE, judge.JE}
	for i := range count {
		groups := []judge.Subscore{{Name: "small", Score: 40 * float64(rng.IntN(2))}, {Name: "large", Score: 60 * float64(rng.IntN(2))}}
		attempts = append(attempts, Attempt{
			Team: fmt.Sprint(rng.IntN(teams)), Problem: Label(rng.IntN(problems)), At: rules.Duration / time.Duration(count) * time.Duration(i),
			Result: ResultOf(verdicts[rng.IntN(len(verdicts))], new(groups[0].Score+groups[1].Score), groups),
		})
	}
	return attempts, rules
}

func TestFrozenStandingsIgnoreFrozenResults(t *testing.T) {
	for seed := range uint64(40) {
		attempts, rules := randomContest(seed, []Scoring{ICPC, Points}[seed%2], 8, 3, 60)
		want := Scoreboard(attempts, rules, AsOf{At: End, Frozen: true})
		for i := range attempts {
			if rules.Frozen(attempts[i].At) {
				attempts[i].Result = Result{}
			}
		}
		if got := Scoreboard(attempts, rules, AsOf{At: End, Frozen: true}); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got%s\nwant%s", seed, brief(got), brief(want))
		}
	}
}

func TestThawLeadsToTheFinalStandingsFromTheBottomUp(t *testing.T) {
	for seed := range uint64(40) {
		attempts, rules := randomContest(seed, []Scoring{ICPC, Points}[seed%2], 12, 4, 100)
		s, steps := Thaw(attempts, rules)
		lowest := len(s.Rows)
		for _, step := range steps {
			if step.From > lowest || step.To > step.From || s.Rows[step.From].TeamID != step.Row.TeamID {
				t.Fatalf("seed %d: after row %d comes %+v", seed, lowest, step)
			}
			lowest = step.From
			s.Rows = slices.Insert(slices.Delete(s.Rows, step.From, step.From+1), step.To, step.Row)
		}
		for i := range s.Rows {
			s.Rows[i].Rank = rankAt(s.Rows, i)
		}
		if want := Scoreboard(attempts, rules, AsOf{At: End}); len(steps) == 0 || !reflect.DeepEqual(s.Rows, want.Rows) {
			t.Fatalf("seed %d: got%s\nwant%s", seed, brief(s), brief(want))
		}
	}
}

func BenchmarkScoreboard(b *testing.B) {
	for _, scoring := range []Scoring{ICPC, Points} {
		attempts, rules := randomContest(1, scoring, 500, 13, 20_000)
		b.Run(string(scoring), func(b *testing.B) {
			for b.Loop() {
				Scoreboard(attempts, rules, AsOf{At: End, Frozen: true})
			}
		})
	}
}
