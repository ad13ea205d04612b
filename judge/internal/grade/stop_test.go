package grade

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/score"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// trial is a problem, and what a submission would get on each selected case.
type trial struct {
	suite    *suite.Suite
	outcomes []runner.Outcome
}

// grade plays runs that end in any order, several at a time, and returns how many there were.
func (tr trial) grade(rng *rand.Rand, jobs int, options Options) (r *Result, runs int) {
	g := &grading{suite: tr.suite, options: options, submission: spec.Submission{Name: "own/a.py", Folder: "own"}}
	g.cases = g.blankCases()
	for g.replan(); len(g.pending()) > 0; g.replan() {
		waiting := g.pending()
		i := waiting[rng.IntN(min(jobs, len(waiting)))].cases[0]
		g.cases[i].Outcome, runs = tr.outcomes[i], runs+1
	}
	return g.result(context.Background()), runs
}

func newTrial(p *spec.Problem, outcomes []runner.Outcome, selected func() bool) trial {
	// This grader's answer changes with anything that it is told.
	tr := trial{suite: &suite.Suite{Problem: p, Grader: func(_ context.Context, _ bool, _ []string, stdin string) (string, error) {
		sum := crc32.ChecksumIEEE([]byte(stdin))
		return fmt.Sprint([]string{"AC ", "WA ", "TLE "}[sum%3], sum%50), nil
	}}}
	for i := range p.Cases {
		if p.Cases[i].Name = fmt.Sprintf("%d/%d", i%2, i); i == 0 || selected() {
			tr.suite.Cases = append(tr.suite.Cases, &suite.Case{Case: &runner.Case{Name: p.Cases[i].Name}, Index: i})
			tr.outcomes = append(tr.outcomes, outcomes[i])
		}
	}
	return tr
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// drawTree mixes the rules of all formats. Its cases are in order, and some also serve other groups.
func drawTree(rng *rand.Rand, p *spec.Problem) {
	var done []string
	plain := rng.IntN(3) == 0
	var draw func(name string, depth int) *spec.Group
	draw = func(name string, depth int) *spec.Group {
		g := &spec.Group{Name: name}
		for i := range 1 + rng.IntN(4) {
			if depth < 2 && rng.IntN(depth*3+2) < 2 {
				g.Members = append(g.Members, spec.Member{Group: draw(fmt.Sprint(name, i, "."), depth+1)})
			} else if len(p.Cases) > 0 && !plain && rng.IntN(5) == 0 {
				g.Members = append(g.Members, spec.Member{Case: rng.IntN(len(p.Cases))})
			} else {
				g.Members, p.Cases = append(g.Members, spec.Member{Case: len(p.Cases)}), append(p.Cases, spec.Case{})
			}
		}
		rules := &g.Grading
		*rules = spec.Grading{
			Points: 10, Accept: pick(rng, 10.0, 3), Reject: pick(rng, 0.0, 0, 1, 5), Break: rng.IntN(3) == 0 || plain && rng.IntN(2) == 0, Listed: p.Scoring.Scored && depth > 0 && rng.IntN(4) > 0,
			Aggregation: pick(rng, spec.Sum, spec.Mean, spec.Min, spec.Max, spec.PassFail, spec.PassFail), Verdict: pick(rng, "", "", spec.WorstError),
			CaseScores: pick(rng, "", "", spec.AnyScore),
		}
		if rules.Aggregation == spec.Min && rng.IntN(2) == 0 {
			rules.CaseScores, rules.Ceiling = spec.BoundedScore, new(1e9)
		}
		if !plain {
			rules.Verdict, rules.AcceptIfAny = pick(rng, rules.Verdict, rules.Verdict, rules.Verdict, spec.AlwaysAccept), rng.IntN(8) == 0
			rules.Uncounted, rules.ByGrader = depth > 0 && rng.IntN(8) == 0, p.Scoring.Grader != nil && rng.IntN(2) == 0
			if len(done) > 0 && rng.IntN(2) == 0 {
				rules.Needs, rules.Blocked = []string{pick(rng, done...)}, pick(rng, "", spec.SKIP)
			}
		}
		done = append(done, name)
		return g
	}
	p.Scoring = spec.Scoring{Scored: rng.IntN(4) > 0, Best: new(10.0), Grader: pick(rng, nil, nil, nil, &spec.Program{})}
	p.Scoring.Whole = p.Scoring.Scored && rng.IntN(2) == 0
	p.Scoring.Root = *draw("", 0)
}

// drawSubtasks lets a group need any other, earlier or later.
func drawSubtasks(rng *rand.Rand, p *spec.Problem) {
	names := []string{"a", "b", "c", "d"}
	rng.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	var subtasks []spec.Subtask
	for i, name := range names {
		needs := each.Filter(names[:i], func(string) bool { return rng.IntN(3) == 0 })
		subtasks = append(subtasks, spec.Subtask{Name: name, Points: 25, Each: rng.IntN(4) == 0, Needs: needs})
	}
	for range 12 {
		p.Cases = append(p.Cases, spec.Case{Groups: each.Filter(names, func(string) bool { return rng.IntN(3) == 0 })})
	}
	if p.Scoring = spec.SumOf(subtasks[:pick(rng, 0, 4, 4, 4, 4)], p.Cases); rng.IntN(3) == 0 {
		p.Scoring.Weights = each.Map(p.Cases, func(spec.Case) float64 { return pick(rng, 1.0, 2) })
	}
}

func drawRule(rng *rand.Rand) spec.Rule {
	failure := pick(rng, spec.WA, spec.TLE, spec.RE)
	some := []spec.Verdict{spec.AC, failure, pick(rng, spec.WA, spec.TLE, spec.RE)}
	return pick(rng,
		spec.Rule{Overall: failure},
		spec.Rule{Partial: pick(rng, spec.SomePoints, spec.GroupsAccept, spec.NeverPartial)},
		spec.Rule{Permitted: some, Required: some[1:2], Cases: pick(rng, "", "0", "1")},
		spec.Rule{Required: some[1:], Message: pick(rng, "", "odd"), Cases: pick(rng, "", "1")},
		spec.Rule{Permitted: some, Required: some[1:2], RequiredFirst: true, Excuses: map[spec.Verdict]string{failure: "excused"}},
		spec.Rule{Permitted: some[:1], WantsBest: true, Excuses: map[spec.Verdict]string{spec.AC: "excused"}},
		spec.Rule{Score: &[2]float64{5, 40}, Cases: pick(rng, "", "0.")},
		spec.Rule{Groups: map[string][]spec.Verdict{pick(rng, "a", "0."): some[1:], "b": some[:2]}},
	)
}

func drawTrial(rng *rand.Rand) trial {
	p := &spec.Problem{}
	if pick(rng, drawTree, drawTree, drawSubtasks)(rng, p); rng.IntN(6) == 0 {
		p.Parts = []string{"1", "2"}
	}
	for range rng.IntN(3) {
		p.Expectations.Rules = append(p.Expectations.Rules, drawRule(rng))
	}
	odds, all := 2+rng.IntN(8), rng.IntN(4) > 0
	verdict := func() spec.Verdict {
		if rng.IntN(odds) > 0 {
			return spec.AC
		}
		return pick(rng, spec.WA, spec.WA, spec.TLE, spec.TLE, spec.RE, spec.MLE)
	}
	return newTrial(p, each.Map(p.Cases, func(spec.Case) runner.Outcome {
		o := runner.Outcome{Verdict: verdict(), Feedback: spec.Feedback{Message: pick(rng, "", "", "odd")}}
		if o.Verdict == spec.WA && p.Parts != nil {
			o.Parts = pick(rng, []spec.Verdict{spec.AC, spec.WA}, []spec.Verdict{spec.WA, spec.AC})
		} else if o.Verdict == spec.WA {
			o.Credit = pick(rng, 0, 0, 0.5)
		} else if o.Verdict == spec.AC {
			o.Feedback.Score = pick(rng, nil, new("2"))
		}
		return o
	}), func() bool { return all || rng.IntN(2) == 0 })
}

func TestLeavingOutCasesChangesNothing(t *testing.T) {
	scores := func(r *Result) any {
		return []any{*r.Score, r.MaxScore, r.Parts, each.Map(r.Groups, func(g score.Grade) float64 { return g.Score })}
	}
	verdicts := func(r *Result) any {
		return []any{r.Verdict, r.AsExpected, each.Map(r.Parts, func(g score.Grade) spec.Verdict { return g.Verdict })}
	}
	shortened := map[Until]int{}
	const trials = 3000
	for seed := range uint64(trials) {
		rng := rand.New(rand.NewPCG(seed, 0))
		tr := drawTrial(rng)
		full, all := tr.grade(rng, 1, Options{})
		if !full.Ran() {
			continue
		}
		for _, until := range []Until{UntilScore, UntilSettled, UntilVerdict} {
			lazy, runs := tr.grade(rng, 1, Options{Until: until})
			if runs < all {
				shortened[until]++
			}
			if !reflect.DeepEqual(verdicts(lazy), verdicts(full)) || !lazy.Unscored && !reflect.DeepEqual(scores(lazy), scores(full)) {
				t.Fatalf("seed %d, until %d:\n%+v\nin full:\n%+v", seed, until, lazy, full)
			}
			if lazy.Unscored && until.forProblem(tr.suite.Problem) == UntilScore {
				t.Fatalf("seed %d, until %d: there is no score", seed, until)
			}
		}
		options := Options{Until: Until(rng.IntN(4)), MaxTimeouts: rng.IntN(3), FailFast: rng.IntN(4) == 0}
		inOrder, _ := tr.grade(rng, 1, options)
		if mixed, _ := tr.grade(rng, 8, options); !reflect.DeepEqual(inOrder, mixed) {
			t.Fatalf("seed %d, %+v, in order:\n%+v\nout of order:\n%+v", seed, options, inOrder, mixed)
		}
		if found, _ := tr.grade(rng, 8, Options{AnyFailure: true}); found.Ran() && (found.Verdict == spec.AC) != (full.Verdict == spec.AC) {
			t.Fatalf("seed %d: any failure gives %s, and all cases %s", seed, found.Verdict, full.Verdict)
		}
	}
	if shortened[UntilScore] < trials/10 || shortened[UntilVerdict] <= shortened[UntilSettled] || shortened[UntilSettled] <= shortened[UntilScore] {
		t.Errorf("of %d trials, these left out a case: %v", trials, shortened)
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	subtasks := []spec.Subtask{{Name: "a", Points: 20}, {Name: "b", Points: 30, Needs: []string{"a"}}, {Name: "c", Points: 40}, {Name: "e", Points: 10, Each: true}}
	letters := map[rune]spec.Verdict{'.': spec.AC, 'W': spec.WA, 'T': spec.TLE, '-': spec.SKIP}
	for _, c := range []struct {
		groups, outcomes, want string
		options                Options
	}{
		{"a a a b b c c", ".W.....", ".W---..", Options{Until: UntilScore}},
		{"a ac a b c c", "W.....", "W.--..", Options{Until: UntilScore}},
		{"a ac a b c c", ".W....", ".W----", Options{Until: UntilScore}},
		{"- - e e e", "W.W.W", "W-W.W", Options{Until: UntilScore}},
		{"e e c c", ".W..", ".W--", Options{Until: UntilVerdict}},
		{"e e e e e e e", "T.TTT..", "T.TT---", Options{MaxTimeouts: 2}},
		{"a a c c e e", "TTTT..", "T-T---", Options{Until: UntilScore, MaxTimeouts: 2}},
		{"e e", "TT", "TT", Options{MaxTimeouts: 2}},
	} {
		p := &spec.Problem{Cases: each.Map(strings.Fields(c.groups), func(names string) spec.Case {
			return spec.Case{Groups: strings.Split(names, "")}
		})}
		p.Scoring = spec.SumOf(subtasks, p.Cases)
		outcomes := each.Map([]rune(c.outcomes), func(letter rune) runner.Outcome { return runner.Outcome{Verdict: letters[letter]} })
		r, runs := newTrial(p, outcomes, func() bool { return true }).grade(rand.New(rand.NewPCG(0, 0)), 1, c.options)
		got := each.Map(r.Cases, func(c CaseResult) spec.Verdict { return c.Verdict })
		left := strings.Count(c.want, "-")
		if !slices.Equal(got, each.Map([]rune(c.want), func(letter rune) spec.Verdict { return letters[letter] })) ||
			runs != len(got)-left || r.GaveUp != (c.options.MaxTimeouts > 0 && left > 0) {
			t.Errorf("%+v: %v in %d runs, %q", c, got, runs, r.Message)
		}
	}
}
