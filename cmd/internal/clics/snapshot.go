package clics

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/judge"
)

// settleTime lets a submission that was received just before the end reach the record,
// before clients are told that there will be no more.
const settleTime = 2 * time.Second

// Snapshot is a contest at one moment, with nothing hidden.
type Snapshot struct {
	*contest.Record
	Now       time.Time
	Languages []judge.Language
	// Loaded has the contest's problems by their slugs, as far as they load.
	Loaded map[string]*judge.Problem
}

// An object is what an endpoint answers, with those who may see it.
type object struct {
	key
	audience string
	// forJury, if not nil, is what the jury sees in place of data.
	data, forJury any
}

type key struct{ kind, id string }

// Contest returns the contest's own object, which is public.
func (s Snapshot) Contest() any {
	c := contestObject{ID: s.ID, Name: s.Title, FormalName: s.Title, StartTime: momentOf(s.Start),
		Duration: span(s.Duration), Freeze: span(s.Freeze), ScoreboardType: scoreboardTypes[s.Scoring]}
	if s.Scoring == contest.ICPC {
		c.Penalty = new(span(s.Penalty))
	}
	return c
}

// Unjudged counts the attempts that wait for their first result.
func (s Snapshot) Unjudged() (count int) {
	for i := range s.Attempts {
		if a := &s.Attempts[i]; a.Verdict == "" && s.Counts(a.At) {
			count++
		}
	}
	return count
}

// NextState returns when the clock next changes the state, or the zero time.
func (s Snapshot) NextState() time.Time {
	for _, t := range []time.Time{s.Start, s.End().Add(-s.Freeze), s.End(), s.End().Add(settleTime)} {
		if t.After(s.Now) {
			return t
		}
	}
	return time.Time{}
}

// hidesResults reports whether the freeze's results are for the jury alone.
func (s Snapshot) hidesResults() bool { return s.Thawed.IsZero() || s.Now.Before(s.End()) }

// state calls a contest final once it has ended, is judged, and is no longer frozen.
func (s Snapshot) state() state {
	passed := func(t time.Time) moment {
		if t.After(s.Now) {
			return 0
		}
		return momentOf(t)
	}
	st := state{Started: passed(s.Start), Ended: passed(s.End())}
	if s.Freeze > 0 {
		if st.Frozen = passed(s.End().Add(-s.Freeze)); s.hidesResults() {
			return st
		}
		st.Thawed = max(momentOf(s.Thawed), st.Ended+1)
	}
	if passed(s.End().Add(settleTime)) == 0 || s.Unjudged() > 0 {
		return st
	}
	// The specification wants each of these to be later than the one before.
	st.Finalized = max(st.Ended+1, st.Thawed)
	for i := range s.Attempts {
		if a := &s.Attempts[i]; s.Counts(a.At) {
			st.Finalized = max(st.Finalized, momentOf(s.Start.Add(a.Judged)))
		}
	}
	st.EndOfUpdates = st.Finalized + 1
	return st
}

// objects returns all that the API has, each after those that it refers to.
func (s Snapshot) objects() []object {
	st := s.state()
	list := make([]object, 0, 100+len(s.Teams)+2*len(s.Attempts))
	list = append(list, object{key: key{kind: "contest"}, data: s.Contest()})
	for _, t := range judgementTypes {
		list = append(list, object{key: key{"judgement-types", t.ID}, data: t})
	}
	for _, l := range s.languages() {
		list = append(list, object{key: key{"languages", l.ID}, data: l})
	}
	// These have the ID of each that attempts and clarifications may refer to.
	problems, teams := map[string]string{}, map[string]bool{}
	opened := everyone
	if st.Started == 0 {
		opened = juryOnly
	}
	for i, p := range s.Problems {
		problems[p.ID] = contest.Identifier(p.ID)
		list = append(list, object{key: key{"problems", problems[p.ID]}, audience: opened, data: s.problem(i)})
	}
	for _, t := range s.Teams {
		teams[t.ID] = true
		list = append(list, object{key: key{"teams", t.ID}, data: team{ID: t.ID, Name: t.Name, Label: t.ID, Hidden: t.Hidden}})
	}
	current := object{key: key{kind: "state"}, data: st}
	if st.EndOfUpdates == 0 {
		list = append(list, current)
	}
	list = s.appendAttempts(list, problems, teams, opened)
	list = s.appendClarifications(list, problems, teams, opened)
	if st.EndOfUpdates != 0 {
		list = append(s.appendAwards(list), current)
	}
	return list
}

func languageID(id string) string { return cmp.Or(languageIDs[id], id) }

// languages also has any that an attempt was sent in and the board no longer knows.
func (s Snapshot) languages() (list []language) {
	known := map[string]bool{}
	add := func(l judge.Language) {
		known[l.ID] = true
		extensions := []string{}
		for _, extension := range l.Extensions {
			extensions = append(extensions, strings.TrimPrefix(extension, "."))
		}
		list = append(list, language{ID: languageID(l.ID), Name: l.Name, Extensions: extensions})
	}
	for _, l := range s.Languages {
		add(l)
	}
	for i := range s.Attempts {
		if id := s.Attempts[i].Language; !known[id] {
			add(judge.Language{ID: id, Name: id})
		}
	}
	return list
}

func (s Snapshot) problem(place int) problem {
	p := s.Problems[place]
	o := problem{ID: contest.Identifier(p.ID), Label: p.Label, Name: p.ID, Ordinal: place, RGB: p.Color}
	if s.Scoring == contest.Points {
		o.MaxScore = score{p.MaxScore, true}
	}
	if loaded := s.Loaded[p.ID]; loaded != nil {
		o.Name, o.Cases = cmp.Or(loaded.Title, p.ID), len(loaded.Cases())
		o.TimeLimit, o.MemoryLimit = float64(loaded.Limits.Time.Milliseconds())/1000, loaded.Limits.Memory>>20
	}
	return o
}

func (s Snapshot) appendAttempts(list []object, problems map[string]string, teams map[string]bool, opened string) []object {
	bests := map[[2]string]contest.Best{}
	hidden := s.hidesResults()
	for _, a := range contest.InOrder(s.Attempts) {
		problem := problems[a.Problem]
		if problem == "" || !teams[a.Team] || !s.Counts(a.At) {
			continue
		}
		public := submission{ID: a.ID, Language: languageID(a.Language), Problem: problem, Team: a.Team,
			Time: momentOf(s.Start.Add(a.At)), ContestTime: span(a.At)}
		whole := public
		whole.Files = archive("contests/" + s.ID + "/submissions/" + a.ID + "/files")
		list = append(list, object{key{"submissions", a.ID}, opened, public, whole})
		if a.Verdict == "" {
			continue
		}
		j, audience := s.judgement(a, bests), opened
		if hidden && s.Frozen(a.At) {
			audience = juryOnly
		}
		list = append(list, object{key: key{"judgements", j.ID}, audience: audience, data: j})
	}
	return list
}

func (s Snapshot) judgement(a *contest.Attempt, bests map[[2]string]contest.Best) judgement {
	ended := max(a.At, a.Judged)
	j := judgement{
		ID: a.ID + "-" + strconv.Itoa(a.Round), Submission: a.ID, Type: cmp.Or(verdictIDs[a.Verdict], a.Verdict), Current: true,
		StartTime: momentOf(s.Start.Add(a.At)), StartContestTime: span(a.At), EndTime: momentOf(s.Start.Add(ended)), EndContestTime: span(ended),
	}
	if s.Scoring != contest.Points {
		return j
	}
	// CLICS has no groups, and its tools take the best score of the accepted judgements.
	// So the score is the team's on the problem so far, and one that earns points is AC.
	if j.Score.set = true; a.Outcome == contest.Accepted || a.Outcome == contest.Rejected {
		cell := [2]string{a.Team, a.Problem}
		best := bests[cell]
		j.Score.value = best.Add(a)
		bests[cell] = best
	}
	if a.Score > 0 && slices.ContainsFunc(s.Problems, func(p contest.Problem) bool { return p.ID == a.Problem && p.MaxScore > 0 }) {
		j.Type = judge.AC
	}
	return j
}

func (s Snapshot) appendClarifications(list []object, problems map[string]string, teams map[string]bool, opened string) []object {
	audiences := map[string]string{}
	for _, c := range s.Clarifications {
		data := clarification{ID: c.ID, From: c.From, Problem: problems[c.Problem], Text: c.Text, Time: momentOf(c.At), ContestTime: span(c.At.Sub(s.Start))}
		o := object{key: key{"clarifications", c.ID}}
		if team := cmp.Or(c.From, c.To); team != "" {
			if o.audience = juryAnd(team); !teams[team] {
				continue
			} else if c.From == "" {
				data.To, data.ToTeams = team, []string{team}
			}
		}
		if c.Problem != "" && opened != everyone {
			o.audience = opened
		}
		// An answer refers to its question only for those who can see that.
		o.data = data
		if asked, known := audiences[c.ReplyTo]; known {
			if data.ReplyTo = c.ReplyTo; asked == everyone || asked == o.audience {
				o.data = data
			} else {
				o.forJury = data
			}
		}
		list, audiences[c.ID] = append(list, o), o.audience
	}
	return list
}

// appendAwards is for final standings: until then, a change of award would give results away.
func (s Snapshot) appendAwards(list []object) []object {
	rows := contest.Scoreboard(s.Attempts, s.Rules, contest.AsOf{At: contest.End}).Rows
	add := func(id, citation string, wins func(contest.Row) bool) {
		a := award{ID: contest.Identifier(id), Citation: citation, Teams: []string{}}
		for _, row := range rows {
			if wins(row) {
				a.Teams = append(a.Teams, row.TeamID)
			}
		}
		list = append(list, object{key: key{"awards", a.ID}, data: a})
	}
	add("winner", "Winner", func(row contest.Row) bool { return row.Rank == 1 && row.Score > 0 })
	for i, p := range s.Problems {
		add("first-to-solve-"+contest.Identifier(p.ID), "First to solve problem "+p.Label, func(row contest.Row) bool { return row.Problems[i].First })
	}
	return list
}
