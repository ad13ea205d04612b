package value

var boolType = &definition{name: "bool", aliases: []string{"boolean"}, shape: Shape{Kind: BoolShape}, bind: bindBool}

type boolKind struct{ scalar }

func bindBool(t Type, _ site) kind { return &boolKind{scalar{t}} }

func (*boolKind) check(Value) error       { return nil }
func (*boolKind) numbers() (lo, hi int64) { return 0, 1 }
func (*boolKind) numbered(n int64) Value  { return n == 1 }

func (*boolKind) drawer(b *builder) drawFunc {
	next := b.integers(0, 1, false)
	return func() (Value, error) { return next() == 1, nil }
}

func (k *boolKind) mapLeaves(v Value, change func(leaf) any) Value {
	return change(leaf{k, v})
}

func (*boolKind) simpler(v any, _ int) []any { return ifElse(v == true, []any{false}, nil) }
func (*boolKind) nudge(v any, _ *rng) any    { return v == false }
