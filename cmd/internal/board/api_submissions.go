package board

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// submissionHead is what a submission and a row of a list both have.
type submissionHead struct {
	ID       int64     `json:"id"`
	User     string    `json:"user"`
	Problem  string    `json:"problem"`
	Language string    `json:"language"`
	Part     string    `json:"part,omitempty"`
	Created  time.Time `json:"created"`
	Trial    bool      `json:"trial,omitempty"`
}

func head(s store.Summary) submissionHead {
	return submissionHead{s.ID, s.UserName, s.Problem, s.Language, s.Part, s.Created, s.Trial}
}

type submissionJSON struct {
	submissionHead
	Status  string        `json:"status"`
	Verdict judge.Verdict `json:"verdict,omitempty"`
	Result  *judge.Result `json:"result"`
	Source  string        `json:"source,omitempty"`
	Changes []changeJSON  `json:"changes,omitempty"`
}

type changeJSON struct {
	Rejudge    int64         `json:"rejudge"`
	At         time.Time     `json:"at"`
	Submission int64         `json:"submission"`
	User       string        `json:"user"`
	Problem    string        `json:"problem"`
	Before     store.Outcome `json:"before"`
	After      store.Outcome `json:"after"`
	XP         int           `json:"xp"`
}

func changesJSON(changes []change) []changeJSON {
	list := make([]changeJSON, len(changes))
	for i, c := range changes {
		list[i] = changeJSON{c.Rejudge, c.At, c.Submission, c.UserName, c.Problem, c.Before, c.After, c.XP}
	}
	return list
}

type submissionRowJSON struct {
	submissionHead
	store.Outcome
	MaxScore float64 `json:"max_score"`
}

func (b *Board) postSubmission(r *request) error {
	var body program
	if err := r.readJSON(&body); err != nil {
		return err
	}
	id, err := b.submit(r, body)
	if err != nil {
		return err
	}
	r.w.Header().Set("Location", fmt.Sprint("/api/v1/submissions/", id))
	return r.json(http.StatusAccepted, map[string]int64{"id": id})
}

func (b *Board) getSubmission(r *request) error {
	sub, err := b.submission(r.viewer, r.pathID())
	if err != nil {
		return err
	}
	return r.json(http.StatusOK, submissionJSON{head(sub.Summary), sub.Status, sub.verdict(), sub.Result, sub.Source, changesJSON(sub.Changes)})
}

func (b *Board) listSubmissions(r *request) error {
	filter, err := readFilter(r)
	if err != nil {
		return err
	}
	if name := r.FormValue("user"); name != "" {
		user, err := b.store.UserByName(name)
		if ifNotFound(err, nil) != nil {
			return err
		}
		filter.User = cmp.Or(user.ID, -1) // an unknown name selects nothing
	}
	list, err := b.submissions(r, filter)
	if err != nil {
		return err
	}
	rows := make([]submissionRowJSON, len(list.Rows))
	for i, s := range list.Rows {
		rows[i] = submissionRowJSON{head(s), s.Outcome, s.MaxScore}
	}
	return r.json(http.StatusOK, struct {
		Submissions []submissionRowJSON `json:"submissions"`
		Next        int64               `json:"next,omitempty"`
	}{rows, list.Next})
}

func (b *Board) postRun(r *request) error {
	var body struct {
		program
		// As in problem.toml, a function's input may be called args.
		Input *looseText `json:"input"`
		Args  *looseText `json:"args"`
		Argv  []string   `json:"argv"`
	}
	if err := r.readJSON(&body); err != nil {
		return err
	}
	if body.Input != nil && body.Args != nil {
		return refuse(http.StatusBadRequest, `give "input" or "args", not both`)
	}
	if body.Argv != nil && body.Input == nil {
		body.Input = new(looseText)
	}
	result, err := b.run(r, body.program, (*string)(cmp.Or(body.Input, body.Args)), body.Argv)
	if err != nil {
		return err
	}
	return r.json(http.StatusOK, map[string]any{"result": result})
}

func (b *Board) postRejudge(r *request) error {
	var body struct {
		Submission *int64         `json:"submission"`
		Problem    *string        `json:"problem"`
		Verdict    *judge.Verdict `json:"verdict"`
		Preview    bool           `json:"preview"`
	}
	if r.ContentLength != 0 {
		if err := r.readJSON(&body); err != nil {
			return err
		}
	}
	if isEmpty(body.Submission) || isEmpty(body.Problem) || isEmpty(body.Verdict) {
		return refuse(http.StatusBadRequest, "a field is empty: give it a value, or leave it out")
	}
	selection := store.Selection{ID: valueOf(body.Submission), Problem: valueOf(body.Problem), Verdict: valueOf(body.Verdict)}
	var answer struct {
		Queued  int    `json:"queued"`
		ID      int64  `json:"id,omitempty"`
		Preview string `json:"preview,omitempty"`
	}
	var err error
	var p *preview
	if !body.Preview {
		answer.ID, answer.Queued, err = b.rejudge(r, selection)
	} else if p, err = b.startPreview(r, selection); p != nil {
		answer.Preview, answer.Queued = p.id, p.count
	}
	if err != nil {
		return err
	}
	return r.json(http.StatusAccepted, answer)
}

func (b *Board) getRejudge(r *request) error {
	rejudge, changes, err := b.report(r)
	if err != nil {
		return err
	}
	return r.json(http.StatusOK, struct {
		store.Rejudge
		Changes []changeJSON `json:"changes"`
	}{rejudge, changesJSON(changes)})
}

// isEmpty finds a field that was given without a value, and would select everything.
func isEmpty[T comparable](field *T) bool { return field != nil && *field == *new(T) }

func valueOf[T any](field *T) T { return *cmp.Or(field, new(T)) }
