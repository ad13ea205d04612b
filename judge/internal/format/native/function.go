package native

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// functionTask is one function, several, or a class. Its Signature is nil where that has
// a mistake.
type functionTask struct {
	*value.Signature
	// unnamed counts the cases of each function that have no name.
	unnamed map[string]int
}

var functionKeys = []string{"function", "functions", "class"}

// readFunctions takes the count of faults before any type was read.
func (t table) readFunctions(params []table, before int) functionTask {
	p := t.p
	// Until there is a signature, this tells the other keys that there will be one.
	p.Task.Signature = new(value.Signature)
	var all []declaration
	switch given := slices.DeleteFunc(slices.Clone(functionKeys), func(key string) bool { return !t.has(key) }); {
	case len(given) > 1:
		t.fail("", "keep one of them", "the problem has both %s and %s", given[0], given[1])
	case given[0] == "function":
		all = t.readLone(params)
	case given[0] == "class":
		p.Class = new(problem.Class)
		fallthrough
	default:
		all = t.readSeveral(params)
	}
	for _, key := range each.Filter([]string{"layout", "repeat"}, t.has) {
		functionTask{}.refuses(t, key)
	}
	if all == nil || t.faultCount() > before {
		return functionTask{}
	}
	first := all[0]
	p.Function, p.Params = &problem.Function{Name: first.Name, Returns: first.Returns}, first.Params
	if p.Class != nil {
		p.Class.Name, p.Class.Params, all = first.Name, first.Params, all[1:]
	}
	p.Functions = each.Map(all, func(d declaration) problem.Signature { return d.Signature })
	signature, err := value.NewSignature(&p.Problem)
	if err != nil {
		t.failInputs(err, nil)
		return functionTask{}
	}
	p.Task.Signature, p.Inputs = signature, signature.Inputs
	return functionTask{signature, map[string]int{}}
}

func (functionTask) refuses(t table, key string) bool {
	t.fail(key, notForFunctions[key][1], "%s", notForFunctions[key][0])
	return true
}

// several says that a case must name its function.
func (f functionTask) several() bool { return !f.Class && len(f.Functions) > 1 }

// called returns the function that a case starts with, or nil where it names none.
func (f functionTask) called(t table) *value.Function {
	if !f.several() {
		return f.Functions[0]
	}
	for _, function := range f.Functions {
		if function.Name == t.values["function"] {
			return function
		}
	}
	return nil
}

func (f functionTask) implicitArgs(t table) bool {
	return t.has("function") || t.has("calls") || f.Signature != nil && !f.several() && !f.Functions[0].Params.HasParams() && (t.has("expect") || t.has("raises") || t.has("prints"))
}

// caseName numbers the written cases of each function, or of the class.
func (f functionTask) caseName(t table, suggested string) string {
	if f.Signature == nil || f.called(t) == nil {
		return cmp.Or(suggested, t.place)
	}
	name := f.called(t).Name
	if suggested == "" {
		f.unnamed[name]++
		return fmt.Sprintf("%s %d", name, f.unnamed[name])
	} else if f.several() {
		return name + " " + suggested
	}
	return suggested
}

func (f functionTask) readArgs(t table) string {
	if f.Signature == nil || f.called(t) == nil {
		return ""
	}
	function, before := f.called(t), t.faultCount()
	args := t.readValues(function.Params)
	if f.Class {
		calls, err := f.CallsFromTOML(cmp.Or(t.values["calls"], any([]any{})))
		if args = append(args, calls); err != nil {
			t.fail("", `write each call like ["`+f.Functions[1].Name+`", ARGUMENT, ...]`, "%v", value.Named("calls", err))
		}
	}
	if t.faultCount() > before {
		return ""
	}
	args = f.Input(function, args)
	if err := f.Inputs.Check(args); err != nil {
		t.badInput("args", err)
	}
	return string(f.Inputs.Format(args))
}

func (functionTask) readExpect(table) *spec.Answer { return nil }

// readAnswers takes the cases of one [[case]], which have their inputs.
func (f functionTask) readAnswers(t table, cases []spec.Case) {
	if f.Signature == nil {
		return
	}
	function, names := f.called(t), each.Map(f.Functions, func(f *value.Function) string { return f.Name })
	// An input from elsewhere may name its function, and draws may take them in turn.
	written := !t.has("input_file") && !t.has("generate") && !t.has("random")
	switch name := t.text("function"); {
	case f.Class && t.has("function"):
		t.fail("function", `list the methods in calls, as in calls = [["`+names[1]+`"]]`, "a class's case has calls instead")
	case t.has("function") && !slices.Contains(names, name):
		t.fail("function", suggest(name, names), "there is no function %s", value.Quote(name))
		return
	case function == nil && (written || t.has("expect")):
		t.fail("", fmt.Sprintf("add a line like function = %q", names[0]), "the case does not say which function it calls")
		return
	}
	if t.has("calls") && !f.Class {
		t.fail("calls", "give the arguments in args, or declare a [class]", "are for the methods of a class")
	} else if t.has("calls") && !written {
		t.fail("calls", "remove it", "belong to the input, which this case takes from elsewhere")
	}
	settings := t.readCallSettings()
	// Calls are unknown where the input is drawn, or has a mistake.
	var calls []value.Call
	if f.Class && written && len(cases) > 0 {
		calls, _ = f.Called(func() ([]byte, error) { return []byte(cases[0].Input.Text), nil })
	} else if !f.Class && function != nil {
		calls = []value.Call{{Function: function}}
	}
	results := f.readResults(t, calls, &settings, written)
	var expect *spec.Answer
	if results != nil {
		text := f.EncodeAnswer(calls, results)
		if settings.Printed != nil {
			text = value.WithPrints(text, *settings.Printed)
		}
		expect = &spec.Answer{Text: string(text)}
	}
	for i, result := range results {
		if _, raised := result.(value.Raised); raised {
			settings.Raises = true
			f.mayRaise(t.p, calls[i].Function)
		}
	}
	for _, other := range f.Functions {
		isCalled := function == nil || other == function && !f.Class || other != function && f.Class
		if results == nil && settings.Raises && isCalled {
			f.mayRaise(t.p, other)
		}
	}
	for i := range cases {
		c := &cases[i]
		if c.Expect, c.Settings.Call = expect, settings; f.several() && function != nil && !written && !t.has("random") {
			c.Input.Callee = function.Name
		}
	}
}

func (f functionTask) mayRaise(p *spec.Problem, function *value.Function) {
	function.Raises = true
	switch i := slices.Index(f.Functions, function); {
	case !f.Class:
		p.Functions[i].Raises = true
	case i > 0:
		p.Functions[i-1].Raises = true
	default:
		p.Class.Raises = true
	}
}

func (t table) readCallSettings() (s spec.CallSettings) {
	switch v := t.values["raises"].(type) {
	case nil:
	case bool:
		s.Raises = v
	case string:
		s.Raises, s.ErrorName = true, t.identifier("raises", v)
	default:
		t.mismatch("raises", "true, or the name of an error", `"ValueError"`)
	}
	switch v := t.values["prints"].(type) {
	case nil:
	case bool:
		s.Prints = v
	default:
		s.Prints, s.Printed = true, new(t.label("prints"))
	}
	return s
}

// readResults returns what the author expects of each call, or nil to leave it to the reference.
func (f functionTask) readResults(t table, calls []value.Call, s *spec.CallSettings, written bool) []problem.Value {
	raised, given := value.Raised{Name: s.ErrorName}, t.has("expect")
	switch {
	case s.Prints && s.Printed == nil && given:
		t.fail("expect", "write the text in prints, or remove expect", "prints = true leaves the whole answer to the reference")
	case f.Class && given && !written:
		t.fail("expect", "remove it, and run `gavel regen`", "needs the calls written in the case")
	case calls == nil || s.Prints && s.Printed == nil:
	case given && s.Raises && !f.Class:
		t.fail("expect", "remove one of the two", "a function that raises has no result")
	case given:
		results, err := f.ExpectFromTOML(calls, t.values["expect"], s.Raises)
		if err != nil && f.Class {
			t.fail("", "write one result for each call, with null or {} where a method returns nothing", "%v", value.Named("expect", err))
		} else if err != nil {
			t.fail("", "write the value that the function returns, "+calls[0].Result.Article(), "%v", value.Named("expect", err))
		} else if last := len(results) - 1; s.Raises && !slices.ContainsFunc(results, value.IsError) {
			if results[last] != nil {
				t.fail("expect", "leave its result out, or remove raises", "the last call raises, so it has no result")
			}
			results[last] = raised
		}
		if err == nil {
			return results
		}
	case s.Raises && len(calls) == 1 && !t.has("random"):
		return []problem.Value{raised}
	case !s.Raises && !f.Class && calls[0].Result.Shape().Kind == value.VoidShape:
		return []problem.Value{nil}
	}
	return nil
}

// customSettings lets the reference raise and print on an input that is no case's, where
// some case says that it does. An error's name binds if the cases agree on it.
func customSettings(cases []spec.Case) (s spec.CallSettings) {
	for _, c := range cases {
		call := c.Settings.Call
		if call.Raises && !s.Raises {
			s.Raises, s.ErrorName = true, call.ErrorName
		} else if call.Raises && call.ErrorName != s.ErrorName {
			s.ErrorName = ""
		}
		s.Prints = s.Prints || call.Prints
	}
	return s
}
