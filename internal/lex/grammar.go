package lex

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

// A source gets patience, and perByte for each byte. Real code needs under a tenth of the latter.
var (
	patience = 3 * time.Second
	perByte  = 10 * time.Microsecond
)

// A grammar runs chroma's rules in a loop of its own. Chroma's loop tries every
// rule at every position, has no deadline, and tells no positions.
type grammar struct {
	lexer  *chroma.RegexLexer
	rules  chroma.CompiledRules
	states map[string]*candidates
}

// candidates has, for each ASCII character, the rules of a state whose match can
// start with it. The last element is for all other characters.
type candidates [utf8.RuneSelf + 1][]*chroma.CompiledRule

func compile(original *chroma.RegexLexer) (*grammar, error) {
	rules, err := original.Rules()
	if err != nil {
		return nil, err
	}
	rules = rules.Clone()
	amend(original.Config().Name, rules)
	// Only a mutator gets to see the compiled rules.
	g := &grammar{states: map[string]*candidates{}}
	rules["compiled"] = []chroma.Rule{{Pattern: " ", Mutator: chroma.MutatorFunc(func(state *chroma.LexerState) error {
		g.rules = state.Rules
		return nil
	})}}
	if g.lexer, err = chroma.NewLexer(original.Config(), func() chroma.Rules { return rules }); err != nil {
		return nil, err
	}
	g.lexer.SetRegistry(lexers.GlobalLexerRegistry)
	probe, err := g.lexer.Tokenise(&chroma.TokeniseOptions{State: "compiled", Nested: true}, " ")
	if err != nil {
		return nil, err
	}
	for range probe {
	}
	starts := map[*chroma.CompiledRule]*syntax.Prefix{}
	for name, rules := range g.rules {
		state := new(candidates)
		for _, rule := range rules {
			start, seen := starts[rule]
			if !seen {
				start = firstCharacters(rule.Regexp.String())
				starts[rule] = start
				rule.Regexp.MatchTimeout = patience // chroma's own is within reach of a busy machine
			}
			for c := range rune(len(state)) {
				if start == nil || c == utf8.RuneSelf || start.PrefixSet.CharIn(c) || start.CaseInsensitive && start.PrefixSet.CharIn(unicode.ToLower(c)) {
					state[c] = append(state[c], rule)
				}
			}
		}
		g.states[name] = state
	}
	return g, nil
}

// firstCharacters returns nil if a match may start with anything, or be empty.
func firstCharacters(pattern string) *syntax.Prefix {
	tree, err := syntax.Parse(pattern, syntax.ParseOptions{})
	if err != nil {
		return nil
	}
	code, err := syntax.Write(tree)
	if err != nil {
		return nil
	}
	return code.FcPrefix
}

// runes returns the source as grammars expect it, without a byte order mark and with
// LF after every line, and where each rune starts. One more offset marks the end.
func runes(source string) (text []rune, offsets []int) {
	text, offsets = make([]rune, 0, len(source)+1), make([]int, 0, len(source)+2)
	for i, r := range source {
		if i == 0 && r == byteOrderMark || r == '\n' && i > 0 && source[i-1] == '\r' {
			continue
		}
		if r == '\r' {
			r = '\n'
		}
		text, offsets = append(text, r), append(offsets, i)
	}
	return append(text, '\n'), append(offsets, len(source), len(source))
}

// maxStill is how many rules in a row may match nothing. More means that they go round in a circle.
const maxStill = 100

func (g *grammar) scan(out *builder) (err error) {
	defer func() { // chroma panics when a nested match runs out of time
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %.100v", ErrRough, cause)
		}
	}()
	deadline := time.Now().Add(patience + time.Duration(len(out.source))*perByte)
	text, offsets := runes(out.source)
	out.add(Space, offsets[0])
	state := &chroma.LexerState{Lexer: g.lexer, Registry: lexers.GlobalLexerRegistry, Text: text, Rules: g.rules, MutatorContext: map[any]any{}}
	var rules *candidates
	for still := 0; state.Pos < len(text); {
		if time.Until(deadline) < 0 {
			return ErrRough
		}
		if len(state.Stack) == 0 {
			state.Stack = append(state.Stack, "root")
		}
		if top := state.Stack[len(state.Stack)-1]; top != state.State {
			state.State, rules = top, g.states[top]
		}
		start := state.Pos
		rule, err := match(state, rules[min(text[start], utf8.RuneSelf)])
		if err != nil {
			return ErrRough
		}
		if still++; state.Pos > start {
			still = 0
		}
		if rule == nil || still > maxStill {
			if text[start] == '\n' { // as after a string that is not closed
				state.Stack = state.Stack[:0]
				if state.State != "root" && still <= maxStill {
					continue
				}
			}
			state.Pos++
			out.plain(offsets[state.Pos], false)
			still = 0
			continue
		}
		if rule.Mutator != nil {
			if err := rule.Mutator.Mutate(state); err != nil {
				return err
			}
		}
		if kind, simple := rule.Type.(chroma.TokenType); simple {
			out.typed(kind, offsets[state.Pos])
			continue
		}
		if rule.Type != nil {
			rest, at := state.Groups[0], start
			for token := range rule.Type.Emit(state.Groups, state) {
				if time.Until(deadline) < 0 {
					return ErrRough
				}
				// What lies outside a pattern's groups is in no token.
				if skipped, after, found := strings.Cut(rest, token.Value); found {
					at += utf8.RuneCountInString(skipped)
					out.plain(offsets[at], false)
					at += utf8.RuneCountInString(token.Value)
					out.typed(token.Type, offsets[at])
					rest = after
				}
			}
		}
		out.plain(offsets[state.Pos], false)
	}
	return nil
}

// match moves the state past the first rule that matches, and sets its groups if the rule needs them.
func match(state *chroma.LexerState, rules []*chroma.CompiledRule) (found *chroma.CompiledRule, err error) {
	for _, rule := range rules {
		err := rule.Regexp.FindRunesMatches(state.Text, state.Pos, func(view regexp2.MatchView) bool {
			found = rule
			_, length, _ := view.GroupRange(0)
			state.Pos += length
			if _, simple := rule.Type.(chroma.TokenType); !simple {
				state.Groups = state.Groups[:0]
				for i := range view.GroupCount() {
					at, length, _ := view.GroupRange(i)
					state.Groups = append(state.Groups, string(state.Text[at:at+length]))
				}
			}
			return false
		})
		if found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}
