package toolchain

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"github.com/gavel/gavel/judge/internal/toolchain/host"
	"github.com/gavel/gavel/judge/problem"
)

// family is what a row cannot say: drivers, shortcuts and quirks that belong to
// one kind of toolchain. Every step is optional; they run in this order.
type family struct {
	// inspect learns more of a toolchain that was just found.
	inspect func(context.Context, *host.Install)
	// rename gives files the names that the tools insist on.
	rename func(*layout)
	// stage changes the layout, once its entry is known.
	stage func(*job) error
	// addDriver makes a program of a function.
	addDriver func(*job) error
	// compile stands in for the row's command.
	compile func(context.Context, *job) error
	// finish completes a program, whether it was just built or found in the cache.
	finish func(context.Context, *job, *Program) error
}

var families map[string]*family

// The families refer to the builder, which refers to them.
func init() {
	families = map[string]*family{
		"":           {},
		"c":          {inspect: inspectLinker, stage: stageC, compile: compileC},
		"cpp":        {inspect: inspectLinker, rename: renameCpp, stage: stageC, addDriver: addCppDriver, compile: compileCpp},
		"go":         {rename: renameGo, stage: stageGo, addDriver: addGoDriver, compile: compileGo},
		"java":       {rename: renameJava, addDriver: addJavaDriver, compile: compileJava, finish: finishJava},
		"kotlin":     {compile: compileKotlin, finish: finishKotlin},
		"miniscript": {inspect: inspectMiniScript, stage: stageMiniScript},
		"node":       {addDriver: addNodeDriver, compile: compileNode, finish: finishNode},
		"python":     {addDriver: addPythonDriver, finish: finishPython},
		"scripts":    {compile: compileScripts, finish: finishScripts},
		"rust":       {addDriver: addRustDriver, compile: compileRust},
	}
}

func (l *Language) family() *family { return families[l.Family] }

//go:embed drivers starters
var embedded embed.FS

// driverFile returns an embedded file of the drivers folder.
func driverFile(name string) []byte {
	data, err := embedded.ReadFile("drivers/" + name)
	if err != nil {
		panic(err)
	}
	return data
}

// signature is the problem's function as drivers read it from their arguments:
// its names, the depth of lists in its result, and a type for each parameter.
// A type is a "[" for each depth of list, and then i, l, f, b or s.
func (j *job) signature() []string {
	function := j.request.Function
	args := []string{strings.Join(spellings(function.Name), ","), fmt.Sprint(len(typeCode(function.Returns)) - 1)}
	for _, t := range j.request.paramTypes() {
		args = append(args, typeCode(t))
	}
	return args
}

func typeCode(t problem.Type) string {
	if t.Elem() != "" {
		return "[" + typeCode(t.Elem())
	}
	return string(t[:1])
}

// wrongSignature is the message for a function that its driver cannot call.
func (j *job) wrongSignature() string {
	s := typeSpellings[j.lang.Family]
	types := make([]string, len(j.request.Params))
	for i, t := range j.request.paramTypes() {
		types[i] = s.spell(s.types, t)
	}
	return fmt.Sprintf("the function does not have the problem's signature: its parameters should be (%s), and its result %s",
		strings.Join(types, ", "), s.spell(s.types, j.request.Function.Returns))
}

func (j *job) noFunction() error {
	return &CompileError{fmt.Sprintf("no function named %s was found, at the top level or in a class Solution",
		strings.Join(spellings(j.request.Function.Name), " or "))}
}
