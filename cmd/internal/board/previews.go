package board

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
)

const (
	// maxPreview bounds the results that wait in memory.
	maxPreview = 5000
	// previewQueued is how many of a preview's submissions are in the queue at a time.
	previewQueued = 64
)

var errNoPreview = refuse(http.StatusNotFound, "there is no such preview: it was applied, discarded or replaced, or the board has restarted")

// preview is a rejudge whose results are held back until an admin applies them. Until then
// nothing is stored, and nobody else knows of it. Each admin has one at a time.
type preview struct {
	id        string
	selection store.Selection
	count     int
	// versions are the problems as they were judged.
	versions []*catalog.Entry
	cancel   context.CancelFunc

	mu      sync.Mutex
	results []store.Rejudged
	// failure is why it will not finish.
	failure error
}

// startPreview returns nil where nothing is selected.
func (b *Board) startPreview(r *request, selection store.Selection) (*preview, error) {
	problems, err := b.problemsToRejudge(r.Context(), selection)
	if err != nil {
		return nil, err
	}
	selected, err := b.store.Selected(selection, problems)
	if err != nil || len(selected) == 0 {
		return nil, err
	}
	if len(selected) > maxPreview {
		return nil, refuse(http.StatusBadRequest, "a preview takes up to %d submissions, and these are %d: choose a problem or a verdict", maxPreview, len(selected))
	}
	ctx, cancel := context.WithCancel(context.Background())
	p := &preview{id: rand.Text(), selection: selection, count: len(selected), cancel: cancel}
	p.versions = slices.DeleteFunc(slices.Clone(b.catalog.All()), func(e *catalog.Entry) bool { return !slices.Contains(problems, e.Slug) })
	if earlier, had := b.previews.Swap(r.viewer.ID, p); had {
		earlier.(*preview).cancel()
	}
	b.previewing.Go(func() { b.judgePreview(ctx, p, selected) })
	return p, nil
}

func (b *Board) judgePreview(ctx context.Context, p *preview, selected []store.Summary) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(previewQueued)
	for _, summary := range selected {
		group.Go(func() error {
			result, err := b.queue.Preview(ctx, summary.ID)
			p.mu.Lock()
			defer p.mu.Unlock()
			if err == nil {
				p.results = append(p.results, store.Rejudged{Summary: summary, Result: result})
			}
			return err
		})
	}
	err := group.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failure = err
}

// previewInPath returns the viewer's own, if the address names it.
func (b *Board) previewInPath(r *request) (*preview, error) {
	if p, has := b.previews.Load(r.viewer.ID); has && p.(*preview).id == r.PathValue("id") {
		return p.(*preview), nil
	}
	return nil, errNoPreview
}

// judged returns the results so far, oldest submission first.
func (p *preview) judged() ([]store.Rejudged, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.SortedFunc(slices.Values(p.results), func(a, b store.Rejudged) int { return int(a.ID - b.ID) }), p.failure
}

// previewReport is what applying a preview would change.
type previewReport struct {
	ID string `json:"id"`
	store.Selection
	Count   int             `json:"count"`
	Pending int             `json:"pending"`
	Changes []previewChange `json:"changes"`
	Moves   []move          `json:"standings"`
}

type previewChange struct {
	Submission int64         `json:"submission"`
	User       string        `json:"user"`
	Problem    string        `json:"problem"`
	Before     store.Outcome `json:"before"`
	After      store.Outcome `json:"after"`
	// XP is never known here. It lets pages show this like any change.
	XP int `json:"-"`
}

// move is a team whose standing would change.
type move struct {
	Contest string          `json:"contest"`
	Scoring contest.Scoring `json:"-"`
	Team    string          `json:"team"`
	Before  placing         `json:"before"`
	After   placing         `json:"after"`
}

type placing struct {
	Rank    int     `json:"rank"`
	Solved  int     `json:"solved"`
	Penalty int     `json:"penalty"`
	Score   float64 `json:"score"`
}

func (b *Board) reportPreview(r *request) (previewReport, error) {
	p, err := b.previewInPath(r)
	if err != nil {
		return previewReport{}, err
	}
	results, err := p.judged()
	report := previewReport{p.id, p.selection, p.count, p.count - len(results), []previewChange{}, []move{}}
	byID := map[string]contest.Result{}
	for _, s := range results {
		if s.Differs() {
			report.Changes = append(report.Changes, previewChange{Submission: s.ID, User: s.UserName, Problem: s.Problem, Before: s.Outcome, After: s.After()})
		}
		if !store.Failed(s.Result.Verdict) {
			byID[strconv.FormatInt(s.ID, 10)] = contest.ResultOf(s.Result.Verdict, s.Result.Score, store.Subscores(s.Result))
		}
	}
	for _, c := range b.contests.All() {
		if slices.ContainsFunc(p.versions, func(e *catalog.Entry) bool { return c.Label(e.Slug) != "" }) {
			report.Moves = append(report.Moves, moves(c, byID)...)
		}
	}
	return report, err
}

// moves compares a contest's standings with those that other results would give.
func moves(c *contests.Contest, results map[string]contest.Result) (moved []move) {
	record := c.Record()
	attempts := slices.Clone(record.Attempts)
	for i, a := range attempts {
		if result, replaced := results[a.ID]; replaced {
			attempts[i].Result = result
		}
	}
	before := map[string]placing{}
	for _, row := range contest.Scoreboard(record.Attempts, record.Rules, contest.AsOf{At: contest.End}).Rows {
		before[row.TeamID] = placing{row.Rank, row.Solved, row.Penalty, row.Score}
	}
	for _, row := range contest.Scoreboard(attempts, record.Rules, contest.AsOf{At: contest.End}).Rows {
		if after := (placing{row.Rank, row.Solved, row.Penalty, row.Score}); after != before[row.TeamID] {
			moved = append(moved, move{c.ID, c.Scoring, row.Team, before[row.TeamID], after})
		}
	}
	return moved
}

// applyPreview records just the results that the admin saw, and returns the rejudge's ID.
func (b *Board) applyPreview(r *request, p *preview) (int64, error) {
	results, _ := p.judged()
	if err := b.catalog.Recheck(nil); err != nil {
		return 0, err
	}
	for _, version := range p.versions {
		if b.catalog.Lookup(version.Slug) != version {
			return 0, refuse(http.StatusConflict, "nothing was applied, because %s has been edited since: make a new preview", version.Slug)
		}
	}
	if len(results) < p.count {
		return 0, refuse(http.StatusConflict, "the preview has not finished: wait for it")
	}
	id, err := b.store.ApplyRejudge(r.viewer.ID, p.selection, results)
	if err != nil {
		return 0, err
	}
	b.previews.CompareAndDelete(r.viewer.ID, p)
	b.log.Info("applied a rejudge", "count", len(results), "admin", r.viewer.Name)
	for _, s := range results {
		b.noteResult(s.Summary)
	}
	if id == 0 {
		return 0, refuse(http.StatusConflict, "nothing was applied, because all of these have been rejudged since")
	}
	return id, nil
}

func (b *Board) previewPage(r *request) error {
	report, err := b.reportPreview(r)
	if err != nil {
		return err
	}
	return b.page(r, "preview", "Preview of a rejudge", report)
}

func (b *Board) previewForm(r *request) error {
	p, err := b.previewInPath(r)
	if err != nil {
		return err
	}
	if r.PostFormValue("action") != "apply" {
		p.cancel()
		b.previews.CompareAndDelete(r.viewer.ID, p)
		return b.done(r, "/admin", "", "The preview is discarded, and nothing has changed.")
	}
	id, err := b.applyPreview(r, p)
	if err != nil {
		return err
	}
	return r.redirect(fmt.Sprint("/admin/rejudges/", id))
}

func (b *Board) getPreview(r *request) error {
	report, err := b.reportPreview(r)
	if err != nil {
		return err
	}
	return r.json(http.StatusOK, report)
}

func (b *Board) postApply(r *request) error {
	p, err := b.previewInPath(r)
	if err != nil {
		return err
	}
	id, err := b.applyPreview(r, p)
	if err != nil {
		return err
	}
	return r.json(http.StatusOK, map[string]int64{"id": id})
}
