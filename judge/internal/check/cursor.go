package check

import (
	"bytes"
	"io"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	bufferSize = 64 << 10
	// eof is what peek returns at the end of the text.
	eof = -1
)

// cursor reads a text through one buffer, and can move anywhere in it. After a
// failed read the text seems to end, and err is set.
type cursor struct {
	text *io.SectionReader
	size int64
	err  error
	// data holds the text from the offset base, and data[next] is the next byte.
	data   []byte
	base   int64
	next   int
	buffer [bufferSize]byte
}

var cursors = sync.Pool{New: func() any { return new(cursor) }}

func newCursor(text *io.SectionReader) *cursor {
	c := cursors.Get().(*cursor)
	c.text, c.size, c.err = text, text.Size(), nil
	c.data, c.base, c.next = nil, 0, 0
	return c
}

func (c *cursor) release() {
	c.text = nil
	cursors.Put(c)
}

func (c *cursor) offset() int64 { return c.base + int64(c.next) }

func (c *cursor) seek(offset int64) {
	if i := offset - c.base; i >= 0 && i <= int64(len(c.data)) {
		c.next = int(i)
		return
	}
	c.data, c.base, c.next = nil, offset, 0
}

// ahead returns the bytes that come next: at least n, unless the text ends first.
// They are valid until the cursor next reads.
func (c *cursor) ahead(n int) []byte {
	if len(c.data)-c.next < n {
		c.fill()
	}
	return c.data[c.next:]
}

func (c *cursor) fill() {
	if c.err != nil || c.base+int64(len(c.data)) >= c.size {
		return
	}
	c.base, c.next = c.offset(), 0
	wanted := min(bufferSize, c.size-c.base)
	n, err := c.text.ReadAt(c.buffer[:wanted], c.base)
	if int64(n) < wanted {
		c.err = err
	}
	c.data = c.buffer[:n]
}

func (c *cursor) peek() int {
	if rest := c.ahead(1); len(rest) > 0 {
		return int(rest[0])
	}
	return eof
}

// slice returns a copy of the text between two offsets, or of as much as exists.
// They are at most a buffer apart.
func (c *cursor) slice(from, to int64) []byte {
	c.seek(from)
	rest := c.ahead(int(to - from))
	return bytes.Clone(rest[:min(len(rest), int(to-from))])
}

type byteSet [256]bool

var (
	spaces = &byteSet{' ': true, '\t': true, '\v': true, '\f': true, '\r': true, '\n': true}
	blanks = &byteSet{' ': true, '\t': true, '\v': true, '\f': true, '\r': true}
)

// endsToken says whether a result of peek is no part of a token.
func endsToken(b int) bool { return b == eof || spaces[byte(b)] }

// skip passes the bytes of the set, and returns what peek then would.
func (c *cursor) skip(set *byteSet) int {
	for rest := c.ahead(1); len(rest) > 0; rest = c.ahead(1) {
		for i, b := range rest {
			if !set[b] {
				c.next += i
				return int(b)
			}
		}
		c.next += len(rest)
	}
	return eof
}

// readRune passes one character. A byte that is not UTF-8 becomes a value above
// every character, so that it equals only itself.
func (c *cursor) readRune() rune {
	rest := c.ahead(utf8.UTFMax)
	if len(rest) == 0 {
		return eof
	}
	r, size := utf8.DecodeRune(rest)
	c.next += size
	if r == utf8.RuneError && size == 1 {
		return unicode.MaxRune + rune(rest[0])
	}
	return r
}

type span struct{ from, to int64 }

// nextLine passes the next line that is not blank, and returns it without the
// whitespace at its end.
func (c *cursor) nextLine() (line span, ok bool) {
	line = span{c.offset(), c.offset()}
	for rest := c.ahead(1); len(rest) > 0; rest = c.ahead(1) {
		piece, _, ended := bytes.Cut(rest, []byte{'\n'})
		if n := len(trimBlanks(piece)); n > 0 {
			line.to = c.offset() + int64(n)
		}
		c.next += len(piece)
		if ended {
			c.next++
			if line.to > line.from {
				break
			}
			line = span{c.offset(), c.offset()}
		}
	}
	return line, line.to > line.from
}

func trimBlanks(b []byte) []byte {
	for len(b) > 0 && blanks[b[len(b)-1]] {
		b = b[:len(b)-1]
	}
	return b
}

// lineAt returns the number of the line that holds the offset, from 1.
func (c *cursor) lineAt(offset int64) int {
	line := 1
	c.each(span{0, offset}, func(piece []byte) { line += bytes.Count(piece, []byte{'\n'}) })
	return line
}

// each passes the span, a piece at a time.
func (c *cursor) each(s span, visit func(piece []byte)) {
	for c.seek(s.from); c.offset() < s.to && c.peek() != eof; {
		piece := c.ahead(1)
		piece = piece[:min(int64(len(piece)), s.to-c.offset())]
		visit(piece)
		c.next += len(piece)
	}
}
