package value

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// alphabet binds the characters of a kind, and is the leafKind of its runes.
type alphabet struct {
	allowed, once string
	// ascii marks the allowed characters below 128.
	ascii [utf8.RuneSelf]bool
	// letters are those that a draw may use any number of times.
	letters  []rune
	coverage *paramCoverage
}

func (s site) alphabet() *alphabet {
	s.takes("alphabet")
	s.takes("some")
	a := &alphabet{allowed: s.Alphabet, once: s.Once, coverage: s.coverage.of(s.Param)}
	for _, c := range s.Alphabet + s.Once {
		if c < utf8.RuneSelf {
			a.ascii[c] = true
		}
	}
	a.letters = slices.DeleteFunc([]rune(cmp.Or(s.Alphabet, defaultAlphabet)), func(c rune) bool { return strings.ContainsRune(s.Once, c) })
	return a
}

const trailingSpaceHint = " (white space at the end: delete it)"

func (a *alphabet) check(s string) error {
	if !utf8.ValidString(s) {
		return fmt.Errorf("%s is not UTF-8: save the file in that encoding", Quote(s))
	}
	if a.allowed == "" {
		return nil
	}
	for i, c := range s {
		if a.coverage != nil {
			a.coverage.used[c] = true
		}
		if c < utf8.RuneSelf && a.ascii[c] || c >= utf8.RuneSelf && (strings.ContainsRune(a.allowed, c) || strings.ContainsRune(a.once, c)) {
			continue
		}
		cause := lookalikeHint(string(c))
		if strings.Trim(s[i:], " \t") == "" {
			cause = trailingSpaceHint
		}
		return fmt.Errorf("has %q at index %d, but may hold only the characters %s%s", c, utf8.RuneCountInString(s[:i]), Quote(a.String()), cause)
	}
	return nil
}

// String writes runs of characters as ranges again.
func (a *alphabet) String() string {
	var short []rune
	for _, run := range letterRanges([]rune(a.allowed)) {
		if len(run) > 3 {
			run = []rune{run[0], '-', run[len(run)-1]}
		}
		short = append(short, run...)
	}
	return string(short)
}

// letterRanges splits an alphabet into its ranges: "#.a-z" has three.
func letterRanges(alphabet []rune) [][]rune {
	var all [][]rune
	for len(alphabet) > 0 {
		n := 1
		for n < len(alphabet) && alphabet[n] == alphabet[0]+rune(n) {
			n++
		}
		all, alphabet = append(all, alphabet[:n]), alphabet[n:]
	}
	return all
}

func (a *alphabet) mapLetters(s Value, change func(leaf) any) Value {
	return strings.Map(func(c rune) rune { return change(leaf{a, c}).(rune) }, s.(string))
}

// simpler offers the first two letters of each range up to that of v.
func (a *alphabet) simpler(v any, n int) (all []any) {
	if strings.ContainsRune(a.once, v.(rune)) {
		return nil
	}
	for _, run := range letterRanges(a.letters) {
		for _, c := range run[:min(len(run), 2)] {
			if c == v {
				return all
			}
			all = append(all, c)
		}
		if slices.Contains(run, v.(rune)) || len(all) >= min(n, 6) {
			break
		}
	}
	return all
}

func (a *alphabet) nudge(v any, r *rng) any {
	if len(a.letters) == 0 {
		return v
	}
	run := pick(r, letterRanges(a.letters)...)
	beside := a.letters[min(max(slices.Index(a.letters, v.(rune))+pick(r, -1, 1), 0), len(a.letters)-1)]
	return pick(r, beside, beside, run[0], run[len(run)-1], pick(r, run...))
}
