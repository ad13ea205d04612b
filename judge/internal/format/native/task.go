package native

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// A task holds all that differs in problem.toml between submissions that are
// programs and submissions that are functions.
type task interface {
	// refuses records a fault where a key has no meaning for the task.
	refuses(t table, key string) bool
	// implicitArgs says that a case with no key for its input has no arguments to give.
	implicitArgs(t table) bool
	// caseName names a case that has none, given the name that its input suggests, if any.
	caseName(t table, suggested string) string
	// readArgs returns the input that the key args stands for.
	readArgs(t table) string
	// readExpect comes before the inputs of a [[case]] are read, and readAnswers after.
	readExpect(t table) *spec.Answer
	readAnswers(t table, cases []spec.Case)
	// inputLines returns the keys that give an input, where it can be read.
	inputLines(input []byte) (string, bool)
	// answerLines returns the keys for an input's answer, and whether they hold all of
	// it, as they may only with inline.
	answerLines(input []byte, answer *spec.Answer, inline bool) (lines string, whole bool)
}

// readTask reads the types, the parameters, and the form of the input that they make up.
func (t table) readTask() task {
	before := t.faultCount()
	t.readRecords()
	params := t.sections("param")
	if len(params) > maxParams {
		t.fail("param", "use a list", "%d parameters are more than the limit of %d", len(params), maxParams)
		params = nil
	}
	if slices.ContainsFunc(functionKeys, t.has) {
		return t.readFunctions(params, before)
	}
	t.p.Params = t.readDeclaredParams(params)
	if inputs, test := t.readStdin(params, before); inputs != nil {
		t.p.Inputs = inputs
		return programTask{test}
	}
	return programTask{}
}

// notForFunctions has the fault and the hint for each key that a function refuses.
var notForFunctions = map[string][2]string{
	"layout":      {"describes stdin, which a function does not read", "remove it, or [function]"},
	"repeat":      {"describes stdin, which a function does not read", "remove it: each case is one call"},
	"interactive": {"a function cannot be interactive", "remove it, or [function]"},
	"part":        {"parts are found in a program's output, which a function does not have", "remove [[part]], or [function]"},
	"input":       {"is text for stdin, which a function does not read", "give its arguments instead, as in args = { n = 1 }"},
	"argv":        {"are a program's arguments, which a function does not get", "give its arguments instead, as in args = { n = 1 }"},
	"exit":        {"is a program's exit code, which a function does not have", "remove it"},
	"output_file": {"takes the place of a program's output, which a function does not have", "remove it"},
	"binary":      {binaryFault, "remove it"},
}

// programTask has the schema of one test, and none where the parameters have a mistake.
type programTask struct{ schema *value.Schema }

func (programTask) refuses(table, string) bool { return false }
func (programTask) implicitArgs(table) bool    { return false }

func (programTask) caseName(_ table, suggested string) string { return suggested }

func (p programTask) readArgs(t table) string {
	if p.schema == nil {
		return ""
	} else if !p.schema.HasParams() {
		t.fail("args", "declare them with [[param]]", "the problem has no parameters")
		return ""
	}
	before := t.faultCount()
	args := t.readTests(p.schema)
	if t.faultCount() > before {
		return ""
	}
	input, err := value.FormatExactly(t.p.Inputs, args)
	if err != nil {
		t.fail("args", inputHint, "%v", err)
	} else if err := t.p.Inputs.Check(args); err != nil {
		t.badInput("args", err)
	}
	return string(input)
}

func (programTask) readAnswers(t table, _ []spec.Case) {
	for _, key := range []string{"function", "calls", "raises", "prints"} {
		if t.has(key) {
			t.fail(key, "remove it, or declare functions or a [class]", "is for a function, and this problem asks for a program")
		}
	}
}

func (programTask) inputLines(input []byte) (string, bool) {
	return "input = " + quoteLines(string(input)) + "\n", true
}

func (programTask) answerLines(_ []byte, answer *spec.Answer, inline bool) (string, bool) {
	if !inline {
		return "", false
	} else if len(answer.Parts) > 0 {
		parts := make([]problem.Value, len(answer.Parts))
		for i, part := range answer.Parts {
			parts[i] = part
		}
		return "expect = " + literal(parts, false) + "\n", true
	}
	return "expect = " + quoteLines(answer.Text) + "\n", true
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
