package native

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

func (f functionTask) inputLines(input []byte) (string, bool) {
	args, err := f.Inputs.Parse(input)
	if err != nil {
		return "", false
	}
	var b strings.Builder
	calls := f.Calls(args)
	if f.several() {
		fmt.Fprintf(&b, "function = %s\n", quote(calls[0].Name))
	}
	for i, arg := range calls[0].Args {
		fmt.Fprintf(&b, "args.%s = %s\n", calls[0].Params.Params()[i].Name, typedLiteral(calls[0].Params.Type(i), arg))
	}
	if f.Class {
		b.WriteString("calls = [\n")
		for _, call := range calls[1:] {
			items := []string{quote(call.Name)}
			for i, arg := range call.Args {
				items = append(items, typedLiteral(call.Params.Type(i), arg))
			}
			fmt.Fprintf(&b, "  [%s],\n", strings.Join(items, ", "))
		}
		b.WriteString("]\n")
	}
	return cmp.Or(b.String(), "args = {}\n"), true
}

func (f functionTask) answerLines(input []byte, answer *spec.Answer, inline bool) (lines string, whole bool) {
	text, printed := value.CutPrints([]byte(answer.Text))
	calls, err := f.Called(func() ([]byte, error) { return input, nil })
	if err != nil {
		return "", false
	}
	results, err := f.DecodeAnswer(calls, text)
	// The loader needs the case's own keys to tell the type of an expect.
	if _, written := inlineInput(f, input); err != nil || !inline || !written && (f.Class || f.several()) {
		if slices.ContainsFunc(results, value.IsError) {
			lines = "raises = true\n"
		}
		if printed != nil {
			lines += "prints = true\n"
		}
		return lines, false
	}
	switch raised, raises := results[0].(value.Raised); {
	case raises && !f.Class && raised.Name == "":
		lines = "raises = true\n"
	case raises && !f.Class:
		lines = "raises = " + quote(raised.Name) + "\n"
	case f.Class:
		lines = "expect = " + quote(string(text)) + "\n"
	case calls[0].Result.Shape().Kind != value.VoidShape:
		lines = "expect = " + typedLiteral(calls[0].Result, results[0]) + "\n"
	}
	if printed != nil {
		lines += "prints = " + quoteLines(*printed) + "\n"
	}
	return lines, true
}

// typedLiteral writes as JSON in a string what TOML would make hard to read.
func typedLiteral(t value.Type, v problem.Value) string {
	switch {
	case v == nil:
		return "{}"
	case !t.IsText() && t.Shape().Present().Has(value.OptionShape, value.BigIntShape, value.MapShape, value.RecordShape, value.TreeShape):
		return quote(string(t.EncodeJSON(v)))
	}
	return literal(v, t.RowPerLine())
}
