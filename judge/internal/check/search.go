package check

import (
	"bufio"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/spec"
)

// An atom is a number, a word or a run of one sign. So "Total:5." has the number 5,
// and "15" and "0.5" have not.
type atom struct {
	text string
	at   int64
	// glued says that no whitespace comes before it.
	glued, isNumber bool
}

func isDigit(b []byte, i int) bool { return i < len(b) && '0' <= b[i] && b[i] <= '9' }

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_'
}

// numberLength returns the length of the number that b starts with, or 0.
func numberLength(b []byte, maySign bool) (n int) {
	digits := func() {
		for isDigit(b, n) {
			n++
		}
	}
	if maySign && (b[0] == '-' || b[0] == '+') {
		n++
	}
	start := n
	if digits(); isDigit(b, n+1) && b[n] == '.' && (maySign || n > start) {
		n++
		digits()
	}
	if n == start {
		return 0
	}
	if end := n; n+1 < len(b) && (b[n] == 'e' || b[n] == 'E') {
		if n++; b[n] == '-' || b[n] == '+' {
			n++
		}
		const maxExponentDigits = 3
		if start = n; !isDigit(b, n) {
			return end
		} else if digits(); n-start > maxExponentDigits {
			return end
		}
	}
	return n
}

// nextAtom returns the atom after last. Its text is empty at the end.
func (c *cursor) nextAtom(last atom) atom {
	before := c.offset()
	if c.skip(spaces) == eof {
		return atom{at: before}
	}
	a := atom{at: c.offset(), glued: c.offset() == before && last.text != ""}
	rest := c.ahead(maxNumber)
	rest = rest[:min(len(rest), maxNumber)]
	// The signs in 1-8 and in 1.2.3 are no part of the number after them.
	previous, _ := utf8.DecodeLastRuneInString(last.text)
	n := numberLength(rest, !a.glued || !inWord(previous))
	if a.isNumber = n > 0; !a.isNumber {
		first, _ := utf8.DecodeRune(rest)
		for n < len(rest) {
			r, size := utf8.DecodeRune(rest[n:])
			if r != first && !(inWord(first) && inWord(r)) {
				break
			}
			n += size
		}
	}
	a.text, c.next = string(rest[:n]), c.next+n
	return a
}

func (r rules) sameAtom(got, want atom) bool {
	if got.text == want.text {
		return true
	} else if !got.isNumber || !want.isNumber {
		return r.fold != nil && strings.Map(r.fold, got.text) == strings.Map(r.fold, want.text)
	}
	g, gotErr := strconv.ParseFloat(got.text, 64)
	w, wantErr := strconv.ParseFloat(want.text, 64)
	if r.tolerance.set {
		return gotErr == nil && wantErr == nil && r.tolerance.allows(g, w)
	} else if r.kind != spec.Numbers || g != w {
		return false
	}
	// A float64 cannot tell large integers apart.
	x, _ := new(big.Rat).SetString(got.text)
	y, _ := new(big.Rat).SetString(want.text)
	return x.Cmp(y) == 0
}

// contains finds each token of the answer after the one before it.
func (r rules) contains(got, want *cursor) *Mismatch {
	var passed atom
	for next, after := want.nextAtom(atom{}), int64(none); next.text != ""; {
		token := []atom{next}
		for next = want.nextAtom(next); next.glued; next = want.nextAtom(next) {
			token = append(token, next)
		}
		from, found := got.offset(), false
		if passed, found = r.find(got, passed, token); found {
			after = token[0].at
			continue
		}
		message := "expected " + want.quoteToken(token[0].at, 0) + " in the output"
		if after != none {
			message += ", after " + want.quoteToken(after, 0)
		}
		return &Mismatch{Message: message, Expected: want.excerpt(token[0].at, false), Got: got.excerpt(from, false)}
	}
	return nil
}

// find passes the first place that has the token's atoms, and returns the last of them.
func (r rules) find(got *cursor, last atom, token []atom) (atom, bool) {
	for start := got.nextAtom(last); start.text != ""; start = got.nextAtom(start) {
		end, a := got.offset(), start
		for i := 0; (i == 0 || a.glued) && r.sameAtom(a, token[i]); i, a = i+1, got.nextAtom(a) {
			if i == len(token)-1 {
				return a, true
			}
		}
		got.seek(end)
	}
	return atom{}, false
}

func (c *cursor) nextNumber(last atom) atom {
	for last = c.nextAtom(last); last.text != "" && !last.isNumber; {
		last = c.nextAtom(last)
	}
	return last
}

func (r rules) compareNumbers(got, want *cursor) *Mismatch {
	g, w := got.nextNumber(atom{}), want.nextNumber(atom{})
	n := 1
	for ; g.text != "" && r.sameAtom(g, w); n++ {
		g, w = got.nextNumber(g), want.nextNumber(w)
	}
	if g.text == "" && w.text == "" {
		return nil
	}
	shown := func(a atom) string {
		if a.text == "" {
			return "none"
		}
		return clip(a.text, 0, briefWidth)
	}
	d := difference{got: got, want: want, gotAt: g.at, wantAt: w.at}
	return d.mismatch(fmt.Sprintf("number %d: expected %s, got %s", n, shown(w), shown(g)), false)
}

// Pattern compiles an answer of the kind regex. A last newline is no part of it.
func Pattern(c spec.Check, answer string) (*regexp.Regexp, error) {
	answer = strings.TrimSuffix(answer, "\n")
	if _, err := regexp.Compile(answer); err != nil {
		return nil, err // It quotes the pattern as it was written.
	}
	if c.IgnoreCase {
		return regexp.Compile("(?im)" + answer)
	}
	return regexp.Compile("(?m)" + answer)
}

func matchPattern(c spec.Check, got, want *cursor) (*Mismatch, error) {
	var answer strings.Builder
	want.each(span{0, want.size}, func(piece []byte) { answer.Write(piece) })
	pattern, err := Pattern(c, answer.String())
	if err != nil {
		return nil, fmt.Errorf("the answer is no pattern: %w", err)
	}
	if pattern.MatchReader(withoutCR{bufio.NewReader(io.NewSectionReader(got.text, 0, got.size))}) {
		return nil, nil
	}
	return &Mismatch{Message: "the output does not match the pattern that is expected", Expected: want.excerpt(0, false), Got: got.excerpt(0, false)}, nil
}

// withoutCR reads CRLF as a newline, so that $ matches before it.
type withoutCR struct{ *bufio.Reader }

func (r withoutCR) ReadRune() (rune, int, error) {
	if next, _ := r.Peek(2); string(next) == "\r\n" {
		_, err := r.Discard(2)
		return '\n', 2, err
	}
	return r.Reader.ReadRune()
}
