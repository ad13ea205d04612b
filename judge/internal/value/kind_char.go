package value

var charType = &definition{name: "char", aliases: []string{"character", "rune"}, shape: Shape{Kind: CharShape}, bind: bindChar}

type charKind struct {
	scalar
	alphabet *alphabet
}

func bindChar(t Type, s site) kind { return &charKind{scalar{t}, s.alphabet()} }

func (k *charKind) stdin() stdinForm {
	return stdinForm{parse: k.parseWord, text: new(lengthLimit)}
}

func (k *charKind) check(v Value) error     { return k.alphabet.check(v.(string)) }
func (k *charKind) numbers() (lo, hi int64) { return 0, int64(len(k.alphabet.letters)) - 1 }
func (k *charKind) numbered(n int64) Value  { return string(k.alphabet.letters[n]) }

func (k *charKind) drawer(b *builder) drawFunc {
	if len(k.alphabet.letters) == 0 {
		return noChoice
	}
	// Patterns, such as a period, need several characters at a time.
	next, ahead := b.text(k.alphabet.letters), []rune(nil)
	return func() (Value, error) {
		if len(ahead) == 0 {
			ahead = next(defaultItemLength)
		}
		c := ahead[0]
		ahead = ahead[1:]
		return string(c), nil
	}
}

func (k *charKind) mapLeaves(v Value, change func(leaf) any) Value {
	return k.alphabet.mapLetters(v, change)
}
