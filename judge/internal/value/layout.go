package value

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/problem"
)

// layout is how much of stdin a value takes.
type layout int

const (
	oneWord layout = iota
	oneLine
	manyLines
	noLayout
)

// stdinForm says how the values of a kind stand on stdin.
type stdinForm struct {
	layout layout
	// parse reads a word, or under manyLines a line.
	parse func(string) (Value, error)
	// gather, where set, makes the value of those words or lines.
	gather func([]Value) (Value, error)
	// count binds the number of words under oneLine, and of lines under manyLines.
	count *problem.Span
	// text is set where the words are strings, and binds their length.
	text *lengthLimit
	// mayBeBlank tells a last line that holds an empty value from a spare one.
	mayBeBlank bool
}

// parseWords reads a value of one line.
func (f stdinForm) parseWords(words []string) (Value, error) {
	items, err := convertItems(words, f.parse)
	if err != nil {
		return nil, err
	}
	return f.whole(items.([]Value))
}

func (f stdinForm) whole(items []Value) (Value, error) {
	if f.gather == nil {
		return items, nil
	}
	return f.gather(items)
}

// takesWholeLine reports whether the value is a string on a line of its own, which
// is not split into words.
func (f stdinForm) takesWholeLine(line []int) bool {
	return f.layout == oneWord && f.text != nil && len(line) == 1
}

// EachLine is the last word of a line of the layout that stands for a line for each
// element of its lists.
const EachLine = "..."

func (p *param) hasRows() bool { return p.perLine || p.layout == manyLines }

// LayoutFault is one reason why stdin could not be read in just one way.
type LayoutFault struct {
	// Param is the index of the parameter to change, or -1 for the layout.
	Param           int
	Key, What, Hint string
}

// LayoutError lists the faults of a layout.
type LayoutError []LayoutFault

func (e LayoutError) Error() string { return e[0].What }

func (e *LayoutError) add(param int, key, hint, format string, args ...any) {
	*e = append(*e, LayoutFault{param, key, fmt.Sprintf(format, args...), hint})
}

// Lines returns the schema of stdin. The layout names each parameter once, line by
// line, and nil means one a line. The error may be a LayoutError.
func Lines(params []problem.Param, layout [][]string, records ...Type) (*Schema, error) {
	s, err := newSchema(params, false, records)
	if err != nil {
		return nil, err
	}
	for i := range params {
		if s.params[i].layout = s.params[i].kind.stdin().layout; layout == nil {
			s.lines = append(s.lines, []int{i})
		}
	}
	for _, names := range layout {
		perLine := slices.Contains(names, EachLine)
		line := each.Map(names[:len(names)-ifElse(perLine, 1, 0)], s.index)
		if len(line) == 0 || slices.Contains(line, -1) {
			return nil, fmt.Errorf("%q is not a line of parameters", names)
		}
		for _, i := range line {
			s.params[i].perLine = perLine && s.params[i].layout != manyLines
		}
		s.lines, s.extended = append(s.lines, line), s.extended || perLine
	}
	if faults := s.resolveLayout(); faults != nil {
		return nil, faults
	}
	return s, nil
}

// resolveLayout marks the parameters that are counted, and makes sure that no two
// which are not could take each other's words or lines.
func (s *Schema) resolveLayout() (faults LayoutError) {
	read := map[string]bool{}
	// open names, by layout, a parameter whose end only what follows it can show.
	var open [noLayout]string
	for _, line := range s.lines {
		open[oneLine] = ""
		for _, i := range line {
			p, form, first := &s.params[i], s.params[i].kind.stdin(), &s.params[line[0]]
			p.counted = fixed(form.count) && !slices.ContainsFunc(namesIn(form.count.Lo), func(name string) bool { return !read[name] })
			if p.perLine {
				form.layout = manyLines
			}
			switch {
			case p.perLine && !p.typ.isList():
				faults.add(-1, "layout", `give it a line without "..."`, "%s is no list, so it cannot have a line for each element", p.Name)
			case p.perLine && len(line) > 1 && (!fixed(p.Len) || first.Len == nil || *p.Len != *first.Len):
				faults.add(i, "len", `give each of them the same, such as len = "n"`, "lists that share their lines must have one length")
			case p.perLine && p != first:
			case form.layout == noLayout:
				faults.add(i, "type", "use [function], or describe the input with a validator and a generator", "stdin has no layout for %s", p.typ.Article())
			case p.layout == manyLines && len(line) > 1:
				faults.add(-1, "layout", "give it an entry of its own", "%s has a line for each row, so it cannot share one", p.Name)
			case open[form.layout] != "":
				hint := `fix the length of ` + open[form.layout] + ` with a number, or with a parameter that is read before it: len = "n", rows = "n"`
				faults.add(i, "", hint, "on stdin nothing says where %s ends and this begins", open[form.layout])
			case form.layout != oneWord && !p.counted:
				open[form.layout] = p.Name
			}
			p.inWords = form.text != nil && !form.takesWholeLine(line) && (!p.perLine || len(line) > 1)
			for _, part := range append([]problem.Param{p.Param}, fieldsOf(p.Param)...) {
				faults.checkText(i, part.Alphabet, part.Once, p.inWords)
			}
			if text := form.text; p.inWords && text.span != nil && text.span.Lo == (problem.Bound{}) {
				faults.add(i, text.key, wordHint, "allows an empty string, which on stdin could not be seen")
			}
			read[p.Name] = true
		}
	}
	return faults
}

const wordHint = "only a string with a line of its own can be empty or hold spaces"

// checkText refuses characters that would end a line, or a word.
func (e *LayoutError) checkText(param int, alphabet, once string, inWords bool) {
	if strings.ContainsAny(alphabet+once, "\r\n") {
		e.add(param, "alphabet", "use a grid, or [function]", "a string on stdin cannot hold a line break")
	}
	if inWords && strings.ContainsAny(alphabet, " \t") {
		e.add(param, "alphabet", wordHint, "has white space, which on stdin separates these strings")
	}
}
