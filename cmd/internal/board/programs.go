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
	return allowed && language.Offered(entry.Problem) == nil && b.options.Backend.Offers(ctx, language.ID)
}

// check returns the problem of a program that can be judged.
func (b *Board) check(r *request, p program) (*catalog.Entry, error) {
	ctx := r.Context()
	if p.Problem == "" {
		return nil, refuse(http.StatusBadRequest, `"problem" is missing`)
	}
	entry, err := r.viewer.problem(p.Problem)
	switch {
	case err != nil:
		return nil, err
	case len(p.Source) > maxSource:
		return nil, refuse(http.StatusRequestEntityTooLarge, "the source is larger than %s: make it shorter", human.Bytes(maxSource))
	case strings.TrimSpace(p.Source) == "":
		return nil, refuse(http.StatusBadRequest, "the source is empty: write your program first")
	case !utf8.ValidString(p.Source):
		return nil, refuse(http.StatusBadRequest, "the source is not UTF-8 text: save it as UTF-8 and send it again")
	case p.Part != "" && len(entry.Parts) == 0:
		return nil, refuse(http.StatusBadRequest, "this problem has no parts")
	case p.Part != "" && r.viewer.limited(entry.Slug):
		return nil, refuse(http.StatusBadRequest, "in a contest a program is judged on all parts: choose none")
	case p.Part != "" && !slices.Contains(entry.Parts, string(p.Part)):
		return nil, refuse(http.StatusBadRequest, "this problem has no part %.40q: its parts are %s", p.Part, strings.Join(entry.Parts, ", "))
	}
	if !slices.ContainsFunc(b.languages, func(l judge.Language) bool { return l.ID == p.Language && b.offers(ctx, entry, l) }) {
		var ids []string
		for _, language := range b.languagesFor(ctx, entry) {
			ids = append(ids, language.ID)
		}
		for _, l := range b.languages {
			if err := l.Offered(entry.Problem); err != nil && l.ID == p.Language {
				return nil, refuse(http.StatusBadRequest, "%v: choose from %s", err, strings.Join(ids, ", "))
			}
		}
		return nil, refuse(http.StatusBadRequest, "this problem cannot be solved in the language %.40q here: choose from %s", p.Language, strings.Join(ids, ", "))
	}
	return entry, nil
}

// submit stores and queues a program, and returns its ID.
func (b *Board) submit(r *request, p program) (int64, error) {
	received := time.Now()
	entry, err := b.check(r, p)
	if err != nil {
		return 0, err
	}
	key := r.Header.Get("Idempotency-Key")
	if len(key) > maxRequestKey {
		return 0, refuse(http.StatusBadRequest, "an Idempotency-Key has at most %d bytes", maxRequestKey)
	}
	if err := b.limits.submissions.take(r, r.viewer.Name); err != nil {
		return 0, err
	}
	id, err := b.queue.Submit(store.Draft{
		User: r.viewer.ID, Problem: p.Problem, Language: p.Language, Part: string(p.Part), Source: p.Source,
		RequestKey: key, Debounce: !r.isAPI(), Trial: entry.Upcoming(), Received: received,
	})
	if err == nil {
		b.noteAttempt(id)
	}
	return id, err
}

// run judges a program on the input, or on the samples where that is nil, and
// returns what the user may see of the result. Nil args are those of the first sample.
func (b *Board) run(r *request, p program, input *string, args []string) (judge.Result, error) {
	entry, err := b.check(r, p)
	switch {
	case err != nil:
		return judge.Result{}, err
	case input != nil && r.viewer.limited(entry.Slug):
		return judge.Result{}, refuse(http.StatusForbidden, "in a contest only the samples can be run, since the answer to your input would come from the jury's solution: run it on your own computer")
	case entry.Fault() != nil:
		return judge.Result{}, refuse(http.StatusServiceUnavailable, "this problem is being repaired, so nothing can run now: you can still submit, and it is judged afterwards")
	case input == nil && !slices.ContainsFunc(entry.Cases(), func(c problem.Case) bool { return c.Sample }):
		return judge.Result{}, refuse(http.StatusBadRequest, "this problem has no samples: run on an input of your own")
	case input != nil && len(*input) > maxInput:
		return judge.Result{}, refuse(http.StatusRequestEntityTooLarge, "the input is larger than %s: try a shorter one, or run it on your own computer", human.Bytes(maxInput))
	}
	if err := checkArguments(r.Context(), entry, args); err != nil {
		return judge.Result{}, err
	}
	if err := b.limits.runs.take(r, r.viewer.Name); err != nil {
		return judge.Result{}, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), runTimeout)
	defer cancel()
	http.NewResponseController(r.w).SetWriteDeadline(time.Now().Add(runTimeout + writeTimeout))
	task := queue.Task{Job: judge.Job{Submission: queue.Program("run", p.Language, string(p.Part), p.Source)}, SamplesOnly: input == nil, Input: input, Args: args}
	task.Priority = judge.Urgent
	result, err := b.queue.Run(ctx, r.viewer.ID, p.Problem, task)
	switch {
	case errors.Is(err, queue.ErrStopping):
		return judge.Result{}, refuse(http.StatusServiceUnavailable, "the board is restarting: try again in a moment")
	case ctx.Err() != nil:
		return judge.Result{}, refuse(http.StatusServiceUnavailable, "the judge is too busy for this run: try again later")
	case input != nil && errors.Is(err, judge.ErrInvalid):
		return judge.Result{}, refuse(http.StatusBadRequest, "your input was not run: %v", err)
	case err != nil:
		result = queue.Failed(p.Problem, task.Submission, err)
	}
	if result.Verdict == judge.JE {
		b.log.Error("could not run", "problem", p.Problem, "user", r.viewer.Name, "error", result.Message)
	}
	return r.viewer.result(p.Problem, result), nil
}
