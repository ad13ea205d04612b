package suite

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Selection is what a user has chosen to grade. The zero value is all.
type Selection struct {
	// Case is a glob of names.
	Case        string
	SamplesOnly bool
	Part        string
}

// Has lets * span slashes: a case's name is text, not a path.
func (s Selection) Has(c *spec.Case) bool {
	if s.SamplesOnly && !c.Sample {
		return false
	} else if s.Case == "" || s.Case == c.Name {
		return true
	}
	matched, _ := path.Match(strings.ReplaceAll(s.Case, "/", "\x00"), strings.ReplaceAll(c.Name, "/", "\x00"))
	return matched
}

// Check refuses a selection that has nothing of the problem.
func (s Selection) Check(p *spec.Problem) error {
	switch {
	case s.Part != "" && !slices.Contains(p.Parts, s.Part):
		return admit.NoSuchPart(p, s.Part)
	case slices.ContainsFunc(p.Cases, func(c spec.Case) bool { return s.Has(&c) }):
		return nil
	case s.Case != "" && len(p.Cases) > 0:
		return &spec.Fault{Where: p.File, What: fmt.Sprintf("no case matches %q", s.Case), Hint: fmt.Sprintf("the pattern must match a whole name, such as %q; * stands for any text", p.Cases[0].Name)}
	}
	return &spec.Fault{Where: p.File, What: "there are no samples", Hint: "set sample = true on a case"}
}

func (o Options) Check() error {
	for _, name := range o.InputAs {
		if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, "/\\\x00") {
			return &spec.Fault{What: fmt.Sprintf("the input cannot be called %q", name), Hint: "give a plain file name, such as input.txt"}
		}
	}
	return nil
}
