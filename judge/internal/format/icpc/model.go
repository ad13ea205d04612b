package icpc

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Package is a package's settings in the format's own terms. Format 1 of packed problems
// holds it as JSON, so its fields keep their names.
type Package struct {
	// Legacy says that the package is of a version before 2025-09 and its drafts.
	Legacy bool
	// Passes is the most runs that one case may take. It is 0 unless multi-pass.
	Passes int
	// AnswerFiles is set for submit-answer.
	AnswerFiles bool
	Scoring     Scoring
	// Data is the group that holds sample and secret.
	Data Group

	ValidationTime              time.Duration
	ValidationMemory, CodeLimit int64
	// Languages lists the IDs of those allowed. Nil means all.
	Languages []string
	// Include maps a language's ID, or "default", to files added to submissions.
	Include map[string][]spec.File
	Rules   []Rule
}

// Fill completes a problem that has its description and its cases. The validators are
// its output validators.
func (pkg *Package) Fill(p *spec.Problem, validators []spec.Program) {
	p.Languages, p.SharedCases, p.TrustCases = pkg.Languages, true, true
	p.Task = spec.Task{Passes: pkg.Passes, CountStderr: !pkg.Legacy, NoAnswer: p.Interactive || pkg.Passes > 0}
	for _, program := range validators {
		p.Task.Checkers = append(p.Task.Checkers, spec.Checker{
			Program: program, Protocol: spec.ICPC, MinTime: pkg.ValidationTime, MinMemory: pkg.ValidationMemory,
			KeepMessage: slices.ContainsFunc(pkg.Rules, func(r Rule) bool { return r.Message != "" }),
		})
	}
	if p.Interactive {
		p.Task.Interactor, p.Task.Checkers = &p.Task.Checkers[0], nil
	}
	// Contests set their limits by PyPy.
	p.Admission = spec.Admission{AnswerFiles: pkg.AnswerFiles, CodeLimit: pkg.CodeLimit, Prefer: []string{"pypy3"}, Dialects: pkg.dialects(), Provided: map[string]spec.Provided{}}
	for language, files := range pkg.Include {
		p.Admission.Provided[strings.TrimPrefix(language, "default")] = spec.Provided{Files: files, HasEntry: slices.ContainsFunc(files, isEntry)}
	}
	p.Scoring, p.Expectations = pkg.scoring(p.Scoring.Grader), pkg.expectations()
	if pkg.AnswerFiles {
		// Nothing runs, so there is no limit to derive.
		p.Languages, p.Limits.Time = []string{"text"}, cmp.Or(p.Limits.Time, time.Second)
		for i, c := range p.Cases {
			if len(p.Cases) > 1 {
				p.Cases[i].Settings.AnswerName = c.Name
			}
		}
	}
	p.Complete()
}

var definesMain = lazy.Regexp(`\bmain\s*\(`)

func isEntry(f spec.File) bool {
	stem := strings.ToLower(strings.TrimSuffix(f.Name, path.Ext(f.Name)))
	return stem == "main" || stem == "__main__" || !isHeader(f.Name) && !isStray(f.Name) && definesMain().Match(f.Data)
}

// A legacy package's own programs may be Python 2 without saying so. They show it by a
// print statement, or a call of what Python 3 has dropped and they do not define.
var dialects = []spec.Dialect{
	{Language: "cpp", Extension: ".C"},
	{Language: "python2", Extension: ".py", Has: regexp.MustCompile(`\A#!.*(?:python|pypy)2`)},
	{
		Language: "python2", Extension: ".py", Own: true,
		Has:   regexp.MustCompile(`(?m)^[^#"'\n]*(?:\b(?:raw_input|xrange)\(|(?:^|:)[ \t]*print[ \t]+[\w"'\[])`),
		Lacks: regexp.MustCompile(`\A#!.*(?:python|pypy)3|\b(?:raw_input|xrange) *=|def (?:raw_input|xrange)\b`),
	},
}

func (pkg *Package) dialects() []spec.Dialect {
	if pkg.Legacy {
		return dialects
	}
	return dialects[:1]
}

var hints = spec.Hints{
	AddValidator:   "put a program in input_validators/",
	InvalidInput:   "an input validator exits with 42 for a valid input",
	RejectJunk:     "exit with 43 for anything malformed, or contestants will get JE or AC for it",
	AddSubmissions: "put right and wrong solutions in submissions/accepted, wrong_answer and so on",
	SpeedUp:        "speed up the slowest submission that must be in time, or add a larger case",
	Comparison:     "the default validator",
}
