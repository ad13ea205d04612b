package judge

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/icpc"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

const graderRole = "grader"

// applyPackageRules replaces a result's score and expectation with the package's.
func (g *grading) applyPackageRules(ctx context.Context, r *Result) {
	if g.Package == nil || g.options.trial != nil {
		return
	}
	defer g.applyTag(r)
	name, scored := ownName(g.submission), g.Package.Scoring.Scored
	r.MaxScore = g.maxScore()
	if g.refused != nil || r.Verdict == JE {
		if r.Verdict == CE {
			r.Score = new(0.0)
		}
		r.AsExpected = r.Verdict == CE && icpc.ExpectsCompileError(name)
		return
	}
	runs := make([]icpc.Run, len(g.Cases))
	for i, index := range g.caseIndexes() {
		runs[index] = icpc.Run{Verdict: r.Cases[i].Verdict, Feedback: g.outcomes[i].Feedback}
	}
	total, err := icpc.Score(g.Problem, runs, func(args []string, stdin string) (string, error) { return g.runGrader(ctx, args, stdin) })
	if err != nil {
		r.Verdict, r.Message, r.Score, r.AsExpected, r.Mistake = JE, validText(err.Error()), nil, false, ""
		return
	}
	if scored {
		score := packageSubscore(total.GroupGrade).Score
		r.Score, r.Groups = &score, nil
		for _, group := range total.Groups {
			if group.Shown {
				r.Groups = append(r.Groups, packageSubscore(group))
			}
		}
	}
	expectation := icpc.Expect(g.Problem, name, runs, total)
	r.AsExpected, r.Message = expectation.Met, expectation.Remark
	if r.Verdict == AC && total.Verdict != AC {
		r.Verdict, r.Message = total.Verdict, "every case is AC, but the package's grader gives "+string(total.Verdict)
	}
}

// applyTag lets one of the package's own submissions list its verdicts as DOMjudge does.
func (g *grading) applyTag(r *Result) {
	if !r.AsExpected && r.Folder != "" && slices.Contains(icpc.Tagged(g.submission.Files), r.Verdict) {
		r.AsExpected = true
		if r.Verdict != CE {
			r.Message = "its source lists this verdict under @EXPECTED_RESULTS@"
		}
	}
}

func packageSubscore(g icpc.GroupGrade) Subscore {
	return Subscore{Name: g.Name, Verdict: g.Verdict, Score: g.Score, MaxScore: g.Max}.rounded()
}

// caseIndexes gives each selected case's place among all of the problem's.
func (p *paper) caseIndexes() []int {
	var indexes []int
	for i := range p.Cases {
		if n := len(indexes); n < len(p.cases) && p.cases[n].Case == &p.Cases[i] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// runGrader runs the package's grader, which gives the same for the same results.
func (g *grading) runGrader(ctx context.Context, args []string, stdin string) (string, error) {
	grader, err := g.author(ctx, graderRole, g.Package.Scoring.Grader)
	if err != nil {
		return "", err
	}
	log := g.judge.cache.Log(cache.NewKey(graderRole, grader.key))
	defer log.Close()
	key := cache.StableKey(args, stdin)
	if printed, ok := recall[string](g, log, key); ok {
		return printed, nil
	}
	printed := &blob.Ends{Keep: printedEnds}
	err = g.judge.pool.Do(ctx, func(s *seat) error {
		r, err := grader.run(ctx, s.checkerSlot, checkerLimits(0), args, func(c *sandbox.Command) {
			c.Stdin, c.Stdout = sandbox.Content{Data: []byte(stdin)}, printed
		})
		if err == nil && !r.succeeded() {
			err = errors.New(grader.failure(r))
		}
		return err
	})
	if err == nil {
		remember(log, key, strings.TrimSpace(string(printed.Bytes())))
	}
	return strings.TrimSpace(string(printed.Bytes())), err
}

// stopAfter leaves out what a failed case makes needless. Under FailFast a scored
// package loses only the rest of the group, so that its score is still the true one.
// The caller holds the lock.
func (g *grading) stopAfter(i int, verdict Verdict) {
	switch {
	case verdict == JE || verdict == TLE && g.options.trial != nil:
		g.last = min(g.last, i)
	case verdict == AC || !g.options.FailFast:
	case g.Package == nil || !g.Package.Scoring.Scored:
		g.last = min(g.last, i)
	default:
		indexes := g.caseIndexes()
		end, _ := slices.BinarySearch(indexes, icpc.Moot(g.Package, indexes[i]))
		for later := i + 1; later < end; later++ {
			g.moot[later] = true
		}
	}
}

// distinct puts together the cases of a package that ask the same, as groups that
// share their cases do. Any other problem's cases stay alone.
func (g *grading) distinct(cases []int) [][]int {
	var sets [][]int
	index := map[cache.Key]int{}
	for _, i := range cases {
		if at, ok := index[g.caseKeys[i]]; ok && g.Package != nil {
			sets[at] = append(sets[at], i)
		} else {
			index[g.caseKeys[i]], sets = len(sets), append(sets, []int{i})
		}
	}
	return sets
}

// copied returns the outcome for another case that asks the same.
func (o outcome) copied() *outcome {
	if o.Detail != nil {
		detail := *o.Detail
		o.Detail = &detail
	}
	return &o
}
