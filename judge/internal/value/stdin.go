package value

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/each"
)

type lineReader struct {
	*Schema
	args []Value
	text []string
	// next counts the lines taken, which past the end are empty.
	next int
}

func newLineReader(input []byte) *lineReader {
	if len(input) == 0 {
		return new(lineReader)
	}
	return &lineReader{text: strings.Split(strings.TrimSuffix(string(input), "\n"), "\n")}
}

func (s *Schema) parseLines(input []byte) ([]Value, error) {
	r := newLineReader(input)
	args, err := r.read(s)
	if err != nil {
		return nil, r.located(err)
	}
	return args, r.end()
}

// read takes the lines of a schema's parameters.
func (r *lineReader) read(s *Schema) (_ []Value, err error) {
	r.Schema, r.args = s, make([]Value, len(s.params))
	for at, line := range s.lines {
		switch p := &s.params[line[0]]; {
		case p.perLine:
			err = r.readColumns(line, len(s.lines)-at-1)
		case p.layout == manyLines:
			err = r.readRows(line[0], len(s.lines)-at-1)
		case p.layout == oneWord && p.kind.stdin().takesWholeLine(line):
			r.args[line[0]], err = p.kind.stdin().parse(r.take())
			err = Named(p.Name, err)
		default:
			err = r.readWords(line)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.args, nil
}

// located names the line that was taken last, if the input has it.
func (r *lineReader) located(err error) error {
	if r.next > len(r.text) {
		return err
	}
	return fmt.Errorf("line %d: %w", r.next, err)
}

func (r *lineReader) end() error {
	for r.next < len(r.text) {
		if extra := strings.TrimSpace(r.take()); extra != "" {
			return r.located(fmt.Errorf("expected the input to end, found %s", Quote(extra)))
		}
	}
	return nil
}

// lineOf returns the line of the value that an error of Check is about, and for nil the
// line after the last.
func (s *Schema) lineOf(args []Value, err error) int {
	var name, within string
	if placed, ok := errors.AsType[*placedError](err); ok {
		name, within, _ = strings.Cut(placed.place, "[")
		name, _, _ = strings.Cut(name, ".")
	}
	number := 1
	for _, line := range s.lines {
		p, row := &s.params[line[0]], 0
		if slices.Contains(line, s.index(name)) {
			// The rows of a set or map have lost their order.
			if p.hasRows() && !p.typ.is(SetShape) && !p.typ.is(MapShape) {
				index, _, _ := strings.Cut(within, "]")
				row, _ = strconv.Atoi(index)
			}
			return number + row
		} else if number++; p.hasRows() {
			number += countItems(args[line[0]]) - 1
		}
	}
	return number
}

func (r *lineReader) take() string {
	if r.next++; r.next > len(r.text) {
		return ""
	}
	return r.text[r.next-1]
}

// count returns the number of rows or elements of a parameter that is counted.
func (r *lineReader) count(form stdinForm) int64 {
	s := r.site(0, r.args)
	return max(0, s.value(form.count.Lo))
}

// readWords reads the parameters that share one line.
func (r *lineReader) readWords(line []int) error {
	words := fields(r.take())
	for at, i := range line {
		p, n := &r.params[i], 1
		var err error
		switch form, later := p.kind.stdin(), len(line)-at-1; {
		case form.layout == oneLine:
			n = max(0, len(words)-later)
			if p.counted && later > 0 {
				n = int(min(r.count(form), int64(len(words))))
			}
			r.args[i], err = form.parseWords(words[:n])
		case len(words) == 0:
			err = fmt.Errorf("expected %s, but the %s ends", p.typ.Article(), ifElse(r.next > len(r.text), "input", "line"))
		default:
			r.args[i], err = form.parse(words[0])
		}
		if err != nil {
			return Named(p.Name, err)
		}
		words = words[n:]
	}
	if len(words) > 0 {
		return fmt.Errorf("expected the line to end after %s, found %s", r.params[line[len(line)-1]].Name, Quote(words[0]))
	}
	return nil
}

// countRows returns the number of lines of a parameter. Where nothing counts them, it
// takes all but one for each later line of the layout.
func (r *lineReader) countRows(p *param, later int) (int, error) {
	left := max(0, len(r.text)-r.next)
	if p.counted {
		n := r.count(p.kind.stdin())
		if n <= int64(left) {
			return int(n), nil
		}
		r.next = len(r.text) + 1
		return 0, Named(p.Name, fmt.Errorf("expected %d rows, but the input ends after %d", n, left))
	}
	n := max(0, left-later)
	if last := &r.params[r.lines[len(r.lines)-1][0]]; last.perLine || !last.kind.stdin().mayBeBlank {
		for n > 0 && r.text[r.next+n-1+later] == "" {
			n--
		}
	}
	return n, nil
}

// readRows reads a value of many lines.
func (r *lineReader) readRows(i, later int) error {
	p := &r.params[i]
	n, err := r.countRows(p, later)
	if err != nil {
		return err
	}
	rows, form := make([]Value, n), p.kind.stdin()
	for y := range rows {
		if rows[y], err = form.parse(r.take()); err != nil {
			return Named(p.Name, atIndex(y, err))
		}
	}
	r.args[i], err = form.whole(rows)
	return Named(p.Name, err)
}

// readColumns reads lists that have an element each on every line.
func (r *lineReader) readColumns(line []int, later int) error {
	n, err := r.countRows(&r.params[line[0]], later)
	if err != nil {
		return err
	}
	for _, i := range line {
		r.args[i] = make([]Value, n)
	}
	forms := each.Map(line, func(i int) stdinForm { return r.params[i].kind.stdin() })
	for y := range n {
		words := []string{r.take()}
		if len(line) > 1 || forms[0].text == nil {
			words = fields(words[0])
		}
		for at, i := range line {
			p := &r.params[i]
			if at == len(words) {
				err = fmt.Errorf("expected %s, but the line ends", p.typ.args[0].Article())
			} else if r.args[i].([]Value)[y], err = forms[at].parse(words[at]); err == nil && at == len(line)-1 && len(words) > len(line) {
				err = fmt.Errorf("expected the line to end after it, found %s", Quote(words[at+1]))
			}
			if err != nil {
				return Named(p.Name, atIndex(y, err))
			}
		}
	}
	return nil
}

// parseWord reads a scalar that has no quotes around it.
func (t *Type) parseWord(word string) (Value, error) {
	switch t.def.shape.Kind {
	case IntShape, LongShape:
		if n, err := strconv.ParseInt(word, 10, 64); err == nil {
			return n, t.checkWidth(n)
		} else if errors.Is(err, strconv.ErrRange) {
			return nil, fmt.Errorf("%s does not fit in %s", Quote(word), t.Article())
		}
	case FloatShape:
		// ParseFloat also takes words such as "inf", and hexadecimal.
		if x, err := strconv.ParseFloat(word, 64); err == nil && !strings.ContainsAny(word, "nNxX_") {
			return x, nil
		}
	case BoolShape:
		if word != "true" && word != "false" {
			return nil, fmt.Errorf("expected true or false, found %s", Quote(word))
		}
		return word == "true", nil
	case BigIntShape:
		if n, ok := parseBigInt(word); ok {
			return n, nil
		}
	case StringShape, CharShape:
		if v, ok := t.fit(word); ok {
			return v, nil
		}
	}
	return nil, fmt.Errorf("expected %s, found %s%s", t.Article(), Quote(word), lookalikeHint(word))
}

// fields splits at ASCII spaces alone, as the programs that read the line do.
func fields(line string) []string {
	words := make([]string, 0, strings.Count(line, " ")+1)
	start := 0
	for i := 0; i <= len(line); i++ {
		if i == len(line) || line[i] == ' ' || line[i] == '\t' {
			if start < i {
				words = append(words, line[start:i])
			}
			start = i + 1
		}
	}
	return words
}

func (s *Schema) appendLines(b []byte, args []Value) []byte {
	for _, line := range s.lines {
		if p := &s.params[line[0]]; p.hasRows() && len(line) == 1 {
			b = appendRows(b, args[line[0]])
			continue
		} else if p.hasRows() {
			b = appendColumns(b, each.Map(line, func(i int) []Value { return args[i].([]Value) }))
			continue
		}
		var words []Value
		for _, i := range line {
			if s.params[i].layout == oneLine {
				words = append(words, args[i].([]Value)...)
			} else {
				words = append(words, args[i])
			}
		}
		b = append(appendWords(b, words), '\n')
	}
	return b
}

func appendRows(b []byte, rows Value) []byte {
	for _, row := range rows.([]Value) {
		b = append(appendWords(b, row), '\n')
	}
	return b
}

// appendColumns takes lists that may differ in length, as an author's may.
func appendColumns(b []byte, columns [][]Value) []byte {
	for y := range slices.Max(each.Map(columns, func(column []Value) int { return len(column) })) {
		for _, column := range columns {
			if y < len(column) {
				b = append(appendWords(b, column[y]), ' ')
			}
		}
		b[len(b)-1] = '\n'
	}
	return b
}

func appendWords(b []byte, v Value) []byte {
	switch v := v.(type) {
	case string:
		return append(b, v...)
	case []Value:
		for i, item := range v {
			if i > 0 {
				b = append(b, ' ')
			}
			b = appendWords(b, item)
		}
		return b
	}
	return appendJSON(b, v, nil, false)
}
