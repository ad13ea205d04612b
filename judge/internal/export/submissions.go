package export

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// submission is one that goes in the package.
type submission struct {
	program
	folder string
	rules  []spec.Rule
	// path is where it lies below submissions.
	path string
}

func (s *submission) asGraded() spec.Submission {
	return spec.Submission{Name: s.name, Files: s.Files, Language: s.Language}
}

// readSubmissions takes the reference, and those of the problem's own that other judges can run.
func (e *exporter) readSubmissions(own []spec.Submission) error {
	leftOut := map[string][]string{}
	for _, s := range own {
		source, why := e.sourceOf(s)
		if why != "" {
			leftOut[why] = append(leftOut[why], s.Name)
			continue
		}
		rules := e.p.Expectations.For(s)
		e.submissions = append(e.submissions, &submission{program: e.newProgram(s.Name, source), folder: folderOf(s, rules), rules: rules})
	}
	for _, why := range slices.Sorted(maps.Keys(leftOut)) {
		e.warn("left out %s: %s", some(leftOut[why]), why)
	}
	if e.p.Reference != nil {
		e.readReference()
	}
	if e.accepted() == nil {
		e.warn("there is no accepted submission, and the format's tools ask for one")
	}
	return e.ctx.Err()
}

// folderOf gives the format's name to a folder that asks for one of its verdicts.
func folderOf(s spec.Submission, rules []spec.Rule) string {
	if spec.FolderVerdicts[s.Folder] != "" {
		return s.Folder
	}
	for _, r := range rules {
		for folder, verdict := range spec.FolderVerdicts {
			if r.Submissions == s.Folder && r.Cases == "" && slices.Equal(r.Required, []spec.Verdict{verdict}) {
				return folder
			}
		}
	}
	return cmp.Or(s.Folder, spec.Accepted)
}

func (e *exporter) sourceOf(s spec.Submission) (source toolchain.Source, whyNot string) {
	source.Files = s.Files
	solution, err := admit.Solution(e.ctx, e.preparer.Env, e.p, s, "")
	rules := e.p.Expectations.For(s)
	switch {
	case solution == nil, err != nil && admit.RefusalFor(err).Verdict == spec.CE:
		return source, admit.RefusalFor(err).Reason
	case e.p.Admission.AnswerFiles:
		return source, ""
	case slices.ContainsFunc(rules, func(r spec.Rule) bool { return r.Overall == spec.CE }):
		return source, "the format has no folder for what does not compile"
	case languageCode(solution.Request.Language) == "":
		return source, "the format has no such language"
	case e.p.Parts != nil && solution.Part != wholeOutput:
		return source, "a submission to a package answers every part"
	}
	for _, rule := range rules {
		source.Entry = cmp.Or(rule.Entry, source.Entry)
	}
	source.Language = solution.Request.Language
	return source, ""
}

// readReference does without one that is not here, as grading does.
func (e *exporter) readReference() {
	reference, err := e.read(e.p.Reference)
	switch {
	case err != nil:
		e.warn("left out the reference, which cannot be read")
	case languageCode(reference.Language) == "":
		e.warn("left out the reference: the format has no such language")
	case slices.ContainsFunc(e.submissions, func(s *submission) bool { return s.folder == spec.Accepted && s.Hash() == reference.Hash() }):
		// It is there already.
	case !reference.isFlat() && e.accepted() != nil:
		e.warn("left out the reference: its files lie in several folders, which other judges cannot build")
	default:
		e.submissions = slices.Insert(e.submissions, 0, &submission{program: reference, folder: spec.Accepted})
	}
}

func (e *exporter) addSubmissions() error {
	if e.regrouped() && e.refusals == nil {
		if err := e.refile(); err != nil {
			return err
		}
	}
	for _, s := range e.submissions {
		dir, files := "submissions/"+fileName(s.folder), e.asOthersRun(s.program)
		name := path.Base(s.name)
		if len(files) == 1 && (files[0].Name == name || s.Language != "java") && !e.p.Admission.AnswerFiles {
			if extension := path.Ext(files[0].Name); path.Ext(name) != extension {
				name = strings.TrimSuffix(name, path.Ext(name)) + extension
			}
			name = e.unusedName(dir, name)
			e.addFiles(dir, []spec.File{{Name: name, Data: files[0].Data}})
		} else {
			if !e.p.Admission.AnswerFiles {
				name = strings.TrimSuffix(name, path.Ext(name))
			}
			name = e.unusedName(dir, name)
			e.addFiles(dir+"/"+name, files)
		}
		s.path = fileName(s.folder) + "/" + name
	}
	if !e.legacy {
		e.addRules()
	} else if slices.ContainsFunc(e.p.Expectations.Rules, func(r spec.Rule) bool { return r.Groups != nil || r.Cases != "" || r.Score != nil || r.Message != "" }) {
		e.warn("only its folder says what a submission should get, since a legacy package has no submissions.yaml")
	}
	return nil
}

var (
	publicClass = lazy.Regexp(`(?m)^public\s+(?:\w+\s+)*?class\s+(\w+)`)
	topClass    = lazy.Regexp(`(?m)^(?:\w+[ \t]+)*?class\s+(\w+)`)
	javaMain    = lazy.Regexp(`\bvoid\s+main\s*\(`)
	namesPython = lazy.Regexp(`\A#!.*python2`)
)

// asOthersRun names and marks the files so that a judge which goes by names alone finds
// the language and the entry that gavel does.
func (e *exporter) asOthersRun(p program) []spec.File {
	files, sources := slices.Clone(p.Files), e.sources(p)
	entry := slices.IndexFunc(files, func(f spec.File) bool { return len(sources) > 0 && f.Name == sources[0] })
	if entry < 0 {
		return files
	}
	switch f := &files[entry]; {
	case p.Language == "java" && len(files) == 1:
		class := publicClass().FindSubmatch(f.Data)
		if main := javaMain().FindIndex(f.Data); class == nil && main != nil {
			for _, class = range topClass().FindAllSubmatch(f.Data[:main[0]], -1) {
			}
		}
		if class != nil {
			f.Name = string(class[1]) + ".java"
		}
	case p.Language == "python2" && e.legacy && !namesPython().Match(f.Data):
		f.Data = append([]byte("#!/usr/bin/env python2\n"), f.Data...)
	case slices.Contains([]string{"python3", "javascript", "php", "ruby"}, languageCode(p.Language)) && len(sources) > 1 && p.Entry != "":
		if main := "main" + path.Ext(f.Name); !slices.Contains(sources, main) {
			f.Name = main
		}
	}
	return files
}

// refile grades the submissions, since under a legacy grader one that passes a subtask is
// partially accepted, whatever its first failure.
func (e *exporter) refile() error {
	failing := each.Filter(e.submissions, func(s *submission) bool { return s.folder != spec.Accepted })
	if failing != nil {
		e.preparer.Env.Progress(e.p.Slug + ": grading its wrong submissions, to find those that earn points")
	}
	results, err := grade.All(e.ctx, e.preparer.Env, e.suite, each.Map(failing, (*submission).asGraded), grade.Options{}, nil)
	if err != nil {
		return err
	}
	for i, r := range results {
		passes := func(t *test) bool {
			c := &r.Cases[t.Index]
			return c.Verdict == spec.AC || t.credit && c.Credit > 0 || t.part != wholeOutput && c.Parts != nil && c.Parts[t.part] == spec.AC
		}
		if s := failing[i]; r.Ran() && r.Verdict != spec.AC && s.folder != spec.PartiallyAccepted && e.secret.accepts(passes) {
			if s.folder = spec.PartiallyAccepted; *r.Score >= r.MaxScore {
				s.folder = "rejected"
			}
			e.warn("%s is filed under %s, since it scores %v", s.name, s.folder, *r.Score)
		}
	}
	return nil
}
