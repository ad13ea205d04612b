package export

import (
	"bytes"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/value"
)

// inputSettings is the data of support/input_validator.py.
type inputSettings struct {
	// Input is nil where nothing is declared.
	Input *value.Description `json:"input"`
	// Groups has the narrower declarations of each group with limits.
	Groups map[string]value.Description `json:"groups,omitempty"`
}

// addDeclaredValidator adds the validator that is made from the problem's parameters.
func (e *exporter) addDeclaredValidator() error {
	describe := func(inputs value.Inputs) value.Description {
		d, err := value.Describe(inputs, spell)
		if err != nil {
			e.refuse("", "the parameters: %v", err)
		}
		return d
	}
	settings, names := inputSettings{Groups: map[string]value.Description{}}, map[*spec.Group]string{}
	if e.p.Inputs.Describes() {
		settings.Input = new(describe(e.p.Inputs))
	}
	for _, g := range e.p.Scoring.Root.Subgroups() {
		if g.Limits == nil {
			continue
		}
		for names[g] = fileName(g.Name); settings.Groups[names[g]].Lines != nil; {
			names[g] += "_"
		}
		settings.Groups[names[g]] = describe(g.Limits)
	}
	source, err := withSettings("input_validator.py", settings)
	name := e.unusedName(validatorsDir, "declared.py")
	e.addText(validatorsDir+"/"+name, source)
	e.validators = append(e.validators, validator{name, func(t *test) (args []string) {
		if t.Spec.Input.Binary {
			args = append(args, "--binary")
		} else if t.limits != nil {
			args = append(args, "--group="+names[t.limits])
		}
		if len(t.Settings.Args) > 0 {
			args = append(args, "--") // the submission's come next
		}
		return args
	}})
	return err
}

func (e *exporter) tidyInput(c *suite.Case) (blob.Blob, error) {
	if !e.preparer.HasValues(c) {
		return c.Input, nil
	}
	input, err := c.Input.Bytes()
	if err != nil {
		return c.Input, err
	}
	tidied, err := tidy(e.p.Inputs, input)
	if err != nil || bytes.Equal(tidied, input) {
		return c.Input, err
	}
	return blob.Of(tidied), nil
}

var looseInteger = lazy.Regexp(`^(?:\+[0-9]+|-0+|-?0[0-9]+)$`)

// tidy returns a valid input without what gavel allows and an ICPC validator does not: spare
// spaces and blank lines, and spare signs and zeros in integers. Unlike Format it leaves the
// digits of a float and the order of a set as the author wrote them.
func tidy(inputs value.Inputs, input []byte) ([]byte, error) {
	values, err := inputs.Parse(input)
	if err != nil {
		return nil, err
	}
	formatted := inputs.Format(values)
	if bytes.Equal(formatted, input) {
		return input, nil
	}
	isSpace := func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }
	countLoose := func(text []byte) map[string]int {
		counts := map[string]int{}
		for word := range strings.FieldsFuncSeq(string(text), isSpace) {
			if looseInteger().MatchString(word) {
				counts[word]++
			}
		}
		return counts
	}
	// What Format keeps is text. Where a word is both text and a number, its place tells.
	written, asText := countLoose(input), countLoose(formatted)
	var tidied []byte
	rest := string(input)
	for want := range strings.Lines(string(formatted)) {
		var line string
		if line, rest, _ = strings.Cut(rest, "\n"); line+"\n" != want {
			words, wanted := strings.FieldsFunc(line, isSpace), strings.FieldsFunc(want, isSpace)
			for i, word := range words {
				if written[word] > asText[word] && (i >= len(wanted) || wanted[i] != word) {
					if words[i] = strings.TrimLeft(word, "+-0"); words[i] == "" {
						words[i] = "0"
					} else if word[0] == '-' {
						words[i] = "-" + words[i]
					}
				}
			}
			line = strings.Join(words, " ")
		}
		tidied = append(append(tidied, line...), '\n')
	}
	return tidied, nil
}
