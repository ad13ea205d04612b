package board

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/cmd/internal/similar"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// An owner is a user or a team. A submission with none is not compared.
type owner struct{ id, name string }

func (b *Board) similarPage(r *request) error {
	entry, err := r.viewer.problem(r.PathValue("slug"))
	if err != nil {
		return err
	}
	found, err := b.compare(r, entry, entry.Name(), func(s store.Summary) owner { return owner{fmt.Sprint(s.User), s.UserName} })
	if err != nil {
		return err
	}
	return b.sendSimilar(r, "each user’s best submission", "/admin/problems#problem-"+entry.Slug, found)
}

// similarInContestPage compares what the teams sent during the contest, problem by problem.
func (b *Board) similarInContestPage(r *request, c *contests.Contest) error {
	record := c.Record()
	teams, attempts := map[string]string{}, map[string]owner{}
	for _, team := range record.Teams {
		teams[team.ID] = team.Name
	}
	for _, attempt := range record.Attempts {
		attempts[attempt.ID] = owner{attempt.Team, teams[attempt.Team]}
	}
	var problems []report.Similarity
	for _, p := range record.Problems {
		entry := b.catalog.Lookup(p.ID)
		if entry == nil || entry.Problem == nil {
			problems = append(problems, report.Similarity{Title: p.Label + ": " + p.ID, Result: &similar.Result{Notes: []string{"the problem does not load"}}})
			continue
		}
		found, err := b.compare(r, entry, p.Label+": "+entry.Name(), func(s store.Summary) owner { return attempts[fmt.Sprint(s.ID)] })
		if err != nil {
			return err
		}
		problems = append(problems, found)
	}
	return b.sendSimilar(r, c.Title+" · each team’s best submission", "/admin"+c.Address(), problems...)
}

// compare takes each owner's best submission to a problem, or to each part of it. Of equal ones it takes the last.
func (b *Board) compare(r *request, entry *catalog.Entry, title string, ownerOf func(store.Summary) owner) (found report.Similarity, err error) {
	b.comparing.Lock()
	defer b.comparing.Unlock()
	problem, err := similar.NewProblem(b.options.Workspace, entry.Problem)
	if err != nil {
		return found, err
	}
	all, err := b.store.Submissions(store.Filter{Problem: entry.Slug}, math.MaxInt)
	if err != nil {
		return found, err
	}
	score := func(s store.Summary) float64 { return *cmp.Or(s.Score, new(-1.0)) }
	slices.SortStableFunc(all, func(s, t store.Summary) int { return cmp.Compare(score(t), score(s)) })
	taken := map[[2]string]bool{}
	all = slices.DeleteFunc(all, func(s store.Summary) bool {
		key := [2]string{ownerOf(s).id, s.Part}
		was := taken[key]
		taken[key] = true
		return was || key[0] == ""
	})
	slices.SortFunc(all, func(s, t store.Summary) int { return cmp.Compare(s.ID, t.ID) })
	var submissions []similar.Submission
	for _, s := range all {
		whole, err := b.store.Submission(s.ID)
		if err != nil {
			return found, err
		}
		submissions = append(submissions, similar.Submission{
			Name: fmt.Sprintf("%s #%d", ownerOf(s).name, s.ID), Owner: ownerOf(s).id, Link: fmt.Sprint("/submissions/", s.ID),
			Language: s.Language, Files: []judge.File{{Name: "source", Data: []byte(whole.Source)}},
		})
	}
	found = report.Similarity{Title: title, KeepCommon: "choose “Count common code” at the top"}
	found.Result, err = similar.Compare(r.Context(), submissions, similar.Options{Given: problem.Given, KeepCommon: keepsCommon(r), Top: similar.UsualTop})
	return found, err
}

func keepsCommon(r *request) bool { return r.FormValue("common") == "keep" }

// sendSimilar answers with the page of gavel similar, which stands alone and so can be saved as it is.
func (b *Board) sendSimilar(r *request, title, back string, problems ...report.Similarity) error {
	common := report.Link{Text: "Count common code", Address: "?common=keep"}
	if keepsCommon(r) {
		common = report.Link{Text: "Leave out common code", Address: r.URL.EscapedPath()}
	}
	page := report.SimilarityPage{Title: title, Problems: problems, Links: []report.Link{common, {Text: "Back to " + b.options.Title, Address: back}}}
	var html bytes.Buffer
	if err := page.HTML(&html); err != nil {
		return err
	}
	r.w.Header().Set("Content-Security-Policy", page.Policy()+"; frame-ancestors 'none'")
	return r.send(http.StatusOK, "text/html; charset=utf-8", html.Bytes())
}
