package board

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge"
)

// firstLanguage is what the editor shows a visitor who has chosen none.
const firstLanguage = "python"

// samplesWait is how long a page waits for samples while the judge is busy.
const samplesWait = 10 * time.Second

type problemPage struct {
	Card    card
	Samples []judge.Sample
	// SamplesLate says that they are still being made.
	SamplesLate bool
	// RunsSamples is false where they are only to be read.
	RunsSamples bool
	Languages   []judge.Language
	// Program is what the editor holds. Where it is Given, it takes the place of a draft.
	Program program
	Given   bool
	// Input is the contestant's own, and UseInput says that a run takes it.
	Input    string
	UseInput bool
	// Arguments go with it, where the problem TakesArguments.
	Arguments      string
	TakesArguments bool
	Panel          panel
	Recent         listing
	// Fault is why the problem cannot be judged at present. Only admins may read it.
	Fault error
}

func (b *Board) newProblemPage(r *request) (*problemPage, error) {
	entry, err := r.viewer.problem(r.PathValue("slug"))
	if err != nil {
		return nil, err
	}
	entry.Prioritize()
	r.contest = r.viewer.runningContest(entry.Slug)
	// Without its samples the page still takes submissions.
	ctx, cancel := context.WithTimeout(r.Context(), samplesWait)
	defer cancel()
	samples, samplesErr := entry.Samples(ctx)
	late := samplesErr != nil && ctx.Err() != nil
	if late {
		samplesErr = nil
	}
	page := &problemPage{
		Card: b.card(r.viewer, r.viewer.ID, entry), Samples: samples, Languages: b.languagesFor(r.Context(), entry),
		Panel: panel{Cases: notYetRun(r.viewer, entry), Limited: r.viewer.limited(entry.Slug)}, SamplesLate: late, Fault: cmp.Or(entry.Fault(), samplesErr),
	}
	if len(samples) > 0 {
		page.Input, page.Arguments, page.TakesArguments = samples[0].Raw, words.Join(samples[0].Args), takeArguments(samples)
	}
	// Samples that can be run come first.
	page.RunsSamples = len(samples) > 0 && samples[0].Sample
	page.UseInput = !page.RunsSamples && !page.Panel.Limited
	if r.viewer.ID != 0 {
		page.Recent, err = b.submissions(r, store.Filter{User: r.viewer.ID, Problem: entry.Slug})
		page.Recent.Rows = page.Recent.Rows[:min(len(page.Recent.Rows), 5)]
	}
	return page, err
}

// choose returns the first of the languages that the page offers, or else any.
func (p *problemPage) choose(ids ...string) string {
	for _, id := range ids {
		if slices.ContainsFunc(p.Languages, func(l judge.Language) bool { return l.ID == id }) {
			return id
		}
	}
	if len(p.Languages) == 0 {
		return ""
	}
	return p.Languages[0].ID
}

func (b *Board) problemPage(r *request) error {
	page, err := b.newProblemPage(r)
	if err != nil {
		return err
	}
	var latest string
	if len(page.Recent.Rows) > 0 {
		latest = page.Recent.Rows[0].Language
	}
	page.Program.Language = page.choose(r.FormValue("language"), latest, firstLanguage)
	if page.Program.Language != "" {
		page.Program.Source = page.Card.Starter(page.Program.Language)
	}
	if from, err := r.number("from"); from != 0 || err != nil {
		sub, err := b.submission(r.viewer, from)
		if err != nil {
			return err
		}
		page.Program, page.Given = program{Language: page.choose(sub.Language), Part: looseText(sub.Part), Source: sub.Source}, true
	}
	return b.page(r, "problem", page.Card.Name(), page)
}

func formProgram(r *request) program {
	return program{r.PathValue("slug"), r.PostFormValue("language"), looseText(r.PostFormValue("part")), r.PostFormValue("source")}
}

// formInput returns the contestant's own input, or nil for the samples.
func formInput(r *request) *string {
	if r.PostFormValue("on") != "input" {
		return nil
	}
	return new(r.PostFormValue("input"))
}

func (b *Board) runForm(r *request) error {
	args, err := formArguments(r)
	if err != nil {
		return b.showForm(r, nil, err)
	}
	result, err := b.run(r, formProgram(r), formInput(r), args)
	return b.showForm(r, &result, err)
}

func (b *Board) submitForm(r *request) error {
	id, err := b.submit(r, formProgram(r))
	if err != nil {
		return b.showForm(r, nil, err)
	}
	return r.redirect(fmt.Sprint("/submissions/", id))
}

// showForm shows the problem's page with the form as it was sent, so that no code is
// lost without a script, and with the result of a run or else a refusal.
func (b *Board) showForm(r *request, result *judge.Result, failure error) error {
	if failure != nil && r.wantsFragment() {
		return failure
	}
	page, err := b.newProblemPage(r)
	if err != nil {
		return err
	}
	page.Program, page.Given = formProgram(r), true
	page.Input, page.UseInput = r.PostFormValue("input"), formInput(r) != nil
	page.Arguments = r.PostFormValue("argv")
	if failure == nil {
		page.Panel = panel{Status: "ran", Result: result, Cases: result.Cases, Limited: page.Panel.Limited}
	}
	return b.render(r, "problem", page.Card.Name(), page, failure)
}

func (b *Board) submissionPage(r *request) error {
	sub, err := b.submission(r.viewer, r.pathID())
	if err != nil {
		return err
	}
	r.contest = r.viewer.runningContest(sub.Problem)
	page := struct {
		store.Summary
		Source string
		Panel  panel
	}{sub.Summary, sub.Source, b.submissionPanel(r.viewer, sub)}
	return b.page(r, "submission", fmt.Sprint("Submission ", sub.ID), page)
}
