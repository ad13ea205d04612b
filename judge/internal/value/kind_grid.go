package value

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

var gridType = &definition{name: "grid", shape: Shape{Kind: ListShape, Elem: &Shape{Kind: StringShape}}, rowPerLine: true, bind: bindGrid}

// gridKind is rows of characters, all of one width.
type gridKind struct {
	// kind is the list of strings that a grid is held as.
	kind
	rows, cols lengthLimit
	alphabet   *alphabet
	once       []rune
}

func bindGrid(t Type, s site) kind {
	s.takes("once")
	row := &stringKind{scalar: scalar{Type{def: stringType}}, alphabet: s.alphabet()}
	return &gridKind{&listKind{Type: t, elem: row}, s.lengthLimit("rows", s.Rows), s.lengthLimit("cols", s.Cols), row.alphabet, []rune(s.Once)}
}

func (k *gridKind) stdin() stdinForm {
	row := &Type{def: stringType}
	return stdinForm{layout: manyLines, parse: row.parseWord, count: k.rows.span, mayBeBlank: k.cols.allowsZero()}
}

func (k *gridKind) check(v Value) error {
	rows := v.([]Value)
	if err := k.rows.check(len(rows), "row"); err != nil {
		return err
	}
	width := countColumns(v)
	for y, row := range rows {
		if err := k.alphabet.check(row.(string)); err != nil {
			return atIndex(y, err)
		}
		if n := countLeaves(row); n != width {
			return atIndex(y, fmt.Errorf("is %d wide, but the first row is %d wide", n, width))
		}
	}
	if len(rows) > 0 {
		if err := k.cols.check(width, "column"); err != nil {
			return err
		}
	}
	for _, c := range k.once {
		n := 0
		for _, row := range rows {
			n += strings.Count(row.(string), string(c))
		}
		if n != 1 {
			return fmt.Errorf("must hold exactly one %s; it has %s %c", strings.Join(strings.Split(string(k.once), ""), " and one "), ifElse(n == 0, "no", fmt.Sprint(n, " of")), c)
		}
	}
	return nil
}

func countColumns(grid Value) int {
	rows := grid.([]Value)
	return countLeaves(rows[:min(1, len(rows))])
}

func (k *gridKind) drawer(b *builder) drawFunc {
	need := int64(len(k.once))
	return func() (Value, error) {
		rows, err := k.rows.draw(b, min(need, 1), math.MaxInt64)
		if err != nil || rows == 0 {
			return []Value{}, err
		}
		cols, err := k.cols.draw(b, (need+int64(rows)-1)/int64(rows), math.MaxInt64)
		if err = cmp.Or(err, b.spend(rows+rows*cols/charactersPerValue)); err != nil {
			return nil, err
		}
		letters := k.alphabet.letters
		if len(letters) == 0 && rows*cols > len(k.once) {
			return nil, errNoChoice
		}
		cells, places := b.grid(rows, cols, ifElse(len(letters) > 0, letters, k.once), len(k.once))
		for i, place := range places {
			cells[place] = k.once[i]
		}
		return matrix{rows, cols, cells}.value(), nil
	}
}

func (k *gridKind) size(choose chooser) float64 {
	return k.rows.chosen(choose) * (k.cols.chosen(choose)/charactersPerValue + 1)
}

func (k *gridKind) extents() []extent {
	return []extent{
		{lengthLimit: &k.rows, size: countItems, remove: func(v Value, from, to int) Value {
			return matrixOf(v).withoutRows(from, to, k.once).value()
		}},
		{lengthLimit: &k.cols, size: countColumns, remove: func(v Value, from, to int) Value {
			return matrixOf(v).transposed().withoutRows(from, to, k.once).transposed().value()
		}},
	}
}

func (*gridKind) reshaped(v Value, r *rng) Value {
	return matrixOf(v).reshaped(r).value()
}

// flattenings is how many tries of flattened keep to the grid's own cells.
const flattenings = 24

// flattened lays the paths of a grid in one row, after which any cell can be cut,
// where before only a whole row or column could. Later tries draw a new grid.
func (k *gridKind) flattened(v Value, try int, r *rng) Value {
	m := matrixOf(v)
	if m.rows < 2 || m.cols < 2 || len(k.alphabet.letters) == 0 {
		return v
	} else if try >= flattenings {
		return k.redrawn(len(m.cells)-1, r).value()
	}
	// Simplifying has put the first letter wherever it could.
	row := m.flattened(ifElse(try%4 == 3, pick(r, m.cells...), k.alphabet.letters[0]), r)
	return ifElse(row.cols <= len(m.cells), row.value(), v)
}

// redrawn draws a narrow grid of at most that many cells, as a stress run would. A fault
// that needs two ways side by side may fit in one that no cut leads to.
func (k *gridKind) redrawn(cells int, r *rng) matrix {
	rows := 1 + r.below(min(4, int(math.Sqrt(float64(cells)))))
	cols := cells/rows - r.below(1+cells/rows/2)
	if r.oneIn(2) {
		rows, cols = cols, rows
	}
	once := min(len(k.once), rows*cols)
	drawn, places := newStressDistribution(StressRun{}, int64(cells), 0, r).grid(rows, cols, k.alphabet.letters, once)
	for i, place := range places {
		drawn[place] = k.once[i]
	}
	return matrix{rows, cols, drawn}
}
