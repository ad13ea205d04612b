package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"maps"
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
	embeds     goEmbeds
}

// goEmbeds is the compiler's -embedcfg: the files of each pattern, and where each is.
type goEmbeds struct {
	Patterns map[string][]string
	Files    map[string]string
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
	step := func(tool, out string, files []sandbox.File, args ...string) error {
		program := filepath.Join(j.install.Root, "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH, tool)
		return j.runStep(ctx, out, sandbox.Command{
			Args:     slices.Concat([]string{program, "-importcfg", "gavel_driver.cfg"}, args),
			Env:      []string{"GOMAXPROCS=1", "GOGC=off", fmt.Sprintf("GOMEMLIMIT=%dMiB", j.lang.CompileMiB/4)},
			Readable: append([]string{work}, libraries...),
			Files:    append(files, dataFile("gavel_driver.cfg", config)),
		})
	}
	archive := ""
	for i, p := range plan.packages {
		name := fmt.Sprintf("%d.a", i)
		embeds, _ := json.Marshal(p.embeds) // Maps of strings always marshal.
		files := append(j.scratchFiles(p.needs), dataFile("gavel_driver.json", embeds))
		args := []string{"-p", p.importPath, "-lang=go" + j.goLanguage(), "-embedcfg", "gavel_driver.json", "-complete", "-dwarf=false", "-pack", "-o", outFolder + "/" + name, "--"}
		if err := step("compile", work, files, append(args, p.files...)...); err != nil {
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
	pkg := goPackage{importPath: path.Join(p.module, folder), embeds: goEmbeds{map[string][]string{}, map[string]string{}}}
	for _, name := range p.job.names() {
		if path.Dir(name) != folder || strings.HasSuffix(name, "_test.go") {
			continue
		}
		match, err := p.context.MatchFile(folder, path.Base(name))
		if err != nil || match && !(p.addImports(name, main) && p.addEmbeds(name, pkg.embeds)) {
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

func (p goPackage) needs(name string) bool {
	return slices.Contains(p.files, name) || slices.Contains(slices.Collect(maps.Values(p.embeds.Files)), name)
}

// addEmbeds reports whether each pattern that a source embeds is just a file's name.
func (p *goPlan) addEmbeds(name string, embeds goEmbeds) bool {
	for _, line := range compiled(`(?m)^\s*//go:embed\b(.*)`).FindAllSubmatch(p.job.files[name], -1) {
		for pattern := range strings.FieldsSeq(string(line[1])) {
			pattern = strings.Trim(pattern, "\"`")
			file := path.Join(path.Dir(name), pattern)
			if _, exists := p.job.files[file]; !exists || !fs.ValidPath(pattern) {
				return false
			}
			embeds.Patterns[pattern], embeds.Files[pattern] = []string{pattern}, file
		}
	}
	return true
}

func (p *goPlan) addImports(name string, main bool) bool {
	source := p.job.files[name]
	if path.Ext(name) != ".go" || compiled(`(?m)^\s*//go:(?:debug|build .*go1)`).Match(source) {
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
