package check

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// PartAnswer is what an output says for one part of a puzzle.
type PartAnswer struct {
	Text string
	// Missing is empty where the answer was found, and otherwise says how to label it.
	Missing string
}

// An output is searched from its end, in windows that overlap by enough for an
// answer and its label, each of up to maxAnswer bytes, to lie whole in one.
const (
	maxAnswer  = bufferSize
	windowSize = 32 * maxAnswer
)

// Parts finds each part's answer: the last match of its pattern, or else of its
// label, or else, where nothing matched and there is a line for each part, its
// line. If only is not negative the program is graded on that part alone, and a
// single line is enough. Patterns may be shorter than names.
func Parts(names, patterns []string, only int, output *io.SectionReader) ([]PartAnswer, error) {
	answers := make([]PartAnswer, len(names))
	anyFound := false
	for i, name := range names {
		answers[i].Missing = fmt.Sprintf(`no answer for part %s: print a line such as "Part %d: 42"`, name, i+1)
		for _, source := range PartPatterns(names, patterns, i) {
			text, found, err := lastMatch(source, output)
			if err != nil {
				return nil, fmt.Errorf("part %s: %w", name, err)
			}
			if found {
				answers[i], anyFound = PartAnswer{Text: text}, true
				break
			}
		}
	}
	if anyFound {
		return answers, nil
	}
	lines, err := shortLines(output, len(names))
	if len(lines) == len(names) {
		for i, line := range lines {
			answers[i] = PartAnswer{Text: line}
		}
	} else if len(lines) == 1 && only >= 0 {
		answers[only] = PartAnswer{Text: lines[0]}
	}
	return answers, err
}

// PartPatterns returns the patterns that find a part's answer, in the order that they are tried.
func PartPatterns(names, patterns []string, i int) []string {
	if i < len(patterns) && patterns[i] != "" {
		return []string{"(?m)" + patterns[i], label(names, i)}
	}
	return []string{label(names, i)}
}

var numberWords = strings.Fields("one two three four five six seven eight nine ten")

// ordinals lists the ways to say which part is meant by its place.
func ordinals(i int) []string {
	ways := []string{strconv.Itoa(i + 1)}
	if i < len(numberWords) {
		ways = append(ways, numberWords[i], string(rune('a'+i)))
	}
	return ways
}

// label returns the pattern of a part's label. Its name counts too, unless that
// is how some part is known by its place.
func label(names []string, i int) string {
	ways := append(ordinals(i), regexp.QuoteMeta(names[i]))
	for j := range names {
		if slices.Contains(ordinals(j), strings.ToLower(names[i])) {
			ways = ordinals(i)
		}
	}
	return `(?im)^\W*part *(?:` + strings.Join(ways, "|") + `)\b *(?:answer|result|solution)? *[:=] *(\S+)`
}

// shortLines returns the lines that are not blank, or nil if there are more than
// maxLines or one is too long for an answer.
func shortLines(output *io.SectionReader, maxLines int) ([]string, error) {
	c := newCursor(output)
	defer c.release()
	var lines []string
	for c.skip(spaces) != eof {
		line, _ := c.nextLine()
		if len(lines) == maxLines || line.to-line.from > maxAnswer {
			return nil, c.err
		}
		lines = append(lines, string(c.slice(line.from, line.to)))
		c.seek(line.to)
	}
	return lines, c.err
}

// lastMatch returns the first group of a pattern's last match, or all of that
// match where it has no group. Whitespace at the ends of lines is not seen.
func lastMatch(source string, output *io.SectionReader) (text string, found bool, err error) {
	p, err := compile(source)
	if err != nil {
		return "", false, err
	}
	buffer := make([]byte, min(windowSize, output.Size()))
	for end := output.Size(); ; end -= windowSize - 3*maxAnswer {
		start := max(0, end-windowSize)
		window := buffer[:end-start]
		if n, err := output.ReadAt(window, start); n < len(window) {
			return "", false, err
		}
		if text, found = p.search(window, start > 0, end < output.Size()); found || start == 0 {
			return text, found, nil
		}
	}
}

// pattern is a regular expression, with a text that every match holds. Looking
// for that first is many times faster than matching.
type pattern struct {
	*regexp.Regexp
	literal []byte
	folded  bool
}

var compiled sync.Map

func compile(source string) (*pattern, error) {
	if p, ok := compiled.Load(source); ok {
		return p.(*pattern), nil
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &pattern{Regexp: regexp.MustCompile(source)}
	for _, piece := range tree.Sub {
		if tree.Op == syntax.OpConcat && piece.Op == syntax.OpLiteral && len(piece.Rune) > len(p.literal) {
			p.literal, p.folded = []byte(string(piece.Rune)), piece.Flags&syntax.FoldCase != 0
		}
	}
	if p.folded {
		p.literal = bytes.ToLower(p.literal)
	}
	compiled.Store(source, p)
	return p, nil
}

// search ignores an answer near an end at which the window was cut from the
// output: the next window holds that one whole.
func (p *pattern) search(window []byte, cutStart, cutEnd bool) (text string, found bool) {
	trimmed := trimLines(window)
	haystack := trimmed
	if p.folded {
		haystack = bytes.ToLower(trimmed)
	}
	if !bytes.Contains(haystack, p.literal) {
		return "", false
	}
	first, last := 0, len(trimmed)
	if cutStart {
		first = len(trimLines(window[:maxAnswer]))
	}
	if cutEnd {
		last -= len(trimLines(window[len(window)-maxAnswer:]))
	}
	group := 2 * min(1, p.NumSubexp())
	for _, match := range slices.Backward(p.FindAllSubmatchIndex(trimmed, -1)) {
		if from, to := match[group], match[group+1]; from >= first && to <= last {
			return string(trimmed[from:to]), true
		}
	}
	return "", false
}

func trimLines(text []byte) []byte {
	trimmed := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		body, ended := bytes.CutSuffix(line, []byte{'\n'})
		if trimmed = append(trimmed, trimBlanks(body)...); ended {
			trimmed = append(trimmed, '\n')
		}
	}
	return trimmed
}
