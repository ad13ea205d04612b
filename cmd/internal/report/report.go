// Package report turns the judge's events and results into something to read.
//
// Every format takes the same [Report] and writes it to an io.Writer. Names and
// program output arrive raw, so each format escapes them for its own medium;
// for a terminal that is [Safe] and [SafeLine].
package report

import (
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/problem"
)

// Report is one run of the judge.
type Report struct {
	Sandbox  string
	Problems []Problem
	// Results has those of each problem together, in the order of Problems.
	Results []judge.Result
	// Origins is empty, or has an element for each of Results.
	Origins []judge.Origin
	// Sources is empty, or has the files of each of Results.
	Sources [][]judge.File
	Elapsed time.Duration
	// Reveal has feedback show hidden cases that failed as it does samples.
	Reveal bool

	// marks has the student's, or those of a group's members, by the index of each result that has a student.
	marks map[int][]*course.Mark
	// system is the roster's, if there is one.
	system string
}

// Problem is a problem that was graded. No two in a Report share a slug.
type Problem struct {
	*problem.Problem
	// Cases has all of them, where a result has only those that were selected.
	Cases []problem.Case
	// Notes say how its time limit was derived, and what of it was not run.
	Notes []string
	// Upload is where its submissions were found. Uploaded says that this was a folder
	// or zip that the user named.
	Upload   *judge.Upload
	Uploaded bool
	// Samples is filled in for feedback only.
	Samples []judge.Sample
	// Book is set by Mark.
	Book *course.Book
}

// rangeOf returns where the results on one problem start and end.
func (r *Report) rangeOf(slug string) (start, end int) {
	start = max(0, slices.IndexFunc(r.Results, func(result judge.Result) bool { return result.Problem == slug }))
	end = start
	for end < len(r.Results) && r.Results[end].Problem == slug {
		end++
	}
	return start, end
}

// Outcome is what a result means to the person who asked for it.
type Outcome int

// The outcomes, in the order in which a summary counts them.
const (
	Accepted Outcome = iota
	FailedAsExpected
	// Failed also covers an AC in a folder that names another verdict.
	Failed
	JudgeError
	// Skipped is a program that was not run, as when its toolchain is missing.
	Skipped
	// NotGraded is an entry that is no program.
	NotGraded
)

func OutcomeOf(r *judge.Result) Outcome {
	switch {
	case r.Verdict == judge.JE:
		return JudgeError
	case r.Verdict == judge.SKIP && r.Language == "":
		return NotGraded
	case r.Verdict == judge.SKIP:
		return Skipped
	case !r.AsExpected:
		return Failed
	case r.Verdict == judge.AC:
		return Accepted
	}
	return FailedAsExpected
}

type Tally [NotGraded + 1]int

func Count(results []judge.Result) Tally {
	var t Tally
	for i := range results {
		t[OutcomeOf(&results[i])]++
	}
	return t
}

func peak(cases []judge.CaseResult) (cpuMillis float64, memoryKiB int64) {
	for i := range cases {
		cpuMillis = max(cpuMillis, cases[i].CPUMillis)
		memoryKiB = max(memoryKiB, cases[i].MemoryKiB)
	}
	return cpuMillis, memoryKiB
}

// firstFailure returns the case that gave a result its verdict, or nil.
func firstFailure(r *judge.Result) *judge.CaseResult {
	for i := range r.Cases {
		if r.Cases[i].Verdict.Failed() {
			return &r.Cases[i]
		}
	}
	return nil
}

// templateFuncs serve the HTML report and the feedback files.
var templateFuncs = template.FuncMap{
	"line": SafeLine, "text": Safe, "trim": strings.TrimSpace, "join": strings.Join,
	"count": human.Count, "millis": millis, "bytes": Bytes, "score": scoreOrDash,
	"verdictName": verdictName, "mark": htmlMark, "usage": usageAtMost,
	"ran": ran, "passed": casesPassed, "subscores": subscoresOf, "fields": shownFields, "fieldsText": fieldsText,
	"scoreNote": scoreNote, "messageOf": messageOf, "detail": gotOrNothing,
	"decimal": func(x float64) string { return decimal(x, 2) },
	"kib":     func(n int64) string { return Bytes(n << 10) },
}
