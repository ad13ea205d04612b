// Package text makes a file as people save it equal to the clean file.
package text

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte order mark, decodes UTF-16 that has one, and turns
// CRLF into LF. Other bytes pass unchanged, valid UTF-8 or not.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, cleaner())
}

// Clean is NewReader for text in memory.
func Clean(data []byte) []byte {
	// Neither transformer fails: bad UTF-16 becomes U+FFFD.
	clean, _, _ := transform.Bytes(cleaner(), data)
	return clean
}

func cleaner() transform.Transformer {
	return transform.Chain(unicode.BOMOverride(transform.Nop), lineEnds{})
}

type lineEnds struct{ transform.NopResetter }

func (lineEnds) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for nSrc < len(src) {
		line, _, found := bytes.Cut(src[nSrc:], []byte("\r\n"))
		undecided := !found && !atEOF && line[len(line)-1] == '\r'
		if undecided {
			line = line[:len(line)-1]
		}
		n := copy(dst[nDst:], line)
		nDst, nSrc = nDst+n, nSrc+n
		switch {
		case n < len(line):
			return nDst, nSrc, transform.ErrShortDst
		case undecided:
			return nDst, nSrc, transform.ErrShortSrc
		case found:
			nSrc++
		}
	}
	return nDst, nSrc, nil
}
