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

// renameJava names each file after its public class, as javac insists.
func renameJava(y *layout) {
	for _, name := range y.sources() {
		code := y.code(name)
		if class := outermost(code, compiled(`\bpublic\s+(?:[a-z-]+\s+)*?`+javaType)); class != nil && class[3]-class[2] < 200 {
			y.rename(name, path.Join(path.Dir(name), string(code[class[2]:class[3]])+".java"))
		}
	}
}

// wrapJavaMethod puts a class around a bare method.
func wrapJavaMethod(j *job) error {
	code := j.code(j.entry)
	if outermost(code, compiled(javaType)) == nil {
		start := compiled(`\A(?:\s*(?:package|import)\b[^;]*;)*`).FindIndex(code)[1]
		j.files[j.entry] = append(splice(j.files[j.entry], start, start, "class Solution { "), "\n}\n"...)
	}
	return nil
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

func compileJavaProgram(ctx context.Context, j *job) error {
	if err := j.javac(ctx); err != nil {
		return err
	}
	return j.findMainClass()
}

func compileJavaFunction(ctx context.Context, j *job) error {
	if err := j.javac(ctx); err != nil {
		return err
	}
	isFunction := func(m classfile.Method) bool { return slices.Contains(j.signature.Names, m.Name) }
	return j.findClass(isFunction, j.signature.notFound(), "Solution", stem(j.entry))
}

func (j *job) findMainClass() error {
	isMain := func(m classfile.Method) bool {
		classic := m.Public && m.Static && m.Descriptor == "([Ljava/lang/String;)V"
		// Java 25 also starts an instance method, and one without parameters.
		return m.Name == "main" && (classic || j.install.AtLeast("25") && strings.HasSuffix(m.Descriptor, ")V"))
	}
	none := &CompileError{"there is no entry point: no class has public static void main(String[] args)"}
	preferred := []string{stem(j.entry), stem(j.entry) + "Kt", "Main", "Solution"}
	// A library's classes often have a main of their own, as a test.
	for _, class := range compiled(javaType).FindAllSubmatch(j.code(j.entry), -1) {
		preferred = append(preferred, string(class[1]))
	}
	return j.findClass(isMain, none, preferred...)
}

// findClass sets j.Class to a class that has the wanted method, or returns none.
func (j *job) findClass(wanted func(classfile.Method) bool, none error, preferred ...string) error {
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
		if slices.ContainsFunc(methods, wanted) {
			classes = append(classes, name)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("reading the compiled classes: %w", err)
	}
	if len(classes) == 0 {
		return none
	}
	for _, name := range preferred {
		classes = narrow(classes, func(class string) bool { return strings.EqualFold(stem(class), name) })
	}
	j.Class = strings.ReplaceAll(strings.TrimSuffix(classes[0], ".class"), "/", ".")
	return nil
}

func finishJava(ctx context.Context, j *job, p *Program) error {
	options, folder, err := j.jvmTuning(ctx)
	p.options, p.readable = options, append(p.readable, folder...)
	return err
}

func finishJavaFunction(ctx context.Context, j *job, p *Program) error {
	if err := finishJava(ctx, j, p); err != nil {
		return err
	}
	driver, err := j.prepare(ctx, "Java's function driver", func(dir string) error {
		return j.compileOwnJava(ctx, "GavelDriver.java", dir)
	}, javaSupport("GavelDriver.java"))
	if j.install.AtLeast("23") { // See openResult in the driver.
		p.options = append(p.options, "--add-opens=java.base/java.io=ALL-UNNAMED")
	}
	p.vars["{out}"] = []string{driver + ":" + j.out}
	p.vars["{class}"] = []string{"GavelDriver", j.Class}
	p.readable = append(p.readable, driver)
	return err
}
