package value

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

type lineReader struct {
	*Schema
	args []Value
	text []string
	// next counts the lines taken, which past the end are empty.
	next int
}

func (s *Schema) parseLines(input []byte) ([]Value, error) {
	r := lineReader{Schema: s, args: make([]Value, len(s.params))}
	if len(input) > 0 {
		r.text = strings.Split(strings.TrimSuffix(string(input), "\n"), "\n")
	}
	for at, line := range s.lines {
		var err error
		switch form := s.params[line[0]].kind.stdin(); {
		case form.layout == manyLines:
			err = r.readRows(line[0], form, len(s.lines)-at-1)
		case form.takesWholeLine(line):
			r.args[line[0]], err = form.parse(r.take())
			err = Named(s.params[line[0]].Name, err)
		default:
			err = r.readWords(line)
		}
		if err != nil && r.next <= len(r.text) {
			return nil, fmt.Errorf("line %d: %w", r.next, err)
		}
		if err != nil {
			return nil, err
		}
	}
	for r.next < len(r.text) {
		if extra := strings.TrimSpace(r.take()); extra != "" {
			return nil, fmt.Errorf("line %d: expected the input to end, found %s", r.next, Quote(extra))
		}
	}
	return r.args, nil
}

func (r *lineReader) take() string {
	if r.next++; r.next > len(r.text) {
		return ""
	}
	return r.text[r.next-1]
}

// count returns the number of rows or elements of a parameter that is counted.
func (r *lineReader) count(form stdinForm) int64 {
	if name := form.count.Lo.Param; name != "" {
		return max(0, r.args[r.index(name)].(int64))
	}
	return form.count.Lo.Int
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

// readRows reads a value of many lines. Where nothing counts them, it takes all but
// one for each later line of the layout.
func (r *lineReader) readRows(i int, form stdinForm, later int) error {
	p, left := &r.params[i], max(0, len(r.text)-r.next)
	n := max(0, left-later)
	if p.counted && r.count(form) > int64(left) {
		r.next = len(r.text) + 1
		return Named(p.Name, fmt.Errorf("expected %d rows, but the input ends after %d", r.count(form), left))
	} else if p.counted {
		n = int(r.count(form))
	} else if last := r.lines[len(r.lines)-1][0]; !r.params[last].kind.stdin().mayBeBlank {
		for n > 0 && r.text[r.next+n-1+later] == "" {
			n--
		}
	}
	rows := make([]Value, n)
	for y := range rows {
		var err error
		if rows[y], err = form.parse(r.take()); err != nil {
			return Named(p.Name, atIndex(y, err))
		}
	}
	v, err := form.whole(rows)
	r.args[i] = v
	return Named(p.Name, err)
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

func (s *Schema) formatLines(args []Value) (b []byte) {
	for _, line := range s.lines {
		if s.params[line[0]].kind.stdin().layout == manyLines {
			b = appendRows(b, args[line[0]])
			continue
		}
		var words []Value
		for _, i := range line {
			if s.params[i].kind.stdin().layout == oneLine {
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
