package value

import (
	"fmt"
	"slices"
	"strings"
)

// someKind is a whole parameter that must hold a character of each of some sets.
type someKind struct {
	kind
	sets []string
}

// holdsAny reports whether a string inside v has one of the characters.
func holdsAny(v Value, set string) bool {
	if items, ok := v.([]Value); ok {
		return slices.ContainsFunc(items, func(item Value) bool { return holdsAny(item, set) })
	}
	text, _ := v.(string)
	return strings.ContainsAny(text, set)
}

func (k someKind) check(v Value) error {
	if err := k.kind.check(v); err != nil {
		return err
	}
	for _, set := range k.sets {
		if !holdsAny(v, set) {
			return fmt.Errorf("must hold at least one %s%s", ifElse(countLeaves(set) > 1, "of the characters ", ""), Quote((&alphabet{allowed: set}).String()))
		}
	}
	return nil
}

func (k someKind) drawer(b *builder) drawFunc {
	next := k.kind.drawer(b)
	return func() (Value, error) {
		v, err := next()
		if err != nil || k.check(v) == nil {
			return v, err
		}
		v = k.repair(k.planted(v, b.rng))
		return v, ifElse(k.check(v) == nil, nil, errRejected)
	}
}

// planted gives each set a place of its own, where it can find one.
func (k someKind) planted(v Value, r *rng) Value {
	leaves, planted := leavesOf(k, v), map[int]any{}
	for _, set := range k.sets {
		for try := 0; try < redraws && len(leaves) > 0; try++ {
			at, c := r.below(len(leaves)), pick(r, []rune(set)...)
			a, ok := leaves[at].kind.(*alphabet)
			if ok && planted[at] == nil && a.check(string(c)) == nil && !strings.ContainsAny(a.once, string([]rune{c, leaves[at].value.(rune)})) {
				planted[at] = c
				break
			}
		}
	}
	return editLeaves(k, v, func(at int, l leaf) any { return ifElse(planted[at] != nil, planted[at], l.value) })
}
