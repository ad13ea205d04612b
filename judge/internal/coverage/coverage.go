// Package coverage finds the declared bounds that none of a problem's inputs reaches.
package coverage

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Tracker records how near the inputs come to each bound. It is not safe for
// concurrent use.
type Tracker struct {
	params []problem.Param
	// ends has both ends of each span, for each parameter.
	ends [][]*boundEnd
	// used has the characters seen, for each parameter.
	used []map[rune]bool
}

// boundEnd is one end of one span, such as the most rows that a grid may have.
type boundEnd struct {
	key     string
	bound   problem.Bound
	upper   bool
	reached bool
	// nearest is an int64 or a float64, or nil while nothing has been measured.
	nearest problem.Value
}

// New returns a tracker that has seen no input.
func New(params []problem.Param) *Tracker {
	c := &Tracker{params: params}
	for _, p := range params {
		var ends []*boundEnd
		add := func(key string, span *problem.Span) {
			// A span of one value has no end to miss.
			if span != nil && span.Lo != span.Hi {
				ends = append(ends, &boundEnd{key: key, bound: span.Lo}, &boundEnd{key: key, bound: span.Hi, upper: true})
			}
		}
		add("len", p.Len)
		add("item_len", p.ItemLen)
		add("rows", p.Rows)
		add("cols", p.Cols)
		add("range", p.Range)
		c.ends = append(c.ends, ends)
		c.used = append(c.used, map[rune]bool{})
	}
	return c
}

// Add takes in the values of one valid input.
func (c *Tracker) Add(args []problem.Value) {
	for i, p := range c.params {
		measure(p.Type, args[i], 0, c.used[i], func(key string, n problem.Value) {
			for _, end := range c.ends[i] {
				if end.key == key && !end.reached {
					end.reached = n == c.resolve(end.bound, n, args)
					if end.nearest == nil || less(end.nearest, n) == end.upper {
						end.nearest = n
					}
				}
			}
		})
	}
}

// measure reports each number in v under the key of problem.toml that binds it.
func measure(t problem.Type, v problem.Value, depth int, used map[rune]bool, report func(key string, n problem.Value)) {
	length := func(n int) {
		if keys := []string{"len", "item_len"}; depth < len(keys) {
			report(keys[depth], int64(n))
		}
	}
	switch v := v.(type) {
	case int64, float64:
		report("range", v)
	case string:
		length(utf8.RuneCountInString(v))
		for _, char := range v {
			used[char] = true
		}
	case []problem.Value:
		length(len(v))
		if t == problem.Grid {
			report("rows", int64(len(v)))
			if len(v) > 0 {
				report("cols", int64(utf8.RuneCountInString(v[0].(string))))
			}
		}
		for _, item := range v {
			measure(t.Elem(), item, depth+1, used, report)
		}
	}
}

// resolve gives a bound the type of like, and its value in one input.
func (c *Tracker) resolve(b problem.Bound, like problem.Value, args []problem.Value) problem.Value {
	if b.Param != "" {
		b.Int = args[slices.IndexFunc(c.params, func(p problem.Param) bool { return p.Name == b.Param })].(int64)
		b.Float = float64(b.Int)
	}
	if _, isFloat := like.(float64); isFloat {
		return b.Float
	}
	return b.Int
}

func less(a, b problem.Value) bool {
	if a, ok := a.(int64); ok {
		return a < b.(int64)
	}
	return a.(float64) < b.(float64)
}

// Missed describes each bound that no input reached, and says how many there are in
// all. An alphabet is one bound, which is reached when every character is used.
func (c *Tracker) Missed() (missed []string, declared int) {
	for i, p := range c.params {
		declared += len(c.ends[i])
		for _, end := range c.ends[i] {
			if !end.reached {
				missed = append(missed, p.Name+": "+c.describe(end))
			}
		}
		if p.Alphabet != "" {
			declared++
		}
		if unused := slices.DeleteFunc([]rune(p.Alphabet), func(char rune) bool { return c.used[i][char] }); len(unused) > 0 {
			missed = append(missed, fmt.Sprintf("%s: no case uses %q of its alphabet", p.Name, string(unused)))
		}
	}
	return missed, declared
}

func (c *Tracker) describe(end *boundEnd) string {
	direction, which := "down", "lower"
	if end.upper {
		direction, which = "up", "upper"
	}
	switch {
	case end.nearest == nil:
		return fmt.Sprintf("no case has a value for the %s end of %s", which, end.key)
	case end.bound.Param != "":
		return fmt.Sprintf("%s goes %s to %s, but no case does", end.key, direction, end.bound.Param)
	}
	bound := c.resolve(end.bound, end.nearest, nil)
	return fmt.Sprintf("%s goes %s to %s, but the cases only to %s", end.key, direction, value.EncodeJSON(bound), value.EncodeJSON(end.nearest))
}
