package native

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// typed turns a TOML value into a value of type t.
func typed(t problem.Type, v any) (problem.Value, error) {
	switch t {
	case problem.Int, problem.Long:
		n, ok := wholeNumber(v)
		if ok && t == problem.Int && int64(int32(n)) != n {
			return nil, fmt.Errorf("%d does not fit in an int, which has 32 bits (a long has 64)", n)
		}
		if ok {
			return n, nil
		}
	case problem.Float:
		if n, ok := v.(int64); ok {
			return float64(n), nil
		}
		if _, ok := v.(float64); ok {
			return v, nil
		}
	case problem.Bool:
		if _, ok := v.(bool); ok {
			return v, nil
		}
	case problem.String:
		if _, ok := v.(string); ok {
			return v, nil
		}
	default:
		if items, ok := v.([]any); ok {
			return typedList(t.Elem(), items)
		}
		if t == problem.Grid {
			return nil, fmt.Errorf("expected a grid, which is a list of strings, found %s", describe(v))
		}
	}
	return nil, fmt.Errorf("expected %s, found %s", value.Article(t), describe(v))
}

func typedList(elem problem.Type, items []any) (problem.Value, error) {
	list := make([]problem.Value, len(items))
	for i, item := range items {
		var err error
		if list[i], err = typed(elem, item); err != nil {
			return nil, value.AtIndex(i, err)
		}
	}
	return list, nil
}

// readArgs returns the input that the key args stands for.
func (t table) readArgs() string {
	given, ok := t.values["args"].(map[string]any)
	if !ok {
		t.mismatch("args", "a value for each parameter, by name", "{ n = 1 }")
	}
	if !ok || !t.soundParams {
		return ""
	}
	params, before := t.p.Params, t.faultCount()
	if len(params) == 0 && (t.p.Function == nil || len(given) > 0) {
		t.fail("args", "declare them with [[param]]", "the problem has no parameters")
		return ""
	}
	args, names := make([]problem.Value, len(params)), make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
		var err error
		if given[p.Name] == nil {
			t.fail("args", fmt.Sprintf("add args.%s, %s", p.Name, value.Article(p.Type)), "no value for the parameter %q", p.Name)
		} else if args[i], err = typed(p.Type, given[p.Name]); err != nil {
			t.fail("args", inputHint, "%v", value.Named(p.Name, err))
		}
		delete(given, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		t.fail("args", suggest(name, names), "unknown parameter %s", value.Quote(name))
	}
	if t.faultCount() > before {
		return ""
	}
	input, err := value.FormatExactly(t.p, args)
	if err != nil {
		t.fail("args", inputHint, "%v", err)
	} else if err := value.Check(params, args); err != nil {
		t.badInput("args", err)
	}
	return string(input)
}

func (t table) readExpect() *spec.Answer {
	v, p := t.values["expect"], t.p
	switch {
	case v == nil:
		return nil
	case p.Function != nil:
		if p.Function.Returns == "" {
			return nil
		}
		result, err := typed(p.Function.Returns, v)
		if err != nil {
			t.fail("", "write the value that the function returns, "+value.Article(p.Function.Returns), "%v", value.Named("expect", err))
		}
		return &spec.Answer{Text: string(value.EncodeJSON(result))}
	case len(p.Parts) > 0:
		items, isList := v.([]any)
		if !isList {
			items = []any{v}
		}
		if len(items) != len(p.Parts) {
			t.mismatch("expect", fmt.Sprintf("a list of %d, with an answer for each part", len(p.Parts)), "[36, 81]")
			return nil
		}
		answer := new(spec.Answer)
		for _, item := range items {
			answer.Parts = append(answer.Parts, t.answerText(item))
		}
		return answer
	}
	if s, ok := v.(string); ok {
		return &spec.Answer{Text: s}
	}
	return &spec.Answer{Text: t.answerText(v) + "\n"}
}

// answerText returns a string as it is, and a number as it was typed.
func (t table) answerText(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		for i, typed := range t.expectFloats {
			if f, _ := strconv.ParseFloat(typed, 64); f == v {
				t.expectFloats = t.expectFloats[i+1:]
				return typed
			}
		}
	}
	t.fail("expect", `put the output in quotes; a list is for a problem with [function] or [[part]]`, "expected text or a number, found %s", describe(v))
	return ""
}
