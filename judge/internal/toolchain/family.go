package toolchain

import (
	"cmp"
	"context"

	"github.com/gavel/gavel/judge/internal/toolchain/host"
)

// family is the Go code that one kind of toolchain needs. Every field is optional,
// and a language whose folder says everything has no family here.
type family struct {
	// folder has the family's driver, where it is not named after the family.
	folder string
	// runtime is the language whose toolchain this one runs on.
	runtime string
	// entry is the fixed name of the file that programs start in.
	entry string
	// projectFile is a build tool's file, which is cleaned like a source.
	projectFile string
	// standalone executables need nothing of the toolchain when they run.
	standalone bool
	// alwaysCompiles says that the compile step needs no command in the row, and
	// ignoresFlags that it does not pass on the row's flags.
	alwaysCompiles, ignoresFlags bool
	// flatTraces says that a stack trace names files without their folders.
	flatTraces bool

	// inspect learns more of a toolchain that was just found.
	inspect func(context.Context, *host.Install)
	// gather replaces the search for the files that an author's program imports.
	gather func(*gatherer) error
	// rename gives files the names that the tools insist on.
	rename func(*layout)
	// program builds a whole program, and function one that the driver calls.
	program, function steps
}

// steps are the optional parts of a build, in the order in which they run.
type steps struct {
	// starterName is the starter's file, where the usual name will not do.
	starterName string
	// stage changes the layout, once its entry is known.
	stage func(*job) error
	// compile stands in for the row's command.
	compile func(context.Context, *job) error
	// finish completes a program, whether it was just built or found in the cache.
	finish func(context.Context, *job, *Program) error
}

var families map[string]*family

// The families refer to the builder, which refers to them.
func init() {
	families = map[string]*family{
		"": {},
		"c": {
			inspect: inspectLinker, rename: renameCpp,
			program:  steps{stage: stageC, compile: compileC},
			function: steps{stage: stageCFunctions, compile: compileCFunctions},
		},
		"cpp": {
			inspect: inspectLinker, rename: renameCpp,
			program:  steps{stage: stageC, compile: compileCpp},
			function: steps{stage: stageCppFunctions, compile: compileCppFunctions},
		},
		"csharp": {function: steps{starterName: "Solution.cs", stage: stageCSharpFunction, finish: finishCSharpFunction}},
		"go": {
			projectFile: "go.mod", standalone: true, ignoresFlags: true, gather: gatherGo, rename: renameGo,
			program:  steps{stage: stageGoProgram, compile: compileGo},
			function: steps{stage: stageGoFunction, compile: compileGo},
		},
		"java": {
			flatTraces: true, rename: renameJava,
			program:  steps{starterName: "Main.java", compile: compileJava, finish: finishJava},
			function: steps{starterName: "Solution.java", stage: stageJavaFunction, compile: compileJava, finish: finishJava},
		},
		"kotlin": {
			runtime: "java", flatTraces: true,
			program:  steps{compile: compileOnJVM, finish: finishOnJVM("kotlin-stdlib.jar")},
			function: steps{stage: stageJVMFunction, compile: compileOnJVM, finish: finishOnJVM("kotlin-stdlib.jar")},
		},
		"miniscript": {inspect: inspectMiniScript, program: steps{stage: stageMiniScript}},
		"node": {
			folder: "javascript", alwaysCompiles: true,
			program:  steps{compile: compileNode, finish: finishNode},
			function: steps{compile: compileNode, finish: finishNodeFunction},
		},
		"python": {program: steps{stage: stagePython, finish: finishPython}, function: steps{finish: finishPythonFunction}},
		"rust": {
			projectFile: cargoFile, standalone: true,
			program:  steps{stage: stageCargo, compile: compileRust},
			function: steps{stage: findRustFunctions, compile: compileRust},
		},
		"scripts": {entry: "run", program: steps{compile: compileScripts, finish: finishScripts}},

		"d":       {rename: renameD, program: steps{stage: stageD}},
		"haskell": {program: steps{stage: stageHaskell}},
		"lisp":    {program: steps{stage: addSupport}},
		"ocaml":   {rename: renameOCaml, program: steps{stage: stageOCaml}},
		"pascal":  {program: steps{stage: addSupport}},
		"perl":    {program: steps{stage: addSupport}},
		"prolog":  {program: steps{stage: stageProlog}},
		"scala": {
			runtime: "java", flatTraces: true,
			program: steps{starterName: "Main.scala", compile: compileOnJVM, finish: finishOnJVM("scala*-library*.jar")},
		},
	}
	families["javascript"] = families["node"]
}

func (l *Language) family() *family { return cmp.Or(families[l.Family], families[""]) }
