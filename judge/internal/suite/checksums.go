package suite

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Mismatches names each case whose input or answer is not what the problem's checksums
// say, and each checksum that is no case's. The cases have their answers.
func Mismatches(p *spec.Problem, cases []*Case) error {
	sums := p.Checksums
	if sums == nil {
		return nil
	}
	hint := "if a program has changed, renew " + sums.File + "; if not, its output depends on the compiler or the machine"
	var faults []error
	for _, c := range cases {
		// Another input explains another answer.
		what, got, want := "input", c.Input.Hash, sums.Inputs[c.Name]
		if got == want {
			what, got, want = "answer", c.Answer.Text.Hash, sums.Answers[c.Name]
		}
		if want == "" {
			faults = append(faults, p.CaseFault(c.Name, sums.File+" has no hash of its "+what, hint))
		} else if got != want {
			faults = append(faults, p.CaseFault(c.Name, fmt.Sprintf("the SHA-256 of its %s is %.12s…, but %s has %.12s…", what, got, sums.File, want), hint))
		}
	}
	unused := maps.Clone(sums.Inputs)
	maps.Copy(unused, sums.Answers)
	for _, c := range p.Cases {
		delete(unused, c.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		faults = append(faults, &spec.Fault{Where: p.File, What: fmt.Sprintf("%s has a hash for %q, which is no case", sums.File, name), Hint: hint})
	}
	return errors.Join(faults...)
}
