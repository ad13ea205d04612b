package check

import (
	"cmp"
	"io"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Mismatch tells a contestant what is wrong. Its texts are valid UTF-8.
type Mismatch struct {
	// Message is one line, such as "expected 2, got 4".
	Message string
	// Expected and Got are a few lines around the difference, under 1 KiB each.
	Expected, Got string
}

// Output compares a program's output with the answer, and returns nil when it
// is right. An error is one of reading. The readers' positions play no part.
func Output(c spec.Check, output, answer *io.SectionReader) (*Mismatch, error) {
	got, want := newCursor(output), newCursor(answer)
	defer got.release()
	defer want.release()

	var mismatch *Mismatch
	if r := rulesOf(c); r.kind == spec.Unordered {
		mismatch = r.compareUnordered(got, want)
	} else {
		mismatch = r.compare(got, want)
	}
	if err := cmp.Or(got.err, want.err); err != nil {
		return nil, err
	}
	return mismatch, nil
}

// rules is a spec.Check with the dialects taken out.
type rules struct {
	kind spec.CheckKind
	// fold maps letters that differ only in case to one. Nil means case counts.
	fold      func(rune) rune
	tolerance tolerance
}

func rulesOf(c spec.Check) rules {
	if c.Kind == spec.ICPCDefault {
		return validatorRules(c.Flags)
	}
	r := rules{kind: cmp.Or(c.Kind, spec.Tokens)}
	if c.IgnoreCase {
		r.fold = foldUnicode
	}
	if c.Tolerance != nil {
		r.tolerance = tolerance{set: true, absolute: *c.Tolerance, relative: *c.Tolerance}
	}
	return r
}

func validatorRules(flags spec.ValidatorFlags) rules {
	r := rules{kind: spec.Tokens, fold: foldASCII}
	if flags.SpaceSensitive {
		r.kind = spec.Exact
	}
	if flags.CaseSensitive {
		r.fold = nil
	}
	if flags.Absolute != nil {
		r.tolerance.set, r.tolerance.absolute = true, *flags.Absolute
	}
	if flags.Relative != nil {
		r.tolerance.set, r.tolerance.relative = true, *flags.Relative
	}
	return r
}
