package export

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// content is what a case's .in and .ans hold.
type content struct {
	input, answer blob.Blob
	// hiddenAnswer, where set, is what the validator goes by.
	hiddenAnswer *string
}

func (e *exporter) addData() error {
	e.contents = map[*suite.Case]content{}
	var tidied []string
	for _, c := range e.suite.Cases {
		made, err := e.contentOf(c)
		if err != nil {
			return err
		}
		if e.contents[c] = made; made.input.Hash != c.Input.Hash {
			tidied = append(tidied, c.Name)
		}
	}
	if tidied != nil {
		e.warn("spare spaces, signs and zeros are taken out of the input of %s, since ICPC validators are strict", some(tidied))
	}
	if e.arrange(); e.legacy {
		e.addLegacyGroups()
	} else {
		e.addNewestGroups()
	}
	for _, t := range e.data.tests() {
		if e.addTest(t); t.Settings.AnswerName != "" && t.Settings.AnswerName != t.path {
			e.refuse("name the cases with letters and digits, all in one folder", "case %q under another name, since answers are handed in by that name", t.Name)
		}
	}
	return errors.Join(e.addShown(), e.addValidatorTests())
}

func (e *exporter) contentOf(c *suite.Case) (made content, err error) {
	if made.input, err = e.tidyInput(c); err == nil {
		made.answer, made.hiddenAnswer, err = e.answerOf(c)
	}
	return made, err
}

func (e *exporter) addTest(t *test) {
	base, made := "data/"+t.path, e.contents[t.Case]
	e.files[base+".in"], e.files[base+".ans"] = made.input, made.answer
	for _, name := range e.p.Task.InputAs {
		e.files[base+".files/"+name] = made.input
	}
	for _, file := range t.Files {
		e.files[base+".files/"+file.Name] = file.Content
		if slices.ContainsFunc(strings.Split(file.Name, "/"), func(step string) bool { return step != fileName(step) }) {
			e.refuse("use letters, digits and _ . -, and start with no dot or dash", "the file %q of case %q: the format passes over such a name", file.Name, t.Name)
		}
	}
	for extension, text := range map[string]string{".desc": t.Spec.Note, ".hint": t.Spec.Hint} {
		if text != "" && e.legacy {
			e.addText(base+extension, strings.TrimSpace(text)+"\n")
		}
	}
}

// accepted returns the submissions that should get AC.
func (e *exporter) accepted() []spec.Submission {
	return each.Map(each.Filter(e.submissions, func(s *submission) bool { return s.folder == spec.Accepted }), (*submission).asGraded)
}

// rightOutput returns what a right solution prints, or the answer if there is none to ask.
func (e *exporter) rightOutput(c *suite.Case) (output blob.Blob, err error) {
	if e.p.Reference == nil && e.accepted() == nil {
		return c.Answer.Text, nil
	}
	solver, err := e.preparer.Solver(e.ctx, e.accepted()...)
	if err != nil {
		return output, err
	}
	err = e.preparer.Env.Pool.Do(e.ctx, func(slots *runner.Slots) error {
		return e.suite.Runner.Answer(e.ctx, slots, solver.Solution, c.Case, func(given runner.Answer) (err error) {
			output, err = e.preparer.Store.Snapshot(e.ctx, given.Text, blob.Raw)
			return err
		})
	})
	if failed, ok := errors.AsType[*runner.NoAnswer](err); ok {
		err = e.p.CaseFault(c.Name, solver.Program.Name+" "+failed.Reason, "mend it, since a package needs a right output for each case")
	}
	return output, err
}

// addShown adds what a statement shows in place of a sample's own files.
func (e *exporter) addShown() error {
	shown := map[string][]runner.File{}
	paths := map[string]string{}
	for _, t := range e.sample.tests() {
		shown[t.path], paths[t.Name] = t.Display, t.path
	}
	for i := range e.p.Examples {
		c, err := e.preparer.NewCase(e.ctx, &e.p.Examples[i], blob.Blob{})
		if err != nil {
			return err
		}
		shown[cmp.Or(paths[c.Name], "sample/"+fileName(path.Base(c.Name)))] = c.Display
	}
	for _, t := range e.sample.tests() {
		if e.p.Interactive && t.Sample && shown[t.path] == nil {
			log, err := e.interaction(e.ctx, t.Case)
			if err != nil {
				return err
			} else if log == "" {
				e.warn("sample %q has no .interaction file, since no accepted solution gives a short one", t.Name)
				continue
			}
			shown[t.path] = []runner.File{{Name: spec.DisplayInteraction, Content: blob.Of([]byte(log))}}
		}
	}
	var lost bool
	for name, files := range shown {
		for _, file := range files {
			base := "data/" + name + map[string]string{spec.DisplayInput: ".in", spec.DisplayAnswer: ".ans"}[file.Name]
			if file.Name == spec.DisplayInteraction {
				if err := e.addInteraction(base, file.Content); err != nil {
					return err
				}
			} else if lost = e.legacy; !lost {
				e.files[base+".statement"], e.files[base+".download"] = file.Content, file.Content
			}
		}
	}
	if lost {
		e.warn("the samples show their own input and answer, since a legacy package cannot show others")
	}
	return nil
}

// interaction returns what an accepted solution and the interactor say on a sample, or "".
func (e *exporter) interaction(ctx context.Context, c *suite.Case) (string, error) {
	alone := *e.suite
	alone.Cases = []*suite.Case{c}
	for _, s := range e.accepted() {
		results, err := grade.All(ctx, e.preparer.Env, &alone, []spec.Submission{s}, grade.Options{}, nil)
		if err != nil {
			return "", err
		}
		if outcome := results[0].Cases[0].Outcome; outcome.Verdict == spec.AC && outcome.Detail != nil {
			var log strings.Builder
			for line := range strings.Lines(outcome.Detail.Transcript) {
				if !strings.HasPrefix(line, "< ") && !strings.HasPrefix(line, "> ") {
					return "", nil // it has been cut
				}
				log.WriteString(line[:1] + strings.TrimSuffix(line[2:], "\n") + "\n")
			}
			return log.String(), nil
		}
	}
	return "", nil
}

// addInteraction offers each side of a log for download, so that the .in stays secret.
func (e *exporter) addInteraction(base string, log blob.Blob) error {
	data, err := log.Bytes()
	if e.files[base+".interaction"] = log; e.legacy {
		return err
	}
	for sign, extension := range map[string]string{"<": ".in", ">": ".ans"} {
		var side strings.Builder
		for line := range strings.Lines(string(data)) {
			if said, ok := strings.CutPrefix(line, sign); ok {
				side.WriteString(said)
			}
		}
		e.addText(base+extension+".download", side.String())
	}
	return err
}

// addValidatorTests adds the cases that test the validators, and no submission.
func (e *exporter) addValidatorTests() error {
	var leftOut []string
	for _, v := range e.p.ValidatorTests {
		if v.Case.Sample {
			continue // its output is among the samples
		} else if e.legacy || v.Kind == spec.ValidInput || v.AnyInput {
			leftOut = append(leftOut, v.Case.Name)
			continue
		}
		c, err := e.preparer.Input(e.ctx, nil, &v.Case)
		if err != nil {
			return err
		}
		dir := "data/" + strings.ReplaceAll(string(v.Kind), " ", "_")
		name := c.Name[strings.Index(c.Name, "/")+1:]
		base := dir + "/" + strings.TrimSuffix(e.unusedName(dir, name+".in"), ".in")
		if e.files[base+".in"] = c.Input; v.Kind != spec.InvalidInput {
			for extension, file := range map[string]string{".ans": v.Case.Expect.File, ".out": v.Output} {
				if e.files[base+extension], err = e.preparer.Store.File(e.ctx, file, blob.Raw); err != nil {
					return err
				}
			}
		}
		for _, file := range c.Files {
			e.files[base+".files/"+file.Name] = file.Content
		}
		settings := e.newestArgs(&test{Case: c, part: wholeOutput})
		if v.Kind == spec.InvalidInput {
			delete(settings, "output_validator_args")
		}
		if len(settings) > 0 {
			e.addYAML(base+".yaml", settings)
		}
	}
	if leftOut != nil {
		e.warn("left out %s: the package has no folder for such tests of its validators", some(leftOut))
	}
	return nil
}
