package check

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/spec"
)

// These widths, in bytes, keep an excerpt under 1 KiB even if every byte becomes
// a three-byte symbol.
const (
	quoteRadius = 24
	lineRadius  = 50
	wholeBytes  = 320
	wholeLines  = 12
	ellipsis    = "…"
)

// difference is the first place where an output and its answer differ.
type difference struct {
	got, want     *cursor
	gotAt, wantAt int64
	// shared counts the bytes of a token that precede the place in both.
	shared int64
}

func (d difference) inToken(r rules) *Mismatch {
	got, want := d.got.quoteToken(d.gotAt, d.shared), d.want.quoteToken(d.wantAt, d.shared)
	message := "expected " + want + ", got " + got
	d.got.seek(d.gotAt - d.shared)
	d.want.seek(d.wantAt - d.shared)
	g, gotNumber := d.got.readNumber()
	w, wantNumber := d.want.readNumber()
	switch {
	case r.tolerance.set && wantNumber && gotNumber:
		message += r.tolerance.remark(g, w)
	case r.tolerance.set && wantNumber:
		message += ", which is not a decimal number"
	}
	return d.mismatch(message, false)
}

func (t tolerance) remark(got, want float64) string {
	off, bound, digits := math.Abs(got-want), t.bound(want), 3
	for digits < 17 && strconv.FormatFloat(off, 'g', digits, 64) == strconv.FormatFloat(bound, 'g', digits, 64) {
		digits++
	}
	return fmt.Sprintf(" (off by %.*g; %.*g is allowed)", digits, off, digits, bound)
}

func (d difference) inSpace(kind spec.CheckKind) *Mismatch {
	d.got.seek(d.gotAt)
	d.want.seek(d.wantAt)
	gotEnds, wantEnds := d.got.skip(spaces) == eof, d.want.skip(spaces) == eof
	switch {
	case gotEnds && !wantEnds:
		d.wantAt = d.want.offset()
		want := d.want.quoteToken(d.wantAt, 0)
		if d.got.seek(0); d.got.skip(spaces) == eof {
			return &Mismatch{Message: "expected " + want + ", got no output", Expected: d.want.excerpt(d.wantAt, false)}
		}
		return d.mismatch("expected "+want+", got the end of the output", false)
	case wantEnds && !gotEnds:
		d.gotAt = d.got.offset()
		return d.mismatch("expected the end of the output, got "+d.got.quoteToken(d.gotAt, 0), false)
	}
	newline := kind == spec.Exact
	return d.mismatch("whitespace differs: expected "+d.want.quoteLine(d.wantAt, newline)+", got "+d.got.quoteLine(d.gotAt, newline), true)
}

func (d difference) mismatch(message string, showSpace bool) *Mismatch {
	if d.got.hasLines() || d.want.hasLines() {
		message = fmt.Sprintf("line %d: %s", d.got.lineAt(d.gotAt), message)
	}
	return &Mismatch{Message: message, Expected: d.want.excerpt(d.wantAt, showSpace), Got: d.got.excerpt(d.gotAt, showSpace)}
}

// hasLines says whether the text goes on after its first line.
func (c *cursor) hasLines() bool {
	c.seek(0)
	line, _ := c.nextLine()
	return line.from > 0 || c.skip(spaces) != eof
}

// around returns the text on both sides of an offset, up to a byte of the set or
// else clipped at the radius, and the span that it took.
func (c *cursor) around(at, radius int64, stop *byteSet) (string, span) {
	base := max(0, at-radius-1)
	data := c.slice(base, at+radius+1)
	middle := min(int(at-base), len(data))
	from, to := middle, middle
	for from > 0 && !stop[data[from-1]] && middle-from < int(radius) {
		from--
	}
	for to < len(data) && !stop[data[to]] && to-middle < int(radius) {
		to++
	}
	var before, after string
	if from > 0 && !stop[data[from-1]] {
		before = ellipsis
		for i := 1; i < utf8.UTFMax && from < middle && !utf8.RuneStart(data[from]); i++ {
			from++
		}
	}
	if to < len(data) && !stop[data[to]] {
		after = ellipsis
		for i := 1; i < utf8.UTFMax && to > middle && !utf8.RuneStart(data[to]); i++ {
			to--
		}
	}
	return before + string(data[from:to]) + after, span{base + int64(from), base + int64(to)}
}

var newlines = &byteSet{'\n': true}

// quoteToken shows the token at an offset, of which shared bytes lie before it.
// It is in quotes only where it holds something that cannot be seen.
func (c *cursor) quoteToken(at, shared int64) string {
	radius := int64(quoteRadius)
	if shared < radius {
		at, radius = at-shared, 2*radius
	}
	token, _ := c.around(at, radius, spaces)
	if !utf8.ValidString(token) || strings.ContainsFunc(token, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(token)
	}
	return token
}

// quoteLine shows the line at an offset with its whitespace spelled out.
func (c *cursor) quoteLine(at int64, newline bool) string {
	line, s := c.around(at, quoteRadius, newlines)
	if c.seek(s.to); newline && c.peek() == '\n' {
		line += "\n"
	}
	return strconv.Quote(line)
}

var visibleSpace = strings.NewReplacer(" ", "·", "\t", "→", "\r", "␍", "\v", "␋", "\f", "␌", "\n", "⏎\n")

// excerpt returns a short text whole, and of a long one the lines at an offset.
func (c *cursor) excerpt(at int64, showSpace bool) string {
	text := string(c.slice(0, wholeBytes))
	if c.size > wholeBytes || strings.Count(text, "\n") > wholeLines {
		text = c.linesAround(at)
	}
	if showSpace {
		text = visibleSpace.Replace(text)
	} else {
		text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \t\r\n")
	}
	return strings.ToValidUTF8(strings.TrimSuffix(text, "\n"), "\uFFFD")
}

// linesAround returns the line at an offset, and its neighbours where it is whole.
func (c *cursor) linesAround(at int64) string {
	text, s := c.around(at, lineRadius, newlines)
	if s.from > 0 && !strings.HasPrefix(text, ellipsis) {
		before, b := c.around(s.from-1, 2*lineRadius, newlines)
		text = before + "\n" + text
		if b.from > 0 && !strings.HasPrefix(before, ellipsis) {
			text = ellipsis + "\n" + text
		}
	}
	if bytes.Equal(c.slice(s.to, s.to+1), []byte{'\n'}) {
		after, a := c.around(s.to+1, 2*lineRadius, newlines)
		text += "\n" + after
		if a.to+1 < c.size && !strings.HasSuffix(after, ellipsis) {
			text += "\n" + ellipsis
		}
	}
	return text
}
