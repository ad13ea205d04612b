package board

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/problem"
)

const (
	maxSource     = 256 << 10
	maxInput      = 256 << 10
	maxRequestKey = 128
	// runTimeout is how long a run may wait and take, since a request waits with it.
	runTimeout = 5 * time.Minute
)

// program is what a contestant sends to be run or submitted.
type program struct {
	Problem  string    `json:"problem"`
	Language string    `json:"language"`
	Part     looseText `json:"part"`
	Source   string    `json:"source"`
}

// languagesFor returns the languages in which the problem can be solved here.
func (b *Board) languagesFor(ctx context.Context, entry *catalog.Entry) []judge.Language {
	return slices.DeleteFunc(slices.Clone(b.languages), func(l judge.Language) bool { return !b.offers(ctx, entry, l) })
}

func (b *Board) offers(ctx context.Context, entry *catalog.Entry, language judge.Language) bool {
	allowed := entry.Languages == nil || slices.Contains(entry.Languages, language.ID)
	return allowed && (entry.Function == nil || language.Functions) && b.options.Backend.Offers(ctx, language.ID)
}

// check returns the problem of a program that can be judged.
func (b *Board) check(ctx context.Context, p program) (*catalog.Entry, error) {
	if p.Problem == "" {
		return nil, refuse(http.StatusBadRequest, `"problem" is missing`)
	}
	entry, err := b.problem(p.Problem)
	switch {
	case err != nil:
		return nil, err
	case len(p.Source) > maxSource:
		return nil, refuse(http.StatusRequestEntityTooLarge, "the source is larger than %s", human.Bytes(maxSource))
	case strings.TrimSpace(p.Source) == "":
		return nil, refuse(http.StatusBadRequest, "the source is empty")
	case !utf8.ValidString(p.Source):
		return nil, refuse(http.StatusBadRequest, "the source is not UTF-8 text")
	case p.Part != "" && len(entry.Parts) == 0:
		return nil, refuse(http.StatusBadRequest, "this problem has no parts")
	case p.Part != "" && !slices.Contains(entry.Parts, string(p.Part)):
		return nil, refuse(http.StatusBadRequest, "this problem has no part %.40q: its parts are %s", p.Part, strings.Join(entry.Parts, ", "))
	}
	if !slices.ContainsFunc(b.languages, func(l judge.Language) bool { return l.ID == p.Language && b.offers(ctx, entry, l) }) {
		var ids []string
		for _, language := range b.languagesFor(ctx, entry) {
			ids = append(ids, language.ID)
		}
		return nil, refuse(http.StatusBadRequest, "this problem cannot be solved in the language %.40q here: choose from %s", p.Language, strings.Join(ids, ", "))
	}
	return entry, nil
}

// submit stores and queues a program, and returns its ID.
func (b *Board) submit(r *request, p program) (int64, error) {
	if _, err := b.check(r.Context(), p); err != nil {
		return 0, err
	}
	key := r.Header.Get("Idempotency-Key")
	if len(key) > maxRequestKey {
		return 0, refuse(http.StatusBadRequest, "an Idempotency-Key has at most %d bytes", maxRequestKey)
	}
	if err := b.limits.submissions.take(r, r.user.Name); err != nil {
		return 0, err
	}
	return b.queue.Submit(store.Draft{User: r.user.ID, Problem: p.Problem, Language: p.Language, Part: string(p.Part), Source: p.Source, RequestKey: key})
}

// run judges a program on the input, or on the samples where that is nil, and
// returns what the user may see of the result.
func (b *Board) run(r *request, p program, input *string) (judge.Result, error) {
	entry, err := b.check(r.Context(), p)
	switch {
	case err != nil:
		return judge.Result{}, err
	case input == nil && !slices.ContainsFunc(entry.Cases(), func(c problem.Case) bool { return c.Sample }):
		return judge.Result{}, refuse(http.StatusBadRequest, "this problem has no samples: run on an input of your own")
	case input != nil && len(*input) > maxInput:
		return judge.Result{}, refuse(http.StatusRequestEntityTooLarge, "the input is larger than %s", human.Bytes(maxInput))
	}
	if err := b.limits.runs.take(r, r.user.Name); err != nil {
		return judge.Result{}, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), runTimeout)
	defer cancel()
	http.NewResponseController(r.w).SetWriteDeadline(time.Now().Add(runTimeout + writeTimeout))
	task := queue.Task{Job: judge.Job{Submission: queue.Program("run", p.Language, string(p.Part), p.Source)}, SamplesOnly: input == nil, Input: input}
	result, err := b.queue.Run(ctx, r.user.ID, p.Problem, task)
	switch {
	case errors.Is(err, queue.ErrStopping):
		return judge.Result{}, refuse(http.StatusServiceUnavailable, "the board is restarting: try again in a moment")
	case ctx.Err() != nil:
		return judge.Result{}, refuse(http.StatusServiceUnavailable, "the judge is too busy for this run: try again later")
	case input != nil && errors.Is(err, judge.ErrInvalid):
		return judge.Result{}, refuse(http.StatusBadRequest, "%v", err)
	case err != nil:
		result = queue.Failed(p.Problem, task.Submission, err)
	}
	if result.Verdict == judge.JE {
		b.log.Error("could not run", "problem", p.Problem, "user", r.user.Name, "error", result.Message)
	}
	return resultFor(r.user, result), nil
}

// rejudge queues the selected submissions again. An empty selection is all of them.
func (b *Board) rejudge(r *request, selection store.Selection) (int, error) {
	if err := checkVerdict(selection.Verdict); err != nil {
		return 0, err
	}
	if selection.Problem != "" && b.catalog.Lookup(selection.Problem) == nil {
		return 0, errNoProblem
	}
	n, err := b.queue.Rejudge(selection)
	if err != nil {
		return 0, err
	}
	if n == 0 && selection == (store.Selection{ID: selection.ID}) && selection.ID != 0 {
		return 0, refuse(http.StatusNotFound, "there is no such submission")
	}
	b.log.Info("rejudging", "count", n, "admin", r.user.Name, "submission", selection.ID, "problem", selection.Problem, "verdict", selection.Verdict)
	return n, nil
}

func checkVerdict(verdict judge.Verdict) error {
	if verdict != "" && !slices.Contains(verdicts, verdict) {
		return refuse(http.StatusBadRequest, "%.40q is no verdict: they are written like AC, WA and JE", verdict)
	}
	return nil
}
