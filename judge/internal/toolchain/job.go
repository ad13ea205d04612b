package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

// outFolder is where a compiler writes, in its scratch folder.
const outFolder = "gavel_out"

type job struct {
	*layout
	builder *Builder
	runner  Runner
	request Request
	install *installed
	key     cache.Key

	steps steps
	// signature is what the driver calls. Only a function's steps read it.
	signature *signature
	// errors are those of the driver's language.
	errors []string
	// explain rewrites a compile error for its author.
	explain func(message string) string
	// unedited is the entry as its author wrote it, where a step has kept that.
	unedited []byte
	// start is the driver's file that the program starts in, if not the entry.
	start string
	// units are the files that the compiler is given, if not all the sources:
	// the entry, then the rest.
	units []string
	// flags are the row's, with what the project asks for.
	flags []string
	// args come before the caller's on the program's command line.
	args []string
	// out is the folder that keeps what the compiler wrote.
	out string
	manifest
}

// manifest is what a build leaves in the cache besides its files.
type manifest struct {
	CompileError string `json:",omitempty"`
	// Warnings is what the compiler said of a source that it accepted.
	Warnings string `json:",omitempty"`
	// Class is the class that a JVM starts in or calls.
	Class string `json:",omitempty"`
	// SmallJVM says that its classes need no more of the JDK than smallModules.
	SmallJVM bool `json:",omitempty"`
	// HugeArrays is the size of a program's static data, where that is past 2 GiB.
	HugeArrays int64 `json:",omitempty"`
}

// stage chooses the steps, and readies the files of an entry that has the marks.
func (j *job) stage(s steps, marks ...*regexp.Regexp) error {
	j.steps = s
	if err := j.findEntry(marks); err != nil || s.stage == nil {
		return err
	}
	return s.stage(j)
}

func (j *job) build(ctx context.Context) (*Program, error) {
	if len(j.lang.Compile) > 0 || j.lang.family().alwaysCompiles {
		if err := j.compileOnce(ctx); err != nil {
			return nil, err
		}
	}
	p := j.program()
	if j.steps.finish == nil {
		return p, nil
	}
	err := j.steps.finish(ctx, j, p)
	if jars := j.jars(); jars != "" {
		p.vars["{out}"][0] += ":" + jars
	}
	return p, err
}

// compileOnce sets j.out and j.manifest from the cache, compiling if it must.
func (j *job) compileOnce(ctx context.Context) error {
	m, dir, err := cache.Record(ctx, cmp.Or(j.request.Cache, j.builder.cache), "builds", j.key, func(dir string) (manifest, error) {
		err := j.compile(ctx, filepath.Join(dir, "out"))
		if refusal, ok := errors.AsType[*CompileError](err); ok {
			j.CompileError = j.explain(refusal.Message)
			err = errors.Join(j.checkToolchain(ctx), os.RemoveAll(j.out))
		}
		return j.manifest, err
	})
	switch {
	case errors.Is(err, errStalled):
		return &CompileError{err.Error()}
	case err != nil:
		return fmt.Errorf("building a %s program: %w", j.lang.Name, err)
	case m.CompileError != "":
		return &CompileError{m.CompileError}
	}
	j.manifest, j.out = m, filepath.Join(dir, "out")
	if j.lang.Interpreted {
		j.out = ""
	}
	return nil
}

func (j *job) compile(ctx context.Context, out string) error {
	j.out = out
	if err := os.Mkdir(out, 0o755); err != nil {
		return err
	}
	if j.steps.compile != nil {
		return j.steps.compile(ctx, j)
	}
	return j.runCompiler(ctx, j.compileCommand())
}

// checkToolchain fails where the toolchain cannot build even its self-test, for
// then a refusal says nothing about the source: a linker may be missing.
func (j *job) checkToolchain(ctx context.Context) error {
	source, _ := j.lang.SelfTest()
	probe := Request{Source: source, Prefer: j.request.Prefer}
	if len(source.Files) == 0 {
		return nil
	}
	if probe.key(j.install) == j.key {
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
	start := cmp.Or(j.start, j.entry)
	units := j.sources()
	if j.units != nil {
		units = append([]string{start}, j.units[1:]...)
	}
	return variables{
		"{program}": {j.install.Program}, "{bin}": {filepath.Dir(j.install.Program)}, "{root}": {j.install.Root},
		"{flags}": j.flags, "{link}": j.install.Link, "{out}": {out}, "{class}": {j.Class},
		"{entry}": {operand(start)}, "{package}": {"./" + path.Dir(j.entry)}, "{sources}": each.Map(units, operand), "{folders}": j.folders(),
	}
}

// folders returns each folder that has program text in it or below it, the entry's first.
func (y *layout) folders() []string {
	var folders []string
	for _, name := range append([]string{y.entry}, y.names()...) {
		for dir := path.Dir(name); y.lang.isText(name) && !slices.Contains(folders, dir); dir = path.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// operand keeps a file's name from being taken for an option.
func operand(name string) string {
	if strings.ContainsAny(name[:1], "-@+") {
		return "./" + name
	}
	return name
}

type variables map[string][]string

// expand fills in a command. A placeholder that is a whole argument becomes one
// argument for each value, and so does an option that ends in {folders}. Values are never scanned for placeholders.
func (v variables) expand(command []string) []string {
	var args []string
	for _, arg := range command {
		if values, whole := v[arg]; whole {
			args = append(args, values...)
			continue
		}
		if option, ok := strings.CutSuffix(arg, "{folders}"); ok {
			for _, folder := range v["{folders}"] {
				args = append(args, option+folder)
			}
			continue
		}
		if strings.Contains(arg, "{") {
			arg = placeholder().ReplaceAllStringFunc(arg, func(name string) string { return strings.Join(v[name], " ") })
		}
		args = append(args, arg)
	}
	return args
}

func (y *layout) scratchFiles(test func(name string) bool) []sandbox.File {
	return each.Map(each.Filter(y.names(), test), func(name string) sandbox.File { return dataFile(name, y.files[name]) })
}

func dataFile(name string, data []byte) sandbox.File {
	return sandbox.File{Name: name, Content: sandbox.Content{Data: data}}
}

func (j *job) compileCommand() sandbox.Command {
	vars := j.vars(outFolder)
	args := vars.expand(j.lang.Compile)
	if jars := j.jars(); jars != "" && !j.lang.OwnCompile {
		args = withOptions(args, "-cp", jars)
	}
	return sandbox.Command{
		Args:  args,
		Env:   vars.expand(j.lang.CompileEnv),
		Files: j.scratchFiles(func(string) bool { return true }),
	}
}

// withOptions returns a command line with options put just after its program.
func withOptions(args []string, options ...string) []string {
	return slices.Concat(args[:1], options, args[1:])
}
