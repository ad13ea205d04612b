package toolchain

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain/classfile"
	"github.com/gavel/gavel/judge/internal/value"
)

// The drivers of the JVM and of Mono work by reflection, so each is compiled once, from
// its language's support folder. A build adds only the types that the source leaves out.

// supportFiles returns the files of a language's support folder that match a glob.
func supportFiles(language, glob string) []sandbox.File {
	names, _ := fs.Glob(folders, "languages/"+language+"/support/"+glob)
	return each.Map(names, func(name string) sandbox.File {
		return dataFile(path.Base(name), embedded(strings.TrimPrefix(name, "languages/")))
	})
}

func fileNames(files []sandbox.File) []string {
	return each.Map(files, func(f sandbox.File) string { return f.Name })
}

func fileContents(files []sandbox.File) [][]byte {
	return each.Map(files, func(f sandbox.File) []byte { return f.Content.Data })
}

// TupleSizes has the size of each generic class of tuples that is needed, ascending.
func (s *signature) TupleSizes() []int {
	tuples := each.Filter(s.Shapes, func(shape *value.Shape) bool { return shape.Kind == value.TupleShape })
	sizes := each.Distinct(each.Map(tuples, func(shape *value.Shape) int { return len(shape.Fields) }))
	slices.Sort(sizes)
	return sizes
}

// wrapMethods puts a class around an entry that declares no type, after its header.
func (j *job) wrapMethods(declaration, header string) {
	if code := j.code(j.entry); !j.signature.Class && outermost(code, compiled(declaration)) == nil {
		start := compiled(`\A(?:\s*(?:` + header + `)\b[^;]*;)*`).FindIndex(code)[1]
		j.files[j.entry] = append(splice(j.files[j.entry], start, start, "class Solution { "), "\n}\n"...)
	}
}

// implicitImports returns, on one line, what solutions written for LeetCode count on. It
// is empty for a file that imports all of another package, whose names might clash.
func (j *job) implicitImports(name, wholePackage string) string {
	imports := strings.Join(strings.Fields(string(embedded(j.lang.familyFile("imports.txt")))), " ")
	for _, match := range compiled(wholePackage).FindAllSubmatch(j.code(name), -1) {
		if !strings.Contains(imports, " "+string(match[1])) {
			return ""
		}
	}
	return imports
}

func stageJavaFunction(j *job) error {
	j.wrapMethods(javaType, "package|import")
	return stageJVMFunction(j)
}

func stageJVMFunction(j *job) error {
	for _, name := range j.sources() {
		header := compiled(`\A(?:\s*@file:.*\n)*(?:\s*package\s+([^\s;]+)\s*?(;)?)?`).FindSubmatch(j.code(name))
		if name == j.entry {
			j.signature.Import = string(header[1])
		}
		imports := j.implicitImports(name, `\bimport\s+(?:static\s+java\.|(?:static\s+)?([\pL\pN_.]+\.\*))`)
		if imports == "" || path.Base(name) == "module-info.java" || path.Base(name) == "package-info.java" {
			continue
		} else if header[1] != nil && header[2] == nil {
			imports = "; " + imports
		}
		// They share a line of the source, so that its lines keep their numbers.
		j.files[name] = splice(j.files[name], len(header[0]), len(header[0]), imports)
		explain, quoted := j.explain, regexp.MustCompile(fmt.Sprintf(`%s(.*\n)(?:%s)?`, regexp.QuoteMeta(imports), strings.Repeat(" ", len(imports))))
		j.explain = func(message string) string { return explain(quoted.ReplaceAllString(message, "$1")) }
	}
	j.declareJarClasses()
	return nil
}

// declareJarClasses counts as the source's own the classes that it can see in a jar.
func (j *job) declareJarClasses() {
	for _, name := range each.Filter(j.names(), func(name string) bool { return path.Ext(name) == ".jar" }) {
		jar, err := zip.NewReader(bytes.NewReader(j.files[name]), int64(len(j.files[name])))
		if err != nil {
			continue // The compiler will say what is wrong with it.
		}
		code := j.code(j.entry)
		for _, f := range jar.File {
			if dir := path.Dir(f.Name); path.Ext(f.Name) == ".class" && (dir == "." || bytes.Contains(code, []byte(strings.ReplaceAll(dir, "/", ".")))) {
				j.signature.code = fmt.Appendf(j.signature.code, "class %s;", strings.ReplaceAll(stem(f.Name), "$", "_"))
			}
		}
	}
}

// findCalledClasses lists in j.Class those that the driver is to look in, the likeliest first.
func (j *job) findCalledClasses() error {
	sought := j.signature.soughtNames()
	classes, err := j.classes(func(name string, class classfile.Class) bool {
		if j.signature.Class {
			return slices.Contains(sought, name[strings.LastIndexAny(name, ".$")+1:])
		}
		return slices.ContainsFunc(class.Methods, func(m classfile.Method) bool { return slices.Contains(sought, m.Name) })
	})
	if err != nil || len(classes) == 0 {
		return cmp.Or(err, j.signature.notFound())
	}
	j.Class = strings.Join(preferClasses(classes, "Solution", stem(j.entry), stem(j.entry)+"Kt"), ",")
	return nil
}

// addJVMDriver makes a program start in the driver. The job is one of Java's.
func (j *job) addJVMDriver(ctx context.Context, p *Program) error {
	files := supportFiles("java", "Gavel*.java")
	driver, err := j.prepare(ctx, "Java's function driver", func(dir string) error { return j.compileOwnJava(ctx, dir, files) }, fileContents(files))
	if j.install.AtLeast("23") { // See GavelWriter's constructor.
		p.options = append(p.options, "--add-opens=java.base/java.io=ALL-UNNAMED")
	}
	p.vars["{out}"] = []string{driver + ":" + p.vars["{out}"][0]}
	p.vars["{class}"] = append([]string{"GavelDriver"}, p.vars["{class}"]...)
	p.readable = append(p.readable, driver)
	return err
}

func stageCSharpFunction(j *job) error {
	j.wrapMethods(`\b(?:class|struct|interface|enum|namespace)\s`, "using")
	j.flags = slices.Concat([]string{"-langversion:experimental"}, j.flags, []string{"-target:library"}) // The first allows "is null".
	for _, name := range j.sources() {
		// Nothing may stand before a #define.
		if imports := j.implicitImports(name, `\busing\s+([\pL\pN_.]+;)`); imports != "" && !compiled(`#\s*(?:define|undef)\b`).Match(j.code(name)) {
			j.files[name] = splice(j.files[name], 0, 0, imports+"\n#line 1\n")
		}
	}
	return nil
}

// finishCSharpFunction puts the driver in the program's place, and has it load the build.
func finishCSharpFunction(ctx context.Context, j *job, p *Program) error {
	files := supportFiles("csharp", "*.cs")
	driver, err := j.prepare(ctx, "C#'s function driver", func(dir string) error {
		// An assembly is named after the file that it is compiled to, and no two may share a name.
		args := []string{j.install.Program, "-optimize+", "-unsafe", "-reference:System.Numerics", "-out:" + outFolder + "/GavelDriver.exe"}
		if err := j.runPreparation(ctx, sandbox.Command{Args: append(args, fileNames(files)...), Env: j.lang.CompileEnv, Files: files}, dir); err != nil {
			return err
		}
		return os.Rename(filepath.Join(dir, "GavelDriver.exe"), filepath.Join(dir, "solution.exe"))
	}, fileContents(files))
	p.vars["{out}"], p.readable = []string{driver}, append(p.readable, driver)
	p.args = append([]string{filepath.Join(j.out, "solution.exe")}, p.args...)
	// With Mono's usual 4 MiB, copying the nodes out of the nursery takes most of a run's time.
	if i := slices.IndexFunc(p.env, func(v string) bool { return strings.HasPrefix(v, "MONO_GC_PARAMS=") }); i >= 0 && j.signature.Nodes != nil {
		p.env[i] = strings.Replace(p.env[i], "=", "=nursery-size={nursery_mib}m,", 1)
	}
	return err
}
