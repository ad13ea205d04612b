package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain/host"
)

const (
	// outFolder is where a compiler writes, in its scratch folder.
	outFolder = "gavel_out"
	// manifestFile lies beside a build's copy of that folder.
	manifestFile = "build.json"
)

// job is one build in progress.
type job struct {
	*layout
	builder *Builder
	runner  Runner
	request Request
	install *host.Install
	key     cache.Key

	// units are the files that the compiler is given, if not all the sources.
	units []string
	// args come before the caller's on the program's command line.
	args []string
	// out is the folder that keeps what the compiler wrote.
	out string
	manifest
}

// manifest is what a build leaves in the cache besides its files.
type manifest struct {
	CompileError string `json:",omitempty"`
	// Class is the class that a JVM starts in or calls.
	Class string `json:",omitempty"`
	// HugeArrays is the size of a program's static data, where that is past 2 GiB.
	HugeArrays int64 `json:",omitempty"`
}

func (j *job) build(ctx context.Context) (*Program, error) {
	family := j.lang.family()
	if family.stage != nil {
		if err := family.stage(j); err != nil {
			return nil, err
		}
	}
	if j.request.Function != nil {
		if err := family.addDriver(j); err != nil {
			return nil, err
		}
	}
	compiles := len(j.lang.Compile) > 0 || j.lang.Family == "node"
	if compiles {
		if err := j.compileOnce(ctx); err != nil {
			return nil, err
		}
	}
	p := j.program(compiles)
	if family.finish != nil {
		if err := family.finish(ctx, j, p); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// compileOnce sets j.out and j.manifest from the cache, compiling if it must.
func (j *job) compileOnce(ctx context.Context) error {
	dir, err := j.builder.cache.Entry(ctx, "builds", j.key, func(dir string) error {
		j.out = filepath.Join(dir, "out")
		if err := os.Mkdir(j.out, 0o755); err != nil {
			return err
		}
		err := j.compile(ctx)
		if refusal, ok := errors.AsType[*CompileError](err); ok {
			j.CompileError = refusal.Message
			err = errors.Join(j.proveToolchain(ctx), os.RemoveAll(j.out))
		}
		if err != nil {
			return err
		}
		data, err := json.Marshal(j.manifest)
		return errors.Join(err, os.WriteFile(filepath.Join(dir, manifestFile), data, 0o644))
	})
	if stall, ok := errors.AsType[*stalledError](err); ok {
		return &CompileError{stall.Error()}
	}
	if err != nil {
		return fmt.Errorf("building a %s program: %w", j.lang.Name, err)
	}
	j.out = filepath.Join(dir, "out")
	data, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &j.manifest); err != nil {
		return err
	}
	if j.CompileError != "" {
		return &CompileError{j.CompileError}
	}
	return nil
}

func (j *job) compile(ctx context.Context) error {
	if compile := j.lang.family().compile; compile != nil {
		return compile(ctx, j)
	}
	return j.runCompiler(ctx, j.compileCommand())
}

// proveToolchain fails where the toolchain cannot build even its self-test, for
// then a refusal says nothing about the source: a linker may be missing.
func (j *job) proveToolchain(ctx context.Context) error {
	source, _ := j.lang.SelfTest()
	probe := Request{Source: source, PreferPyPy: j.request.PreferPyPy}
	if len(source.Files) == 0 {
		return nil
	}
	if key, err := j.builder.Key(ctx, probe); err != nil {
		return err
	} else if key == j.key {
		return fmt.Errorf("the toolchain cannot build the simplest program: %s", j.CompileError)
	}
	_, err := j.builder.Build(ctx, j.runner, probe)
	if refusal, ok := errors.AsType[*CompileError](err); ok {
		return errors.New(refusal.Message)
	}
	return err
}

// vars returns the values of the placeholders that are known before a run.
func (j *job) vars(out string) variables {
	units := j.units
	if units == nil {
		units = j.sources()
	}
	sources := make([]string, len(units))
	for i, name := range units {
		sources[i] = operand(name)
	}
	return variables{
		"{program}": {j.install.Program}, "{bin}": {filepath.Dir(j.install.Program)}, "{root}": {j.install.Root},
		"{flags}": j.lang.Flags, "{link}": j.install.Link, "{out}": {out}, "{class}": {j.Class},
		"{entry}": {operand(j.entry)}, "{package}": {"./" + path.Dir(j.entry)}, "{sources}": sources,
	}
}

// operand keeps a file's name from being taken for an option.
func operand(name string) string {
	if strings.ContainsAny(name[:1], "-@+") {
		return "./" + name
	}
	return name
}

// variables gives each placeholder its values.
type variables map[string][]string

// expand fills in a command. A placeholder that is a whole argument becomes one
// argument for each value. Values are never scanned for placeholders.
func (v variables) expand(command []string) []string {
	var args []string
	for _, arg := range command {
		if values, whole := v[arg]; whole {
			args = append(args, values...)
			continue
		}
		if strings.Contains(arg, "{") {
			arg = placeholder.ReplaceAllStringFunc(arg, func(name string) string { return strings.Join(v[name], " ") })
		}
		args = append(args, arg)
	}
	return args
}

// scratchFiles returns the files of the layout that pass the test.
func (y *layout) scratchFiles(test func(name string) bool) []sandbox.File {
	var files []sandbox.File
	for _, name := range y.names() {
		if test(name) {
			files = append(files, sandbox.File{Name: name, Content: sandbox.Content{Data: y.files[name]}})
		}
	}
	return files
}

// compileCommand returns the row's compile command on all the files.
func (j *job) compileCommand() sandbox.Command {
	vars := j.vars(outFolder)
	return sandbox.Command{
		Args:  vars.expand(j.lang.Compile),
		Env:   vars.expand(j.lang.CompileEnv),
		Files: j.scratchFiles(func(string) bool { return true }),
	}
}

// withOptions returns a command line with options put just after its program.
func withOptions(args []string, options ...string) []string {
	return slices.Concat(args[:1], options, args[1:])
}
