package toolchain

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/toolchain/classfile"
)

const javaType = `\b(?:class|interface|enum|record)\s+([\pL_$][\pL\pN_$]*)`

func (l *Language) onJVM() bool { return l.Family == "java" || l.Family == "kotlin" }

// renameJava names each file after its public class, as javac insists.
func renameJava(y *layout) {
	for _, name := range y.sources() {
		code := y.code(name)
		if class := outermost(code, compiled(`\bpublic\s+(?:[a-z-]+\s+)*?`+javaType)); class != nil && class[3]-class[2] < 200 {
			y.rename(name, path.Join(path.Dir(name), string(code[class[2]:class[3]])+".java"))
		}
	}
}

// addJavaDriver only puts a class around a bare method. The driver is the same
// for every function, so it is compiled once.
func addJavaDriver(j *job) error {
	code := j.code(j.entry)
	if outermost(code, compiled(javaType)) == nil {
		start := compiled(`\A(?:\s*(?:package|import)\b[^;]*;)*`).FindIndex(code)[1]
		j.files[j.entry] = append(splice(j.files[j.entry], start, start, "class Solution { "), "\n}\n"...)
	}
	j.args = j.signature()
	return nil
}

func compileJava(ctx context.Context, j *job) error {
	cmd := j.compileCommand()
	if !j.lang.OwnCompile {
		options, folder, err := j.javacTuning(ctx)
		if err != nil {
			return err
		}
		cmd.Args, cmd.Readable = withOptions(cmd.Args, options...), folder
	}
	if err := j.runCompiler(ctx, cmd); err != nil {
		return err
	}
	return j.findClass()
}

// findClass sets j.Class to the class that has main, or the function.
func (j *job) findClass() error {
	var classes []string
	out := os.DirFS(j.out)
	err := fs.WalkDir(out, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".class" {
			return err
		}
		data, err := fs.ReadFile(out, name)
		if err != nil {
			return err
		}
		methods, err := classfile.Methods(data)
		if slices.ContainsFunc(methods, j.startsJVM) {
			classes = append(classes, name)
		}
		return err
	})
	switch {
	case err != nil:
		return fmt.Errorf("reading the compiled classes: %w", err)
	case len(classes) == 0 && j.request.Function != nil:
		return j.noFunction()
	case len(classes) == 0:
		return &CompileError{"there is no entry point: no class has public static void main(String[] args)"}
	}
	preferred := []string{stem(j.entry), stem(j.entry) + "Kt", "Main", "Solution"}
	if j.request.Function != nil {
		preferred = []string{"Solution", stem(j.entry)}
	}
	for _, name := range preferred {
		classes = narrow(classes, func(class string) bool { return strings.EqualFold(stem(class), name) })
	}
	j.Class = strings.ReplaceAll(strings.TrimSuffix(classes[0], ".class"), "/", ".")
	return nil
}

func (j *job) startsJVM(m classfile.Method) bool {
	if function := j.request.Function; function != nil {
		return slices.Contains(spellings(function.Name), m.Name)
	}
	classic := m.Public && m.Static && m.Descriptor == "([Ljava/lang/String;)V"
	// Java 25 also starts an instance method, and one without parameters.
	return m.Name == "main" && (classic || j.install.AtLeast("25") && strings.HasSuffix(m.Descriptor, ")V"))
}

func finishJava(ctx context.Context, j *job, p *Program) error {
	options, folder, err := j.jvmTuning(ctx)
	if err != nil {
		return err
	}
	p.options, p.readable = options, append(p.readable, folder...)
	if j.request.Function == nil {
		return nil
	}
	driver, err := j.javaDriver(ctx)
	if j.install.AtLeast("23") { // See openResult in the driver.
		p.options = append(p.options, "--add-opens=java.base/java.io=ALL-UNNAMED")
	}
	p.vars["{out}"] = []string{driver + ":" + j.out}
	p.vars["{class}"] = []string{"GavelDriver", j.Class}
	p.readable = append(p.readable, driver)
	return err
}
