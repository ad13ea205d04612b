package native

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

const (
	maxProblemSize   = 32 << 20
	maxStatementSize = 4 << 20
	maxAnswersSize   = 256 << 20
	maxCases         = 200_000
	maxCaseName      = 1024
	maxParams        = 256
	maxAlphabet      = 1 << 16
	// maxNesting spares the TOML parser, which is recursive, and quadratic in the
	// depth of tables.
	maxNesting = 32
)

// readText returns the clean text of a file of at most limit bytes.
func readText(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	if info.Size() > limit {
		return nil, &sizeError{limit}
	}
	data, err := os.ReadFile(path)
	return text.Clean(data), err
}

type sizeError struct{ limit int64 }

func (e *sizeError) Error() string {
	return fmt.Sprintf("the file is larger than the limit of %d MiB", e.limit>>20)
}

// cause drops the path from an error, for messages that name the file already.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}

type document struct {
	values map[string]any
	// expectFloats holds, in order, each float under a key "expect" as it was
	// typed: 0.50 as an answer's text is not 0.5.
	expectFloats []string
	// openString is the offset of a string that runs to the end of the file.
	openString int
}

func parseTOML(name string, data []byte) (*document, *spec.Fault) {
	faultAt := func(offset int, what, hint string) *spec.Fault {
		line := 1 + bytes.Count(data[:offset], []byte("\n"))
		return &spec.Fault{Where: fmt.Sprintf("%s: line %d", name, line), What: what, Hint: hint}
	}
	doc := new(document)
	if at := doc.scan(data); at >= 0 {
		what := fmt.Sprintf("lists, tables or dotted keys nest deeper than the limit of %d", maxNesting)
		return nil, faultAt(at, what, "look for brackets that are never closed, or text that lacks its quotes")
	}
	err := toml.Unmarshal(data, &doc.values)
	if err == nil {
		return doc, nil
	}
	parseErr, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return nil, &spec.Fault{Where: name, What: err.Error()}
	}
	// The library's own line is one too many where it has read past a newline.
	at, what := min(max(0, parseErr.Position.Start), max(0, len(data)-1)), parseErr.Message
	if runes := []rune(what); len(runes) > 200 {
		what = string(runes[:200]) + "…"
	}
	switch {
	case strings.HasPrefix(what, "unexpected EOF") && doc.openString > 0:
		return nil, faultAt(doc.openString, what, "close the quotes that open on this line")
	case strings.HasPrefix(what, "invalid UTF-8"):
		// IndexRune finds bytes that are not UTF-8, but would stop at a real U+FFFD too.
		at = max(0, bytes.IndexRune(bytes.ReplaceAll(data, []byte("\ufffd"), []byte("???")), utf8.RuneError))
	}
	line, _, _ := bytes.Cut(data[bytes.LastIndexByte(data[:at], '\n')+1:], []byte("\n"))
	return nil, faultAt(at, what, syntaxHint(data, string(line), parseErr.Message))
}

// scan passes over what lies outside strings and comments. It returns the offset
// at which the nesting is too deep, or -1.
func (d *document) scan(data []byte) int {
	depth, dots := 0, 0
	var word, key []byte
	for i := 0; i < len(data); i++ {
		start := i
		switch c := data[i]; c {
		case '#':
			for i+1 < len(data) && data[i+1] != '\n' {
				i++
			}
		case '"', '\'':
			if i = endOfString(data, i); i == len(data)-1 && data[i] != c {
				d.openString = start
			}
			word = bytes.Trim(data[start:i+1], `"'`)
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(0, depth-1)
		case '=':
			key, dots = word, 0
		case ',', '\n':
			dots = 0
		case ' ', '\t':
		default:
			for i+1 < len(data) && strings.IndexByte(" \t\n=,#\"'[]{}", data[i+1]) < 0 {
				i++
			}
			word = data[start : i+1]
			dots += bytes.Count(word, []byte("."))
			if string(key) == "expect" && floatLiteral().Match(word) {
				d.expectFloats = append(d.expectFloats, strings.ReplaceAll(string(word), "_", ""))
			}
		}
		if depth > maxNesting || dots > maxNesting {
			return start
		}
	}
	return -1
}

var floatLiteral = lazy.Regexp(`^[-+]?[\d_]+[.eE][-+\d_eE]+$`)

// endOfString returns the offset of the last byte of the string that opens at start.
func endOfString(data []byte, start int) int {
	quote := data[start]
	triple := []byte{quote, quote, quote}
	long := bytes.HasPrefix(data[start:], triple)
	i := start + 1
	if long {
		i += 2
	}
	for ; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\' && quote == '"':
			i++
		case !long && (c == quote || c == '\n'):
			return i
		case long && bytes.HasPrefix(data[i:], triple):
			for i+1 < len(data) && data[i+1] == quote {
				i++
			}
			return i
		}
	}
	return len(data) - 1
}

var (
	conflictMarker = lazy.Regexp(`^(<{7}|={7}|>{7}|\|{7})`)
	colonForEquals = lazy.Regexp(`^\s*[\w.-]+\s*:`)
	decimalComma   = lazy.Regexp(`^[^"'\[{]*=\s*\d+,\d`)
	bareValue      = lazy.Regexp(`^\s*[\w.-]+\s*=\s*[^\s"'\[{]`)
)

func syntaxHint(data []byte, line, message string) string {
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return "the file holds NUL bytes, as UTF-16 without a byte order mark does: save it as UTF-8"
	case !utf8.ValidString(line):
		return "save the file as UTF-8"
	case conflictMarker().MatchString(line):
		return "this is the marker of a merge conflict: resolve it"
	case strings.Contains(line, "\r"):
		return "lines end with CR alone: save the file with LF or CRLF"
	case strings.ContainsAny(line, "“”„‘’"):
		return `the line has curly quotes, as word processors type them: use straight ones (" or ')`
	case strings.ContainsAny(line, "\u00a0\u202f\u3000\u200b\ufeff"):
		return "the line has a non-breaking space or an invisible character: type it again with plain spaces"
	case strings.ContainsAny(line, "−–"):
		return "the line has a typographic dash: type a plain -"
	case strings.Contains(line, `\`) && (strings.Contains(message, "escape") || strings.Contains(message, "hexadecimal")):
		return `a backslash starts an escape inside "...": write a Windows path with forward slashes, and a pattern inside '...'`
	case strings.Contains(message, "already"):
		return "a key or [table] may stand only once; a repeated table, such as [[case]], has double brackets"
	case strings.Contains(message, "out of range"):
		return "a TOML integer has at most 64 bits: put a longer one in quotes"
	case strings.Contains(message, "newlines"):
		return `close the quotes, or put text of several lines between """ and """`
	case colonForEquals().MatchString(line):
		return "write key = value, not key: value"
	case decimalComma().MatchString(line):
		return "write a number with a decimal point and no commas, and a list in [brackets]"
	case bareValue().MatchString(line):
		return `text needs quotes, as in time = "2s"; true and false are lower case`
	}
	return "the file must be TOML: look for an unclosed quote or bracket on this line or before it"
}
