package export

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge/internal/spec"
)

// validator is an input validator of the package.
type validator struct {
	name string
	// args is nil for one that drops whatever arguments it gets.
	args func(*test) []string
}

const validatorsDir = "input_validators"

func (e *exporter) addInputValidators() error {
	for i := range e.p.Validators {
		if err := e.addAuthorsValidator(i); err != nil {
			return err
		}
	}
	switch {
	case e.p.Inputs.Describes():
	case len(e.p.Validators) > 0:
		return nil
	default:
		e.warn("the input validator checks only that an input is text, since the problem has no parameters and no validator")
	}
	return e.addDeclaredValidator()
}

// addAuthorsValidator puts a script around one that accepts with another code than 42.
func (e *exporter) addAuthorsValidator(i int) error {
	v := &e.p.Validators[i]
	p, err := e.read(&v.Program)
	if err != nil {
		return err
	}
	made := validator{args: func(t *test) []string {
		if i >= len(t.Spec.ValidatorArgs) {
			return nil
		}
		// A judge adds the submission's arguments by itself.
		args := t.Spec.ValidatorArgs[i]
		if own := len(args) - len(t.Settings.Args); own >= 0 && slices.Equal(args[own:], t.Settings.Args) {
			return args[:own]
		}
		return args
	}}
	switch unchanged := v.Script != nil || slices.Equal(v.Valid, []int{42}) && len(v.Args) == 0 && e.standsAlone(p); {
	case unchanged && len(p.Files) == 1 && p.Language != scripts:
		made.name = e.unusedName(validatorsDir, p.Files[0].Name)
		e.addFiles(validatorsDir, []spec.File{{Name: made.name, Data: p.Files[0].Data}})
	case unchanged:
		made.name = e.unusedName(validatorsDir, strings.TrimSuffix(p.name, path.Ext(p.name)))
		e.addFiles(validatorsDir+"/"+made.name, p.Files)
	default:
		made.name = e.unusedName(validatorsDir, strings.TrimSuffix(p.name, path.Ext(p.name)))
		run := launch{Command: "validator/run", Args: words.Join(v.Args), Valid: strings.Join(each.Map(v.Valid, strconv.Itoa), " | ")}
		if run.TakesArgs = slices.ContainsFunc(e.p.Cases, func(c spec.Case) bool { return i < len(c.ValidatorArgs) && len(c.ValidatorArgs[i]) > 0 }); !run.TakesArgs {
			made.args = nil
		}
		err = e.addBuilt(validatorsDir+"/"+made.name, map[string]program{"validator": p}, run)
	}
	e.validators = append(e.validators, made)
	return err
}

// sharedInputArgs returns the arguments of a test's validators, if all can get the same.
func (e *exporter) sharedInputArgs(t *test) (args []string, shared bool) {
	for i, v := range each.Filter(e.validators, func(v validator) bool { return v.args != nil }) {
		if own := v.args(t); i == 0 {
			args = own
		} else if !slices.Equal(own, args) {
			return nil, false
		}
	}
	return args, true
}
