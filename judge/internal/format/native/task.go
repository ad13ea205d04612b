package native

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// A task holds all that differs in problem.toml between submissions that are
// programs and submissions that are functions.
type task interface {
	// refuses records a fault where a key has no meaning for the task.
	refuses(t table, key string) bool
	// readSchema takes the top-level table, and that of each parameter.
	readSchema(t table, params []table) *value.Schema
	readExpect(t table) *spec.Answer
	// inputLines returns the keys that give an input, where it can be read.
	inputLines(input []byte) (string, bool)
	expectValue(*spec.Answer) (string, bool)
}

// readTask reads [function], where there is one.
func (t table) readTask() task {
	f := t.section("function")
	if !t.has("function") {
		return programTask{}
	}
	task := functionTask{new(value.Signature)}
	if t.p.Task.Signature = task.Signature; f.values == nil {
		return task
	}
	f.require("name", `"solve"`)
	task.Name = f.identifier(f.text("name"))
	if returns, ok := f.valueType("returns"); ok {
		task.Returns, t.p.Function = returns, &problem.Function{Name: task.Name, Returns: problem.Type(returns.String())}
	}
	return task
}

type functionTask struct{ *value.Signature }

// notForFunctions has the fault and the hint for each key that a function refuses.
var notForFunctions = map[string][2]string{
	"layout":      {"describes stdin, which a function does not read", "remove it, or [function]"},
	"interactive": {"a function cannot be interactive", "remove it, or [function]"},
	"part":        {"parts are found in a program's output, which a function does not have", "remove [[part]], or [function]"},
	"input":       {"is text for stdin, which a function does not read", "give its arguments instead, as in args = { n = 1 }"},
	"argv":        {"are a program's arguments, which a function does not get", "give its arguments instead, as in args = { n = 1 }"},
	"exit":        {"is a program's exit code, which a function does not have", "remove it"},
	"output_file": {"takes the place of a program's output, which a function does not have", "remove it"},
	"binary":      {binaryFault, "remove it"},
}

func (functionTask) refuses(t table, key string) bool {
	t.fail(key, notForFunctions[key][1], "%s", notForFunctions[key][0])
	return true
}

func (f functionTask) readSchema(t table, _ []table) *value.Schema {
	if t.has("layout") {
		f.refuses(t, "layout")
	}
	f.Params, _ = value.Arguments(t.p.Params) // each type has been parsed
	return f.Params
}

func (f functionTask) readExpect(t table) *spec.Answer {
	if t.p.Function == nil {
		return nil // [function] has a mistake
	}
	result, err := f.Returns.FromTOML(t.values["expect"])
	if err != nil {
		t.fail("", "write the value that the function returns, "+f.Returns.Article(), "%v", value.Named("expect", err))
	}
	return &spec.Answer{Text: string(value.EncodeJSON(result))}
}

func (f functionTask) inputLines(input []byte) (string, bool) {
	args, err := f.Params.Parse(input)
	var b strings.Builder
	for i, arg := range args {
		fmt.Fprintf(&b, "args.%s = %s\n", f.Params.Params()[i].Name, literal(arg, f.Params.Type(i).RowPerLine()))
	}
	return cmp.Or(b.String(), "args = {}\n"), err == nil
}

func (f functionTask) expectValue(answer *spec.Answer) (string, bool) {
	result, err := f.Returns.DecodeJSON([]byte(answer.Text))
	return literal(result, f.Returns.RowPerLine()), err == nil
}

type programTask struct{}

func (programTask) refuses(table, string) bool { return false }

func (programTask) readSchema(t table, params []table) *value.Schema {
	layout, ok := t.readLayout()
	if !ok {
		return nil
	}
	inputs, err := value.Lines(t.p.Params, layout)
	faults, _ := errors.AsType[value.LayoutError](err) // there is no other, since the names and types have been read
	for _, f := range faults {
		place := t
		if f.Param >= 0 {
			place = params[f.Param]
		}
		place.fail(f.Key, f.Hint, "%s", f.What)
	}
	return inputs
}

func (programTask) inputLines(input []byte) (string, bool) {
	return "input = " + quoteLines(string(input)) + "\n", true
}

func (programTask) expectValue(answer *spec.Answer) (string, bool) {
	if len(answer.Parts) > 0 {
		parts := make([]problem.Value, len(answer.Parts))
		for i, part := range answer.Parts {
			parts[i] = part
		}
		return literal(parts, false), true
	}
	return quoteLines(answer.Text), true
}

func (programTask) readExpect(t table) *spec.Answer {
	v, p := t.values["expect"], t.p
	if len(p.Parts) > 0 {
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
	} else if _, ok := v.(map[string]any); ok {
		return t.readExpectFile()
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
	t.fail("expect", `put the output in quotes; a list is for a problem with [function] or [[part]]`, "expected text or a number, found %s", value.DescribeTOML(v))
	return ""
}
