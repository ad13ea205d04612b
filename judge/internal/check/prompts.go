package check

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Prompts are told by their text. When they were printed would say more, but most
// languages hold output back until the end where it does not go to a terminal.

const (
	// ending is the sign that ends a prompt.
	ending = `(?:[:?>：？»]+|\.\.\.)`
	asking = `(?:please|enter|type|input|give|insert|provide|choose|select|press)`
)

// maxPrompt is in bytes. maxPrompts keeps a long output quick to judge.
const maxPrompt, maxPrompts = 400, 10_000

type promptPatterns struct{ inner, marked, unmarked, asks, complains, words *regexp.Regexp }

var patterns = sync.OnceValue(func() promptPatterns {
	return promptPatterns{
		// The colon of 12:30 or of a URL ends nothing.
		inner:     regexp.MustCompile(`(\d):(\d\d)|():(//)`),
		marked:    regexp.MustCompile(`^[ \t]*(?:\PL{0,20}?\pL(?:\([^()]*\)|\[[^\[\]]*\]|.)*?` + ending + `(?: ?(?:[>$:]+|\([^()]*\)[:?]|\[[^\[\]]*\][:?]?)(?: |$))?|(?:>+|\?|\$) )`),
		unmarked:  regexp.MustCompile(`^[ \t]*(?i:` + asking + `)\b(?:[ ,']+\p{Ll}+)*(?: ?\([^()]*\))?\.?`),
		asks:      regexp.MustCompile(`(?i)^\PL*` + asking + `\b|\b(?:enter|again)\b`),
		complains: regexp.MustCompile(`(?i)\b(?:invalid|error|must|wrong|sorry|valid)\b`),
		words:     regexp.MustCompile(`\pL+`),
	}
})

// line is a line of output, split into what may be prompts and the rest.
type line struct {
	// Each of the prompts starts with the spaces before it, and so does the rest.
	prompts   []string
	rest, end string
}

func splitPrompts(text string) (lines []line) {
	p, count := patterns(), 0
	for whole := range strings.Lines(text) {
		l := line{rest: strings.TrimRight(whole, "\r\n")}
		for l.end = whole[len(l.rest):]; count < maxPrompts && l.rest != ""; count++ {
			// A window keeps a long line from being searched once for each prompt.
			window := l.rest[:min(len(l.rest), maxPrompt)]
			prompt := ""
			if strings.ContainsAny(window, ":?>：？».$") {
				masked := p.inner.ReplaceAllString(window, "$1$3-$2$4")
				prompt = strings.TrimRight(window[:len(p.marked.FindString(masked))], " ")
			}
			if prompt == "" && len(l.prompts) == 0 || prompt == "" && p.unmarked.FindString(l.prompts[0]) == l.prompts[0] {
				prompt = p.unmarked.FindString(window)
			}
			if prompt == "" {
				break
			}
			l.prompts, l.rest = append(l.prompts, prompt), l.rest[len(prompt):]
		}
		lines = append(lines, l)
	}
	return lines
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// likeness is equal for texts that differ only in their case, spaces and digits.
func likeness(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsDigit(r) {
			return -1
		}
		return foldUnicode(r)
	}, text)
}

// label names how the line goes on from one of its prompts.
func (l line) label(from int) string {
	label := likeness(strings.Join(l.prompts[from:], ""))
	if isBlank(l.rest) {
		label += "\n"
	}
	return label
}

func (l line) text() string { return strings.Join(l.prompts, "") + l.rest }

// without drops the first n prompts, and up to that many spaces after them.
func (l line) without(n, spaces int) line {
	if n == 0 {
		return l
	}
	trim := func(text string) string { return text[min(spaces, len(text)-len(strings.TrimLeft(text, " \t"))):] }
	if l.prompts = slices.Clone(l.prompts[n:]); len(l.prompts) > 0 {
		l.prompts[0] = trim(l.prompts[0])
	} else if isBlank(l.rest) && len(l.rest) <= 2 {
		// More spaces than that are an empty row of a picture.
		return line{}
	} else {
		l.rest = trim(l.rest)
	}
	return l
}

func joinLines(lines []line) string {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.text() + l.end)
	}
	return text.String()
}

// reading is one way to tell a program's prompts from its answer.
type reading struct {
	// spaces is how many of those after a prompt belong to it.
	spaces int
	// remarks also drops whole lines that greet, ask or complain before a prompt.
	remarks bool
}

const allSpaces = 1 << 10

var readings = []reading{{1, false}, {1, true}, {0, false}, {0, true}, {allSpaces, false}, {allSpaces, true}}

// dialogue is what an output's prompts are told by.
type dialogue struct {
	// replies is the number of words in the input. There is a prompt for each at most.
	replies int
	answer  []line
	// source is the program's, and spaced remembers what it says of each prompt.
	source string
	spaced map[string]bool
	// labels and sayings are the starts of the answer's lines and the lines themselves,
	// words are its words, and asked the prompts that it had.
	labels, sayings, words, asked map[string]bool
}

func newDialogue(c spec.Check, source, input, answer string) *dialogue {
	d := &dialogue{
		replies: max(len(strings.Fields(input)), strings.Count(input, "\n")), answer: splitPrompts(answer),
		source: source, spaced: map[string]bool{},
		labels: map[string]bool{}, sayings: map[string]bool{}, words: map[string]bool{}, asked: map[string]bool{},
	}
	if c.AnswerPrompts {
		d.dropFromAnswer(strings.Count(input, "\n"))
	}
	for _, l := range d.answer {
		d.labels[l.label(0)], d.sayings[likeness(l.text())] = true, true
		if c.Kind == spec.Contains || c.Kind == spec.Regex {
			for _, word := range patterns().words.FindAllString(l.text(), -1) {
				d.words[likeness(word)] = true
			}
		}
	}
	return d
}

// dropFromAnswer drops the reference's prompts, one for each line of the input. Where it
// has fewer, what follows a result is taken for a label, unless it has been asked before.
func (d *dialogue) dropFromAnswer(left int) {
	count, answered, said := 0, false, map[string]bool{}
	for _, l := range d.answer {
		count += len(l.prompts)
	}
	forEach := count >= left
	for i, l := range d.answer {
		n := 0
		for ; n < len(l.prompts); n++ {
			// One more is the prompt that meets the end of the input.
			prompt := strings.TrimSpace(l.prompts[n])
			if repeats := said[prompt]; left < 0 || !repeats && (left == 0 || answered && !forEach) {
				break
			}
			said[prompt], d.asked[likeness(prompt)], left = true, true, left-1
		}
		d.answer[i] = l.without(n, 1)
		answered = answered || !isBlank(d.answer[i].text())
	}
}

// answers says that a line's prompts, from one on, may be part of the answer.
func (d *dialogue) answers(l line, from int) bool {
	// No label is made of more than a few.
	const maxLabel = 32
	return len(l.prompts)-from <= maxLabel && d.labels[l.label(from)] ||
		len(d.words) > 0 && slices.ContainsFunc(patterns().words.FindAllString(l.prompts[from], -1), func(word string) bool { return d.words[likeness(word)] })
}

// endsInSpace says that the source spells the prompt with a space after it, which then is
// not the first of a picture.
func (d *dialogue) endsInSpace(prompt string) bool {
	const maxSearches = 100
	if _, known := d.spaced[prompt]; !known && len(d.spaced) < maxSearches {
		text := strings.TrimSpace(prompt) + " "
		d.spaced[prompt] = strings.Contains(d.source, text+`"`) || strings.Contains(d.source, text+"'")
	}
	return d.spaced[prompt]
}

// strip returns an output without its prompts.
func (d *dialogue) strip(lines []line, how reading) string {
	var kept []line
	p, left, said := patterns(), d.replies, map[string]bool{}
	// The lines from this index on are dropped if a prompt comes next.
	remarks, answered := 0, false
	for i, l := range lines {
		n := 0
		for ; n < len(l.prompts) && !d.answers(l, n); n++ {
			// A program may ask once more, at the end of the input or to wait for Enter.
			prompt, isLast := likeness(l.prompts[n]), i == len(lines)-1 && n == len(l.prompts)-1 && isBlank(l.rest)
			if left <= 0 && !d.asked[prompt] && !said[prompt] && !isLast {
				break
			}
			said[prompt], left = true, left-1
		}
		spaces := how.spaces
		if spaces == 0 && n > 0 && d.endsInSpace(l.prompts[n-1]) {
			spaces = 1
		}
		rest := l.without(n, spaces)
		text := rest.text()
		foreign := how.remarks && !isBlank(text) && !d.sayings[likeness(text)]
		asks := foreign && left >= 0 && i < len(lines)-1 && (p.asks.MatchString(text) || n > 0 && !strings.ContainsAny(l.prompts[n-1], ":?>"))
		if how.remarks && (n > 0 || asks) {
			kept = kept[:remarks]
		}
		if asks {
			continue
		}
		kept = append(kept, rest)
		if remark := isBlank(text) || foreign && (p.complains.MatchString(text) || !answered && isGreeting(text, len(said) == 0)); !remark {
			remarks, answered = len(kept), true
		}
	}
	return joinLines(kept)
}

// isGreeting takes any line that comes before the first prompt, and then only sentences.
func isGreeting(text string, first bool) bool {
	return first || len(patterns().words.FindAllString(text, 2)) == 2
}

// Prompted is Output for a program that asks for its input. It accepts an output that is
// right under some reading of its prompts.
func Prompted(c spec.Check, source, input, output, answer string) (closest *Mismatch, _ error) {
	compare := func(output, answer string) (*Mismatch, error) {
		section := func(text string) *io.SectionReader {
			return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
		}
		return Output(c, section(output), section(answer))
	}
	// A search could find the answer in a prompt.
	searches := c.Kind == spec.Contains || c.Kind == spec.Regex
	if !searches {
		if mismatch, err := compare(output, answer); mismatch == nil {
			return nil, err
		}
	}
	d, lines := newDialogue(c, source, input, answer), splitPrompts(output)
	answer = joinLines(d.answer)
	var tried []string
	least := 0
	for _, how := range readings {
		stripped := d.strip(lines, how)
		if slices.Contains(tried, stripped) {
			continue
		}
		mismatch, err := compare(stripped, answer)
		if mismatch == nil {
			return nil, err
		}
		// The reading that leaves about as many lines as the answer has is the one to tell of.
		off := strings.Count(strings.TrimSpace(stripped), "\n") - strings.Count(strings.TrimSpace(answer), "\n")
		if tried = append(tried, stripped); closest == nil || max(off, -off) < least && !isBlank(stripped) && !searches {
			closest, least = mismatch, max(off, -off)
		}
	}
	return closest, nil
}
