package course

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lazy"
)

// sheet is a CSV file that can be written back with its cells spelled as they were.
type sheet struct {
	rows      []row
	separator byte
}

type row struct {
	line int
	// cells have no space around them, and raw has each as it stands in the file.
	cells, raw []string
}

// cell is empty for a column that the row lacks, or that is absent.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// absent is the index of a column that a sheet does not have.
const absent = -1

// decode returns the text of a file in UTF-8, or in UTF-16 with a byte order mark.
func decode(data []byte) (string, error) {
	const hint = `in the spreadsheet, choose Save As, then "CSV UTF-8"`
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return "", human.WithHint(errors.New("it is a workbook or a zip, not CSV"), hint)
	}
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data))                            // bad UTF-16 becomes U+FFFD
	if i := strings.IndexAny(text, "\r\n"); i >= 0 && text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") { // as Excel for Mac did
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if i := strings.IndexAny(text, "\x00"+string(utf8.RuneError)); i >= 0 {
		return "", human.WithHint(fmt.Errorf("line %d is not UTF-8", 1+strings.Count(text[:i], "\n")), hint)
	}
	return text, nil
}

// parseSheet returns the rows before any error too, since they tell if the separator is right.
func parseSheet(text string, separator byte) (sheet, error) {
	s, err := parseRows(text, separator, false)
	if errors.Is(err, csv.ErrBareQuote) { // Robert "Bob" Example
		s, err = parseRows(text, separator, true)
	}
	if failure, ok := errors.AsType[*csv.ParseError](err); ok {
		err = fmt.Errorf("line %d has a quotation mark that is not closed, or text after one that is", failure.StartLine)
	}
	return s, err
}

var quotedCell = lazy.Regexp(`^\s*"([^"]|"")*"$`)

func parseRows(text string, separator byte, lazy bool) (sheet, error) {
	lineStarts := []int{0}
	for line := range strings.Lines(text) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = rune(separator), -1, lazy, separator != '\t'
	s := sheet{separator: separator}
	for {
		cells, err := reader.Read()
		if err == io.EOF {
			return s, nil
		} else if err != nil {
			return s, err
		}
		r := row{cells: cells}
		r.line, _ = reader.FieldPos(0)
		start := lineStarts[r.line-1]
		for i := range cells {
			end := len(strings.TrimRight(text[:reader.InputOffset()], "\r\n"))
			if i+1 < len(cells) {
				line, column := reader.FieldPos(i + 1)
				end = strings.LastIndexByte(text[:lineStarts[line-1]+column-1], separator)
			}
			raw := text[start:max(start, end)]
			if lazy && strings.HasPrefix(strings.TrimSpace(raw), `"`) && !quotedCell().MatchString(raw) { // it may have swallowed other rows
				return s, &csv.ParseError{StartLine: r.line, Err: csv.ErrQuote}
			}
			r.raw, cells[i], start = append(r.raw, raw), strings.TrimSpace(cells[i]), end+1
		}
		s.rows = append(s.rows, r)
	}
}

// clone returns a copy whose rows from the first on have at least that many cells.
func (s sheet) clone(first, width int) sheet {
	s.rows = slices.Clone(s.rows)
	for i := first; i < len(s.rows); i++ {
		r := &s.rows[i]
		padding := make([]string, max(0, width-len(r.cells)))
		r.cells, r.raw = slices.Concat(r.cells, padding), slices.Concat(r.raw, padding)
	}
	return s
}

func (r row) set(column int, text string) { r.cells[column], r.raw[column] = text, text }

// format joins the raw cells, quoting those that need it with this separator.
func (s sheet) format(lineEnd string) string {
	var b strings.Builder
	for _, r := range s.rows {
		for i, raw := range r.raw {
			if i > 0 {
				b.WriteByte(s.separator)
			}
			if trimmed := strings.TrimLeft(raw, " \t"); strings.HasPrefix(trimmed, `"`) && trimmed != r.cells[i] {
				raw = trimmed
			} else if strings.ContainsAny(raw, `"`+"\r\n"+string(s.separator)) {
				raw = `"` + strings.ReplaceAll(raw, `"`, `""`) + `"`
			}
			b.WriteString(raw)
		}
		b.WriteString(lineEnd)
	}
	return b.String()
}
