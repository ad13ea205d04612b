package value

import "slices"

// mutate makes one small change that keeps args valid, where it can find one.
func (s *Schema) mutate(args []Value, r *rng) []Value {
	for tries := 0; tries < 10 && len(args) > 0; tries++ {
		i := r.below(len(args))
		shaped, canReshape := s.params[i].kind.(reshaper)
		var next []Value
		switch choice := r.below(8); {
		case choice == 0:
			next = s.cutOne(args, r)
		case choice < 4 && canReshape:
			next = s.recounted(args, i, shaped.reshaped(args[i], r))
		default:
			next = with(args, i, s.params[i].changeLeaf(args[i], r))
		}
		if next = s.repair(next); next != nil && compare(next, args) != 0 {
			return next
		}
	}
	return args
}

func (s *Schema) cutOne(args []Value, r *rng) []Value {
	if axes := s.axes(args); len(axes) > 0 {
		if a := pick(r, axes...); a.size > 0 {
			from := r.below(a.size)
			return s.cut(args, a, from, from+1, r.oneIn(2))
		}
	}
	return args
}

// changeLeaf swaps two leaves, copies one, or moves one or all its equals a little.
func (p param) changeLeaf(v Value, r *rng) Value {
	leaves := leavesOf(p.kind, v)
	if len(leaves) == 0 {
		return v
	}
	i, j := r.below(len(leaves)), r.below(len(leaves))
	if once := []rune(p.Once); len(once) > 0 && r.oneIn(3) {
		i = max(0, slices.Index(leaves, leaf{leaves[0].kind, pick(r, once...)}))
	}
	old, other := leaves[i], ifElse(leaves[i].kind == leaves[j].kind, leaves[j], leaves[i])
	moved, choice := old.kind.nudge(old.value, r), r.below(6)
	return editLeaves(p.kind, v, func(at int, l leaf) any {
		switch {
		case at == i && choice <= 2:
			return other.value
		case at == j && choice <= 1 && l == other:
			return old.value
		case at == i, l == old && choice == 3:
			return moved
		}
		return l.value
	})
}

// nearCopy makes one string or list much like another of its type: equal, reversed,
// rotated, shuffled or a piece of it. Two draws would seldom be so related. It returns
// args where there are no two such parameters, or the copy would not be valid.
func (s *Schema) nearCopy(args []Value, r *rng) []Value {
	var pairs [][2]int
	for to, p := range s.params {
		for from := range to {
			if _, ok := p.kind.(sequence); ok && p.Type == s.params[from].Type {
				pairs = append(pairs, [2]int{from, to})
			}
		}
	}
	if len(pairs) == 0 {
		return args
	}
	pair := pick(r, pairs...)
	to := s.params[pair[1]]
	next := s.recounted(args, pair[1], to.kind.(sequence).rearranged(args[pair[0]], r))
	if r.oneIn(4) {
		next[pair[1]] = to.changeLeaf(next[pair[1]], r)
	}
	next = s.repair(next)
	return ifElse(next != nil, next, args)
}

func rearrange[T any](items []T, r *rng) []T {
	cut := r.below(len(items) + 1)
	switch r.below(7) {
	case 0:
		slices.Reverse(items)
	case 1:
		shuffle(r, items)
	case 2:
		return append(items[cut:], items[:cut]...)
	case 3:
		return items[:cut]
	case 4:
		return items[cut:]
	case 5:
		return items[r.below(cut+1):cut]
	}
	return items
}

// with returns args with another value at i.
func with(args []Value, i int, v Value) []Value {
	args = slices.Clone(args)
	args[i] = v
	return args
}

// repair mends what a change to one value did to the others: it brings integers
// back into their range, cuts what is too long, and sorts again. It returns nil
// where the values still fail Check.
func (s *Schema) repair(args []Value) []Value {
	for i := range args {
		if k := s.bind(i, args); k.check(args[i]) != nil {
			if args = with(args, i, k.repair(args[i])); k.check(args[i]) != nil {
				return nil
			}
		}
	}
	return args
}
