package checktestdata

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// eof is what peek returns past the end of the input.
const eof = -1

// peek returns the byte that lies offset bytes ahead.
func (r *run) peek(offset int) int {
	for offset >= len(r.ahead) {
		if r.ended {
			return eof
		}
		if offset >= maxToken {
			failf("it reads more than the limit of %d MiB at once", maxToken>>20)
		}
		r.checkContext()
		if len(r.ahead) == cap(r.ahead) {
			r.ahead = slices.Grow(r.ahead, 32<<10)
		}
		n, err := r.source.Read(r.ahead[len(r.ahead):cap(r.ahead)])
		r.ahead, r.ended = r.ahead[:len(r.ahead)+n], err == io.EOF
		if err != nil && !r.ended {
			failf("read the input: %w", err)
		}
	}
	return int(r.ahead[offset])
}

// advance passes n bytes that have been peeked at.
func (r *run) advance(n int) {
	if n > 0 {
		r.matchedLine = r.inputLine + bytes.Count(r.ahead[:n-1], []byte("\n"))
		if r.inputLine = r.matchedLine; r.ahead[n-1] == '\n' {
			r.inputLine++
		}
		r.ahead = r.ahead[n:]
	}
}

// expected rejects the input for what comes next in it.
func (r *run) expected(format string, args ...any) {
	found := map[int]string{eof: "the end of the input", '\n': "the end of the line", ' ': "a space", '\r': "a carriage return"}[r.peek(0)]
	if found == "" {
		n := 1
		for n <= maxShown && r.peek(n) > ' ' {
			n++
		}
		found = show(string(r.ahead[:n]))
	}
	panic(rejection(fmt.Sprintf("line %d: expected %s, found %s", r.inputLine, fmt.Sprintf(format, args...), found)))
}

// skip passes s, where that comes next.
func (r *run) skip(s string) bool {
	if s != "" && (r.peek(len(s)-1) == eof || string(r.ahead[:len(s)]) != s) {
		return false
	}
	r.advance(len(s))
	return true
}

// oneOf returns the offset after one of the characters, if one stands there.
func (r *run) oneOf(characters string, offset int) int {
	if c := r.peek(offset); c != eof && strings.IndexByte(characters, byte(c)) >= 0 {
		return offset + 1
	}
	return offset
}

// digits returns the offset after the digits that start at one.
func (r *run) digits(offset int) int {
	for c := r.peek(offset); '0' <= c && c <= '9'; c = r.peek(offset) {
		offset++
	}
	return offset
}

func (r *run) readInteger(lo, hi value) value {
	start := r.oneOf("-", 0)
	end := r.digits(start)
	// Only 0 itself starts with a 0.
	if end > start && (r.ahead[start] != '0' || end == 1) {
		if n, ok := parseNumber(string(r.ahead[:end])); ok && compare(lo, n) <= 0 && compare(n, hi) <= 0 {
			r.advance(end)
			return n
		}
	}
	r.expected("an integer from %s to %s", show(lo), show(hi))
	return nil
}

// floatFormat is how FLOAT and FLOATP want a number written.
type floatFormat struct {
	// notation is FIXED, SCIENTIFIC, or "" for either.
	notation string
	// counted says that the number of decimals is bound.
	counted                  bool
	minDecimals, maxDecimals int64
}

func (f floatFormat) String() string {
	s := map[string]string{"FIXED": " without an exponent", "SCIENTIFIC": " with an exponent"}[f.notation]
	if f.counted {
		s += fmt.Sprintf(" with %d to %d decimals", f.minDecimals, f.maxDecimals)
	}
	return s
}

// scanFloat returns the length of the number that comes next, if it has the format.
func (r *run) scanFloat(f floatFormat) (end int, ok bool) {
	start := r.oneOf("-", 0)
	point := r.digits(start)
	if point == start || r.ahead[start] == '0' && point > start+1 {
		return 0, false
	}
	end, decimals := point, int64(0)
	if r.peek(point) == '.' {
		end = r.digits(point + 1)
		if decimals = int64(end - point - 1); decimals == 0 {
			return 0, false
		}
	}
	if f.counted && (decimals < f.minDecimals || decimals > f.maxDecimals) {
		return 0, false
	}
	if f.notation == "FIXED" || r.oneOf("eE", end) == end {
		return end, f.notation != "SCIENTIFIC"
	}
	exponent := r.oneOf("+-", end+1)
	end = r.digits(exponent)
	return end, end > exponent && (!f.counted || point == start+1 && r.ahead[start] != '0')
}

func (r *run) readFloat(lo, hi value, f floatFormat) value {
	if end, ok := r.scanFloat(f); ok {
		if x, ok := parseNumber(string(r.ahead[:end])); ok && compare(lo, x) <= 0 && compare(x, hi) <= 0 {
			r.advance(end)
			return toRat(x)
		}
	}
	r.expected("a number from %s to %s%s", show(lo), show(hi), f)
	return nil
}

const maxShown = 40

// show writes the start of a value for a message.
func show(v value) string {
	s, isString := v.(string)
	if !isString {
		s = formatNumber(v)
	}
	if len(s) > maxShown {
		s = s[:maxShown] + "..."
	}
	if isString {
		return strconv.Quote(s)
	}
	return s
}
