package clics

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// day plays a contest at random, from before its start until after its thaw.
type day struct {
	Snapshot
	rng *rand.Rand
	// secret draws the results of the freeze.
	secret *rand.Rand
	log    *Log
	saved  []store.FeedEvent
}

func newDay(seed, secret uint64) *day {
	start := time.Date(2026, 11, 5, 17, 0, 0, 0, time.UTC)
	rules := contest.Rules{Duration: time.Hour, Freeze: 20 * time.Minute, Penalty: 20 * time.Minute, Scoring: []contest.Scoring{contest.ICPC, contest.Points}[seed%2],
		Problems: []contest.Problem{{ID: "maze", Label: "A", MaxScore: 100}, {ID: "über sum", Label: "B", MaxScore: 100}},
		Teams:    []contest.Team{{ID: "red", Name: "Red"}, {ID: "blue", Name: "Blue"}, {ID: "green", Name: "Green"}}}
	return &day{
		Snapshot: Snapshot{Record: &contest.Record{Contest: contest.Contest{ID: "cup", Title: "Cup", Start: start, Rules: rules}}, Now: start.Add(-5 * time.Minute)},
		rng:      rand.New(rand.NewPCG(seed, 0)), secret: rand.New(rand.NewPCG(secret, 1)), log: NewLog(nil),
	}
}

func (d *day) judge(a *contest.Attempt) {
	rng := d.rng
	if d.Frozen(a.At) {
		rng = d.secret
	}
	verdict := []judge.Verdict{judge.AC, judge.WA, judge.WA, judge.RE, judge.CE, judge.JE}[rng.IntN(6)]
	groups := []judge.Subscore{{Name: "small", Score: 40 * float64(rng.IntN(2))}, {Name: "large", Score: 60 * float64(rng.IntN(2))}}
	a.Result, a.Round, a.Judged = contest.ResultOf(verdict, new(groups[0].Score+groups[1].Score), groups), a.Round+1, d.Now.Sub(d.Start)
}

func (d *day) minute(t testing.TB) {
	d.Now = d.Now.Add(time.Minute)
	team, problem := d.Teams[d.rng.IntN(len(d.Teams))].ID, d.Problems[d.rng.IntN(2)].ID
	for i := range d.Attempts {
		if d.Attempts[i].Verdict == "" || d.rng.IntN(50) == 0 {
			d.judge(&d.Attempts[i])
		}
	}
	if at := d.Now.Sub(d.Start); d.Counts(at) {
		d.Attempts = append(d.Attempts, contest.Attempt{ID: fmt.Sprint(len(d.Attempts)), Team: team, Problem: problem, Language: "python", At: at})
	}
	switch id := fmt.Sprint(len(d.Clarifications)); d.rng.IntN(12) {
	case 0:
		d.Teams[2].Hidden = !d.Teams[2].Hidden
	case 1, 2:
		d.Clarifications = append(d.Clarifications,
			contest.Clarification{ID: id, From: team, Problem: problem, Text: "asked by " + team, At: d.Now},
			contest.Clarification{ID: id + "a", To: team, ReplyTo: id, Text: "answer for " + team, At: d.Now},
			contest.Clarification{ID: id + "b", ReplyTo: id, Problem: problem, Text: "for all", At: d.Now})
	}
	d.update(t)
}

func (d *day) update(t testing.TB) {
	if err := d.log.Update(d.Snapshot, func(events []store.FeedEvent) error {
		d.saved = append(d.saved, events...)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func (p Page) String() string {
	var b strings.Builder
	p.Write(&b)
	return b.String()
}

// follower is a client that reconnects with its last token.
type follower struct {
	Viewer
	token, feed string
	known       map[key]string
}

func (f *follower) catchUp(t *testing.T, log *Log) {
	t.Helper()
	from, err := log.Place(f.token)
	if err != nil {
		t.Fatal(err)
	}
	page := log.Page(f.Viewer, from)
	f.feed += page.String()
	for i, line := range page.lines {
		var refers map[string]any
		json.Unmarshal(line.Data, &refers)
		for property, kind := range map[string]string{"team_id": "teams", "from_team_id": "teams", "problem_id": "problems", "language_id": "languages",
			"submission_id": "submissions", "judgement_type_id": "judgement-types", "reply_to_id": "clarifications"} {
			if id, ok := refers[property].(string); ok && f.known[key{kind, id}] == "" {
				t.Fatalf("%+v got %s before its %s", f.Viewer, line.Data, property)
			}
		}
		if refers["end_of_updates"] != nil && i < len(page.lines)-1 {
			t.Fatalf("events follow the end of the updates:\n%s", page)
		}
		id, _ := refers["id"].(string)
		if line.ID != nil {
			id = *line.ID
		}
		f.known[key{line.Type, id}], f.token = string(line.Data), line.Token
	}
	for _, e := range endpoints {
		var told, listed []string
		for k, data := range f.known {
			if k.kind == e.name && data != "" {
				told = append(told, data)
			}
		}
		for _, data := range log.Collection(f.Viewer, e.name) {
			listed = append(listed, string(data))
		}
		if slices.Sort(told); !slices.Equal(told, slices.Sorted(slices.Values(listed))) {
			t.Fatalf("%+v: the feed has %q, and the endpoint %q", f.Viewer, told, listed)
		}
	}
}

func TestTheFeedTellsEachViewerTheScoreboard(t *testing.T) {
	for seed := range uint64(4) {
		d := newDay(seed, 0)
		followers := []*follower{{Viewer: Viewer{}}, {Viewer: Viewer{Team: "red"}}, {Viewer: Viewer{Jury: true}}}
		for minute := range 80 {
			switch minute {
			case 40: // a longer freeze hides results again
				d.Freeze += 10 * time.Minute
			case 70:
				d.Thawed = d.Now
			}
			if d.minute(t); minute%7 != 2 {
				continue
			}
			before := len(d.saved)
			d.log = NewLog(d.saved)
			if d.update(t); len(d.saved) != before {
				t.Fatalf("a restart added %+v", d.saved[before:])
			}
			for _, f := range followers {
				if f.known == nil {
					f.known = map[key]string{}
				}
				f.catchUp(t, d.log)
				fresh := &follower{Viewer: f.Viewer, known: map[key]string{}}
				fresh.catchUp(t, d.log)
				if d.Now.Before(d.Start) {
					continue
				}
				want := contest.Scoreboard(d.Attempts, d.Rules, contest.AsOf{At: contest.End, Frozen: !f.Jury && d.Thawed.IsZero()}).Rows
				for _, feed := range []string{f.feed, fresh.feed} {
					if got := standingsOf(t, feed).Rows; !reflect.DeepEqual(got, want) {
						t.Fatalf("seed %d, minute %d, %+v:\ngot  %+v\nwant %+v", seed, minute, f.Viewer, got, want)
					}
				}
			}
		}
		if !d.log.Page(Viewer{}, 0).Last || !strings.Contains(followers[0].feed, `"winner"`) {
			t.Error("the contest is not final")
		}
	}
}

// seenBy is all that a viewer can get, apart from the tokens, which are random.
func (d *day) seenBy(v Viewer) string {
	page := d.log.Page(v, 0)
	for i := range page.lines {
		page.lines[i].Token = ""
	}
	all := []any{page.String(), d.Scoreboard(v)}
	for _, e := range endpoints {
		all = append(all, d.log.Collection(v, e.name))
	}
	text, _ := json.Marshal(all)
	return string(text)
}

func TestNothingSecretShows(t *testing.T) {
	for seed := range uint64(4) {
		d, other := newDay(seed, 1), newDay(seed, 2)
		for range 70 {
			d.minute(t)
			other.minute(t)
			if !d.Now.Before(d.Start) {
				continue
			}
			if seen := d.seenBy(Viewer{Team: "red"}); strings.Contains(seen, "maze") || strings.Contains(seen, "sum") {
				t.Fatalf("a problem shows before the start: %s", seen)
			}
		}
		jury := Viewer{Jury: true}
		if d.seenBy(jury) == other.seenBy(jury) {
			t.Fatal("the two freezes have the same results")
		}
		for v, secrets := range map[Viewer][]string{{}: {"asked by", "answer for", "files.zip"}, {Team: "red"}: {"by blue", "for blue", "files.zip"}} {
			seen := d.seenBy(v)
			if seen != other.seenBy(v) {
				t.Errorf("seed %d: %+v can tell two freezes apart", seed, v)
			}
			for _, secret := range secrets {
				if strings.Contains(seen, secret) || !strings.Contains(d.seenBy(jury), secret) {
					t.Errorf("seed %d: %q must show to the jury, and not to %+v", seed, secret, v)
				}
			}
		}
		// The history of a start that is put off is hidden too.
		d.Start, d.Attempts = d.Now.Add(time.Hour), nil
		if d.update(t); strings.Contains(d.seenBy(Viewer{}), "maze") {
			t.Errorf("seed %d: a problem shows before the new start", seed)
		}
	}
}

func TestUpdatesEndOnlyOnceTheLastSubmissionIsJudged(t *testing.T) {
	d := newDay(0, 0)
	d.Freeze, d.Now = 0, d.End()
	ended := func() bool {
		d.update(t)
		return d.log.Page(Viewer{}, 0).Last
	}
	if ended() {
		t.Error("they ended while a submission could still be on its way to the store")
	}
	d.Now, d.Attempts = d.NextState(), []contest.Attempt{{ID: "1", Team: "red", Problem: "maze", Language: "c", At: d.Duration - 1}}
	if ended() {
		t.Error("they ended with a submission unjudged")
	}
	if d.judge(&d.Attempts[0]); !ended() {
		t.Error("they did not end")
	}
}

func TestAnEventThatWasNotSavedIsNotSent(t *testing.T) {
	d := newDay(0, 0)
	if err := d.log.Update(d.Snapshot, func([]store.FeedEvent) error { return errors.New("full") }); err == nil || !d.log.Page(Viewer{}, 0).Empty() {
		t.Fatal("the update went on")
	}
	if d.update(t); d.log.Page(Viewer{}, 0).Empty() {
		t.Error("the next update did not make up for it")
	}
}

// BenchmarkUpdate is the cost of one change while a feed is open.
func BenchmarkUpdate(b *testing.B) {
	d := newDay(0, 0)
	d.Now = d.Start.Add(50 * time.Minute)
	for i := range 20_000 {
		d.Attempts = append(d.Attempts, contest.Attempt{ID: fmt.Sprint(i), Team: "red", Problem: "maze", Language: "c", At: time.Duration(i) * time.Second / 10})
		d.judge(&d.Attempts[i])
	}
	d.update(b)
	for b.Loop() {
		d.judge(&d.Attempts[0])
		d.update(b)
	}
}
