package value

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/problem"
)

// ParseInput reads the values of p's parameters from a case's input, which is
// clean text: a JSON object for a function, and otherwise lines by the layout.
// It holds them to their types alone; Check does the rest. For a problem that
// reads stdin and declares no parameters it returns nothing.
func ParseInput(p *spec.Problem, input []byte) ([]problem.Value, error) {
	if p.Function != nil {
		return decodeArgs(p.Params, input)
	}
	if len(p.Params) == 0 {
		return nil, nil
	}
	r := lineReader{scope: scope{p.Params, make([]problem.Value, len(p.Params))}}
	if len(input) > 0 {
		r.lines = strings.Split(strings.TrimSuffix(string(input), "\n"), "\n")
	}
	layout := Layout(p)
	for i, line := range layout {
		var err error
		if IsBlock(p.Params[line[0]].Type) {
			err = r.block(line[0], len(layout)-i-1, p.Params[layout[len(layout)-1][0]])
		} else {
			err = r.line(line)
		}
		if err != nil && r.next <= len(r.lines) {
			return nil, fmt.Errorf("line %d: %w", r.next, err)
		}
		if err != nil {
			return nil, err
		}
	}
	for ; r.next < len(r.lines); r.next++ {
		if extra := strings.TrimSpace(r.lines[r.next]); extra != "" {
			return nil, fmt.Errorf("line %d: expected the input to end, found %s", r.next+1, Quote(extra))
		}
	}
	return r.args, nil
}

// FormatInput is the reverse of ParseInput. The text ends with a newline.
func FormatInput(p *spec.Problem, args []problem.Value) []byte {
	if p.Function != nil {
		return append(EncodeArgs(p.Params, args), '\n')
	}
	var b []byte
	for _, line := range Layout(p) {
		if IsBlock(p.Params[line[0]].Type) {
			for _, row := range args[line[0]].([]problem.Value) {
				b = append(appendWords(b, row), '\n')
			}
			continue
		}
		var words []problem.Value
		for _, i := range line {
			if items, ok := args[i].([]problem.Value); ok {
				words = append(words, items...)
			} else {
				words = append(words, args[i])
			}
		}
		b = append(appendWords(b, words), '\n')
	}
	return b
}

// FormatExactly is FormatInput for an author's values, which stdin may not be able
// to carry. It fails where they would read back as others.
func FormatExactly(p *spec.Problem, args []problem.Value) ([]byte, error) {
	input := FormatInput(p, args)
	if p.Function != nil {
		return input, nil
	}
	back, err := ParseInput(p, text.Clean(input))
	if err != nil || compare(back, args) != 0 {
		return nil, cmp.Or(Check(p.Params, args), errors.New("stdin cannot carry these values: a string has a line break, or is empty or has spaces where they separate words, or a last row is empty"))
	}
	return input, nil
}

func appendWords(b []byte, v problem.Value) []byte {
	switch v := v.(type) {
	case string:
		return append(b, v...)
	case []problem.Value:
		for i, item := range v {
			if i > 0 {
				b = append(b, ' ')
			}
			b = appendWords(b, item)
		}
		return b
	}
	return appendJSON(b, v, "")
}

// Layout returns the indexes of the parameters on each line of stdin.
func Layout(p *spec.Problem) [][]int {
	var layout [][]int
	if p.Layout == nil {
		for i := range p.Params {
			layout = append(layout, []int{i})
		}
	}
	for _, names := range p.Layout {
		var line []int
		for _, name := range names {
			line = append(line, indexOf(p.Params, name))
		}
		layout = append(layout, line)
	}
	return layout
}

// IsBlock reports whether a value of type t takes one line of stdin for each row.
func IsBlock(t problem.Type) bool { return t == problem.Grid || t.Elem().Elem() != "" }

// Count returns the bound that fixes the number of a parameter's rows or
// elements, and false where that number is free to vary.
func Count(p problem.Param) (problem.Bound, bool) {
	span := p.Len
	if p.Type == problem.Grid {
		span = p.Rows
	}
	if span == nil || span.Lo != span.Hi {
		return problem.Bound{}, false
	}
	return span.Lo, true
}

type lineReader struct {
	scope
	lines []string
	// next counts the lines taken, which past the end are empty.
	next int
}

func (r *lineReader) take() string {
	if r.next++; r.next > len(r.lines) {
		return ""
	}
	return r.lines[r.next-1]
}

// count is Count for the values read so far.
func (r *lineReader) count(p problem.Param) (int64, bool) {
	bound, ok := Count(p)
	if !ok || bound.Param != "" && r.args[indexOf(r.params, bound.Param)] == nil {
		return 0, false
	}
	return max(0, r.integer(bound)), true
}

// line reads the parameters that share one line.
func (r *lineReader) line(indexes []int) error {
	text := r.take()
	if first := indexes[0]; len(indexes) == 1 && r.params[first].Type == problem.String {
		r.args[first] = text
		return nil
	}
	words := fields(text)
	for at, i := range indexes {
		p, n := r.params[i], 1
		var err error
		switch later := len(indexes) - at - 1; {
		case IsList(p.Type):
			n = max(0, len(words)-later)
			if fixed, ok := r.count(p); ok && later > 0 {
				n = int(min(fixed, int64(len(words))))
			}
			r.args[i], err = parseWords(p.Type.Elem(), words[:n])
		case len(words) == 0 && r.next > len(r.lines):
			err = fmt.Errorf("expected %s, but the input ends", Article(p.Type))
		case len(words) == 0:
			err = fmt.Errorf("expected %s, but the line ends", Article(p.Type))
		default:
			r.args[i], err = parseWord(p.Type, words[0])
		}
		if err != nil {
			return Named(p.Name, err)
		}
		words = words[n:]
	}
	if len(words) > 0 {
		return fmt.Errorf("expected the line to end after %s, found %s", r.params[indexes[len(indexes)-1]].Name, Quote(words[0]))
	}
	return nil
}

// block reads a grid or a list of lists. Where nothing fixes the number of its
// rows, it takes all lines but one for each later line of the layout, of which
// last starts the last.
func (r *lineReader) block(i, later int, last problem.Param) error {
	p := r.params[i]
	left := max(0, len(r.lines)-r.next)
	n, fixed := r.count(p)
	if fixed && n > int64(left) {
		r.next = len(r.lines) + 1
		return Named(p.Name, fmt.Errorf("expected %d rows, but the input ends after %d", n, left))
	}
	if !fixed {
		n = int64(max(0, left-later))
		for n > 0 && r.lines[r.next+int(n)-1+later] == "" && !mayBeBlank(last) {
			n--
		}
	}
	rows := make([]problem.Value, n)
	for y := range rows {
		if p.Type == problem.Grid {
			rows[y] = r.take()
			continue
		}
		var err error
		if rows[y], err = parseWords(Leaf(p.Type), fields(r.take())); err != nil {
			return Named(p.Name, AtIndex(y, err))
		}
	}
	r.args[i] = rows
	return nil
}

// mayBeBlank tells a last line that holds an empty value from a spare one.
func mayBeBlank(p problem.Param) bool {
	width := p.Len
	switch {
	case p.Type == problem.Grid:
		width = p.Cols
	case IsBlock(p.Type):
		width = p.ItemLen
	case p.Type != problem.String && !IsList(p.Type):
		return false
	case width == nil:
		return true
	}
	return width != nil && width.Lo.Int == 0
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

func parseWords(t problem.Type, words []string) (problem.Value, error) {
	items := make([]problem.Value, len(words))
	for i, word := range words {
		var err error
		if items[i], err = parseWord(t, word); err != nil {
			return nil, AtIndex(i, err)
		}
	}
	return items, nil
}
