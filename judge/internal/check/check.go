package check

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"math/bits"
	"unicode"
	"unicode/utf8"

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

// compare passes identical bytes in bulk, and applies the rules only where the
// texts differ. Most right outputs differ nowhere.
func (r rules) compare(got, want *cursor) *Mismatch {
	for {
		shared := skipIdentical(got, want)
		g, w := got.peek(), want.peek()
		if g == eof && w == eof {
			return nil
		}
		d := difference{got: got, want: want, gotAt: got.offset(), wantAt: want.offset(), shared: shared}
		if endsToken(g) && endsToken(w) || shared == 0 && (endsToken(g) || endsToken(w)) {
			if !r.passSpace(got, want) {
				return d.inSpace(r)
			}
			continue
		}
		if !r.passToken(got, want, d.gotAt-shared, d.wantAt-shared) {
			return d.inToken(r)
		}
		if r.tolerance.set {
			r.tolerance.passClose(got, want)
		}
	}
}

// skipIdentical moves both cursors to the first byte that differs, and returns
// how many bytes of a token lie just before it.
func skipIdentical(a, b *cursor) (shared int64) {
	for {
		x, y := a.ahead(1), b.ahead(1)
		n := commonPrefix(x, y)
		start := n
		for start > 0 && !spaces[x[start-1]] {
			start--
		}
		if start > 0 {
			shared = 0
		}
		shared += int64(n - start)
		a.next += n
		b.next += n
		if n == 0 || n < min(len(x), len(y)) {
			return shared
		}
	}
}

func commonPrefix(a, b []byte) int {
	const word, block = 8, 512
	n, i := min(len(a), len(b)), 0
	for ; i+word <= n; i += word {
		if x := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); x != 0 {
			return i + bits.TrailingZeros64(x)/8
		}
		// Once a run has proved long, let the vector instructions at it.
		for i >= 8*word && i+block+word <= n && i%block == 0 && bytes.Equal(a[i:i+block+word], b[i:i+block+word]) {
			i += block
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}

// passSpace passes a difference in whitespace, if the rules allow it.
func (r rules) passSpace(got, want *cursor) bool {
	switch r.kind {
	case spec.Exact:
		return false
	case spec.Lines:
		g, w := got.skip(blanks), want.skip(blanks)
		if g != eof && w != eof {
			return g == '\n' && w == '\n'
		}
	}
	g, w := got.skip(spaces), want.skip(spaces)
	return (g == eof) == (w == eof)
}

// passToken passes the tokens that start at the offsets, if they mean the same.
func (r rules) passToken(got, want *cursor, gotAt, wantAt int64) bool {
	got.seek(gotAt)
	want.seek(wantAt)
	if r.tolerance.set {
		if w, ok := want.readNumber(); ok {
			g, ok := got.readNumber()
			return ok && r.tolerance.allows(g, w)
		}
	}
	if r.fold == nil {
		return false
	}
	for {
		g, w := endsToken(got.peek()), endsToken(want.peek())
		if g || w {
			return g && w
		}
		if r.fold(got.readRune()) != r.fold(want.readRune()) {
			return false
		}
	}
}

func foldASCII(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r - 'a' + 'A'
	}
	return r
}

// foldUnicode returns the lowest of the characters that fold to r.
func foldUnicode(r rune) rune {
	if r < utf8.RuneSelf {
		return foldASCII(r)
	}
	lowest := r
	for f := unicode.SimpleFold(r); f != r; f = unicode.SimpleFold(f) {
		lowest = min(lowest, f)
	}
	return lowest
}
