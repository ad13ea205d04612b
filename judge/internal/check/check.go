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
// is right. An error is one of reading, or a pattern that is none. The readers' positions play no part.
func Output(c spec.Check, output, answer *io.SectionReader) (*Mismatch, error) {
	got, want := newCursor(output), newCursor(answer)
	defer got.release()
	defer want.release()

	var mismatch *Mismatch
	var err error
	switch r := rulesOf(c); r.kind {
	case spec.Unordered:
		mismatch = r.compareUnordered(got, want)
	case spec.Contains:
		mismatch = r.contains(got, want)
	case spec.Numbers:
		mismatch = r.compareNumbers(got, want)
	case spec.Regex:
		mismatch, err = matchPattern(c, got, want)
	default:
		mismatch = r.compare(got, want)
	}
	if err := cmp.Or(got.err, want.err, err); err != nil {
		return nil, err
	}
	return mismatch, nil
}

// rules is a spec.Check, ready for use.
type rules struct {
	kind spec.CheckKind
	// fold maps letters that differ only in case to one. Nil means case counts.
	fold      func(rune) rune
	tolerance tolerance
}

func rulesOf(c spec.Check) rules {
	r := rules{kind: cmp.Or(c.Kind, spec.Tokens), tolerance: tolerance{set: c.Numeric, absolute: c.Absolute, relative: c.Relative}}
	if c.IgnoreCase && c.FoldASCII {
		r.fold = foldASCII
	} else if c.IgnoreCase {
		r.fold = foldUnicode
	}
	return r
}
