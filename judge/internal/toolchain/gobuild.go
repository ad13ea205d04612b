package toolchain

import (
	"bytes"
	"context"
	"fmt"
	"go/build"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/sandbox"
)

type goPackage struct {
	importPath string
	files      []string
}

// goPlan is what the go command would compile: the packages, each after those it
// imports, and what they import of the standard library.
type goPlan struct {
	job      *job
	module   string
	context  build.Context
	packages []goPackage
	standard []string
	finished map[string]bool
}

// compileGo calls the compiler and the linker directly, on a standard library
// that is compiled once and that no build can write to. Whatever is more than
// plain Go files, or is wrong in its imports, is left to the go command.
func compileGo(ctx context.Context, j *job) error {
	plan := newGoPlan(j)
	if j.lang.OwnCompile || !plan.add(path.Dir(j.entry), true) {
		return j.runCompiler(ctx, j.compileCommand())
	}
	libraries, config, err := j.goLibraries(ctx, plan.standard)
	if err != nil {
		return err
	}
	// Each step reads what earlier ones left in a folder that is thrown away.
	work, err := j.workFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	step := func(tool, out string, files []string, args ...string) error {
		program := filepath.Join(j.install.Root, "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH, tool)
		return j.runStep(ctx, out, sandbox.Command{
			Args:     slices.Concat([]string{program, "-importcfg", "gavel_driver.cfg"}, args, files),
			Env:      []string{"GOMAXPROCS=1", "GOGC=off", fmt.Sprintf("GOMEMLIMIT=%dMiB", j.lang.CompileMiB/4)},
			Readable: append([]string{work}, libraries...),
			Files:    append(j.scratchFiles(func(name string) bool { return slices.Contains(files, name) }), dataFile("gavel_driver.cfg", config)),
		})
	}
	archive := ""
	for i, p := range plan.packages {
		name := fmt.Sprintf("%d.a", i)
		if err := step("compile", work, p.files, "-p", p.importPath, "-lang=go"+j.goLanguage(), "-complete", "-dwarf=false", "-pack", "-o", outFolder+"/"+name, "--"); err != nil {
			return err
		}
		archive = filepath.Join(work, name)
		config = fmt.Appendf(config, "packagefile %s=%s\n", p.importPath, archive)
	}
	return step("link", j.out, nil, "-s", "-w", "-buildmode=exe", "-o", outFolder+"/solution", archive)
}

func newGoPlan(j *job) *goPlan {
	plan := &goPlan{job: j, module: j.goModule(), context: goTarget(), finished: map[string]bool{}}
	plan.context.OpenFile = func(name string) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(j.files[name])), nil
	}
	return plan
}

// add plans the package in a folder, and reports whether it is plain enough.
func (p *goPlan) add(folder string, main bool) bool {
	if finished, seen := p.finished[folder]; seen {
		return finished // If not, this is an import cycle.
	}
	p.finished[folder] = false
	pkg := goPackage{importPath: path.Join(p.module, folder)}
	for _, name := range p.job.names() {
		if path.Dir(name) != folder || strings.HasSuffix(name, "_test.go") {
			continue
		}
		match, err := p.context.MatchFile(folder, path.Base(name))
		if err != nil || match && !p.addImports(name, main) {
			return false
		}
		if match {
			pkg.files = append(pkg.files, name)
		}
	}
	if main {
		pkg.importPath = "main"
	}
	p.packages, p.finished[folder] = append(p.packages, pkg), true
	return len(pkg.files) > 0
}

func (p *goPlan) addImports(name string, main bool) bool {
	source := p.job.files[name]
	if path.Ext(name) != ".go" || compiled(`(?m)^\s*//go:(?:embed|debug|build .*go1)`).Match(source) {
		return false
	}
	clause, imports, err := goImports(source)
	if err != nil || (clause == "main") != main {
		return false
	}
	for _, imported := range imports {
		if folder, own := strings.CutPrefix(imported+"/", p.module+"/"); own {
			if !mayImport(path.Dir(name), folder) || !p.add(path.Clean(folder), false) {
				return false
			}
		} else if p.job.isStandard(imported) {
			p.standard = append(p.standard, imported)
		} else {
			return false
		}
	}
	return true
}

// mayImport applies the rule on internal packages to two folders of a module.
func mayImport(from, folder string) bool {
	at := strings.LastIndex("/"+folder, "/internal/")
	return at < 0 || strings.HasPrefix(from+"/", folder[:at])
}
