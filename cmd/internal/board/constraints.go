package board

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

// constraints describes a parameter's constraints in words.
func constraints(p problem.Param) string {
	var clauses []string
	add := func(applies bool, clause string) {
		if applies {
			clauses = append(clauses, clause)
		}
	}
	outer, _, _ := strings.Cut(strings.TrimSuffix(string(p.Type), "?"), "<")
	isNumber := slices.Contains([]string{"int", "long", "bigint", "float"}, outer)
	unit := map[string]string{"bintree": " nodes", "linked": " nodes", "set": " elements", "map": " keys"}[outer]
	add(p.Rows != nil, span(p.Rows)+" rows")
	add(p.Cols != nil, span(p.Cols)+" columns")
	add(p.Len != nil && unit == "", "length "+span(p.Len))
	add(p.Len != nil && unit != "", span(p.Len)+unit)
	add(p.ItemLen != nil, "each of length "+span(p.ItemLen))
	add(p.Range != nil && isNumber, span(p.Range))
	add(p.Range != nil && !isNumber, "values "+span(p.Range))
	add(p.Alphabet != "", "characters "+alphabet(p.Alphabet))
	add(p.Once != "", "exactly one "+strings.Join(strings.Split(p.Once, ""), " and one "))
	add(p.Pattern != "", "matching "+p.Pattern)
	if p.Some != nil {
		for _, set := range *p.Some {
			add(true, "at least one of "+alphabet(set))
		}
	}
	add(p.Distinct, "distinct")
	add(p.Sorted && outer != "bintree", "sorted")
	add(p.Sorted && outer == "bintree", "a search tree")
	add(p.Permutation, "a permutation")
	if p.Graph != nil {
		add(true, graph(p.Graph))
	}
	if p.Fields != nil {
		for i, field := range *p.Fields {
			own := strings.ReplaceAll(constraints(field), ";", ",")
			add(own != "", cmp.Or(field.Name, "place "+strconv.Itoa(i+1))+": "+own)
		}
	}
	return strings.Join(clauses, "; ")
}

// tests describes an input that holds many.
func tests(r *problem.Repeat) string {
	text := span(&r.Count) + " in each input, after their number"
	for _, sum := range r.Sums {
		text += fmt.Sprintf("; the sum of %s is at most %d", bound(sum.Of), sum.Max)
	}
	return text
}

func graph(g *problem.Graph) string {
	kind := map[string]string{"any": "graph", "tree": "tree", "connected": "connected graph", "dag": "acyclic graph"}[g.Shape]
	if g.Directed {
		kind = "directed " + kind
	}
	text := fmt.Sprintf("the edges of a %s with %s nodes, numbered from %d", kind, bound(g.Nodes), g.First)
	if g.Shape == "tree" {
		return text
	}
	allowed := map[bool]string{true: "perhaps with ", false: "without "}
	return text + ", " + allowed[g.Loops] + "loops and " + allowed[g.Parallel] + "parallel edges"
}

func bound(b problem.Bound) string {
	if b.Float != 0 {
		return strconv.FormatFloat(b.Float, 'g', -1, 64)
	}
	return cmp.Or(b.Param, b.Expr, strconv.FormatInt(b.Int, 10))
}

func span(s *problem.Span) string {
	if s == nil {
		return ""
	}
	if s.Lo == s.Hi {
		return bound(s.Lo)
	}
	return bound(s.Lo) + " to " + bound(s.Hi)
}

// alphabet lists characters, with runs of them as ranges.
func alphabet(characters string) string {
	name := func(r rune) string {
		if r == ' ' {
			return "space"
		}
		quoted := strconv.QuoteRuneToGraphic(r)
		return quoted[1 : len(quoted)-1]
	}
	var items []string
	for runes := []rune(characters); len(runes) > 0; {
		n := 1
		for n < len(runes) && runes[n] == runes[n-1]+1 {
			n++
		}
		if n < 4 {
			items, runes = append(items, name(runes[0])), runes[1:]
		} else {
			items, runes = append(items, name(runes[0])+"–"+name(runes[n-1])), runes[n:]
		}
	}
	return strings.Join(items, " ")
}
