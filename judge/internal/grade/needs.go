package grade

import (
	"slices"

	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// partNeeds knows which cases can still change the verdict or the score of one part, or the
// score of a group that reports show. Its slices have an element for each of the problem's cases.
type partNeeds struct {
	scoring *spec.Scoring
	part    int
	// scores says that they are wanted, and share that every case has its share in them.
	scores, share bool
	// strict also keeps the verdict of a group that scores nothing because it needs another.
	strict   bool
	selected []bool
	named    map[string]*spec.Group
	groups   []*spec.Group

	anyFailed bool
	// failed has the cases that did, and worthless those of them that earned no credit.
	failed, worthless []bool
	// needed has the cases that some group still counts, and decisive those whose failure
	// might change that. They are nil until the first failure.
	needed, decisive []bool
	// failing and visited hold for one update.
	failing, visited map[*spec.Group]bool
}

func newPartNeeds(s *suite.Suite, part int, until Until, strict bool) *partNeeds {
	size, scoring := len(s.Problem.Cases), &s.Problem.Scoring
	n := &partNeeds{
		scoring: scoring, part: part, scores: until == UntilScore, strict: strict, groups: append(scoring.Root.Subgroups(), &scoring.Root),
		named: map[string]*spec.Group{}, selected: make([]bool, size), failed: make([]bool, size), worthless: make([]bool, size),
	}
	for _, c := range s.Cases {
		n.selected[c.Index] = true
	}
	listed := false
	for _, g := range n.groups {
		n.named[g.Name], listed = g, listed || g.Grading.Listed && n.hasSelected(g)
	}
	n.share = !scoring.Scored || !scoring.Whole && !listed
	return n
}

func (n *partNeeds) hasSelected(g *spec.Group) bool {
	return slices.ContainsFunc(g.Members, func(m spec.Member) bool {
		return m.Group == nil && n.selected[m.Case] || m.Group != nil && !m.Group.Grading.Uncounted && n.hasSelected(m.Group)
	})
}

func (n *partNeeds) needs(index int) bool {
	return !n.anyFailed || n.scores && (n.share || n.needed[index])
}

func (n *partNeeds) see(index int, o *runner.Outcome) {
	verdict := o.Verdict
	if o.Parts != nil {
		verdict = o.Parts[n.part]
	}
	if !verdict.Failed() {
		return
	}
	n.anyFailed, n.failed[index], n.worthless[index] = true, true, o.Credit == 0
	if n.scores && !n.share && (n.decisive == nil || n.decisive[index]) {
		n.update()
	}
}

func (n *partNeeds) update() {
	n.needed, n.decisive = make([]bool, len(n.failed)), make([]bool, len(n.failed))
	n.failing, n.visited = map[*spec.Group]bool{}, map[*spec.Group]bool{}
	for _, g := range n.groups {
		if g.Grading.Listed || g == &n.scoring.Root {
			n.visit(g)
		}
		// A group without a Min learns nothing from a failure after its first.
		for _, m := range g.Members {
			if m.Group == nil && n.failed[m.Case] && g.Grading.Aggregation != spec.Min {
				break
			} else if m.Group == nil {
				n.decisive[m.Case] = true
			}
		}
	}
}

// visit marks what a group needs whose grade is wanted.
func (n *partNeeds) visit(g *spec.Group) {
	if n.visited[g] {
		return
	}
	n.visited[g] = true
	for _, name := range g.Grading.Needs {
		if needed := n.named[name]; needed != nil {
			n.visit(needed)
		}
	}
	if n.blocked(g) && !n.strict {
		return
	}
	for _, m := range g.Members {
		if m.Group == nil {
			n.needed[m.Case] = true
		} else if !m.Group.Grading.Uncounted {
			n.visit(m.Group)
		}
		if n.memberFails(m) && n.endsAt(g, m) {
			return
		}
	}
}

// endsAt says that the members after a failed one cannot change the group's grade.
func (n *partNeeds) endsAt(g *spec.Group, failed spec.Member) bool {
	switch rules := &g.Grading; {
	case rules.Break:
		return rules.Aggregation != spec.Mean || n.scoring.Weights == nil
	case !failsWithMember(rules) || rules.Verdict == spec.WorstError:
		return false
	case rules.Aggregation == spec.Min:
		onlyCases := !slices.ContainsFunc(g.Members, func(m spec.Member) bool { return m.Group != nil })
		return onlyCases && (rules.CaseScores == spec.BoundedScore || rules.CaseScores == "" && rules.Reject <= rules.Accept && n.worthless[failed.Case])
	}
	return g.Grading.Aggregation == spec.PassFail
}

func failsWithMember(rules *spec.Grading) bool {
	return rules.Verdict != spec.AlwaysAccept && !rules.AcceptIfAny && !rules.ByGrader
}

func (n *partNeeds) memberFails(m spec.Member) bool {
	if m.Group == nil {
		return n.failed[m.Case]
	}
	return !m.Group.Grading.Uncounted && n.fails(m.Group)
}

// fails says that a group will not be accepted, whatever the other cases get.
func (n *partNeeds) fails(g *spec.Group) bool {
	failing, known := n.failing[g]
	if !known {
		failing = failsWithMember(&g.Grading) && slices.ContainsFunc(g.Members, n.memberFails) || n.blocked(g) && n.hasSelected(g)
		n.failing[g] = failing
	}
	return failing
}

func (n *partNeeds) blocked(g *spec.Group) bool {
	return slices.ContainsFunc(g.Grading.Needs, func(name string) bool { return n.named[name] != nil && n.fails(n.named[name]) })
}
