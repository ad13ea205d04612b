package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/toolchain/classfile"
)

const javaType = `\b(?:class|interface|enum|record)\s+([\pL_$][\pL\pN_$]*)`

// renameJava names each file after its public class, as javac insists.
func renameJava(y *layout) {
	for _, name := range y.sources() {
		code := y.code(name)
		if class := outermost(code, compiled(`\bpublic\s+(?:[a-z-]+\s+)*?`+javaType)); class != nil && class[3]-class[2] < 200 {
			y.rename(name, path.Join(path.Dir(name), string(code[class[2]:class[3]])+".java"))
		}
	}
}

func (j *job) javac(ctx context.Context) error {
	cmd := j.compileCommand()
	if !j.lang.OwnCompile {
		options, folder, err := j.javacTuning(ctx)
		if err != nil {
			return err
		}
		cmd.Args, cmd.Readable = withOptions(cmd.Args, options...), folder
	}
	return j.runCompiler(ctx, cmd)
}

func compileJava(ctx context.Context, j *job) error {
	if err := j.javac(ctx); err != nil {
		return err
	}
	demanding, err := j.classes(func(_ string, class classfile.Class) bool { return !fitsSmallJVM(class) })
	if err != nil {
		return err
	}
	j.SmallJVM = len(demanding) == 0 && j.jars() == "" && j.lang.runsAsBuiltIn()
	return j.findClass()
}

// findClass sets j.Class, once the sources are compiled.
func (j *job) findClass() error {
	if j.signature != nil {
		return j.findCalledClasses()
	}
	return j.findMainClass()
}

func (j *job) findMainClass() error {
	isMain := func(m classfile.Method) bool {
		classic := m.Public && m.Static && m.Descriptor == "([Ljava/lang/String;)V"
		// Java 25 also starts an instance method, and one without parameters.
		return m.Name == "main" && (classic || j.install.AtLeast("25") && strings.HasSuffix(m.Descriptor, ")V"))
	}
	classes, err := j.classes(func(_ string, class classfile.Class) bool { return slices.ContainsFunc(class.Methods, isMain) })
	if err != nil || len(classes) == 0 {
		return cmp.Or[error](err, &CompileError{"there is no entry point: no class has public static void main(String[] args)"})
	}
	preferred := []string{stem(j.entry), stem(j.entry) + "Kt", "Main", "Solution"}
	// A library's classes often have a main of their own, as a test.
	for _, class := range compiled(javaType).FindAllSubmatch(j.code(j.entry), -1) {
		preferred = append(preferred, string(class[1]))
	}
	j.Class = preferClasses(classes, preferred...)[0]
	return nil
}

// classes returns the full names of the compiled classes that are wanted.
func (j *job) classes(wanted func(name string, class classfile.Class) bool) (classes []string, err error) {
	out := os.DirFS(j.out)
	err = fs.WalkDir(out, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".class" {
			return err
		}
		data, err := fs.ReadFile(out, file)
		if err != nil {
			return err
		}
		class, err := classfile.Read(data)
		if name := strings.ReplaceAll(strings.TrimSuffix(file, ".class"), "/", "."); wanted(name, class) {
			classes = append(classes, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading the compiled classes: %w", err)
	}
	return classes, nil
}

// preferClasses puts the classes with those names first, in any package and in any case.
func preferClasses(classes []string, names ...string) []string {
	var first []string
	for _, name := range names {
		first = append(first, each.Filter(classes, func(class string) bool { return strings.EqualFold(class[strings.LastIndex(class, ".")+1:], name) })...)
	}
	return each.Distinct(append(first, classes...))
}

func finishJava(ctx context.Context, j *job, p *Program) error {
	vm, err := j.jvmForRuns(ctx)
	if err != nil {
		return err
	}
	options, folder, err := j.jvmTuning(ctx, vm)
	p.options, p.readable = options, slices.Concat(p.readable, folder, vm.readable)
	p.vars["{bin}"] = []string{filepath.Dir(vm.java)}
	if err != nil || j.signature == nil {
		return err
	}
	return j.addJVMDriver(ctx, p)
}
