package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain/bundle"
)

// addNodeDriver has the entry hand its top-level names to the driver.
func addNodeDriver(j *job) (err error) {
	names := append(spellings(j.request.Function.Name), "Solution")
	j.files[bundle.Footer], err = render("drivers/scope.js.tmpl", j.lang, glue{Names: names})
	return err
}

// compileNode bundles the files into one, with gavel itself as the compiler.
func compileNode(ctx context.Context, j *job) error {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return err
	}
	cmd := j.compileCommand()
	cmd.Args, cmd.Env = []string{self, "./" + j.entry, outFolder}, []string{bundle.Variable + "=1", "GOMAXPROCS=1", "GORACE=atexit_sleep_ms=0"}
	cmd.Readable = []string{self}
	return j.runCompiler(ctx, cmd)
}

// finishNode puts the bundle in the scratch folder, where __dirname should be.
func finishNode(_ context.Context, j *job, p *Program) error {
	name := bundle.CommonJS
	if _, err := os.Stat(filepath.Join(j.out, name)); err != nil {
		name = bundle.Module
	}
	p.files = slices.DeleteFunc(p.files, func(f sandbox.File) bool { return f.Name == bundle.Footer })
	p.files = append(p.files, sandbox.File{Name: name, Content: sandbox.Content{Path: filepath.Join(j.out, name)}})
	p.readable = slices.DeleteFunc(p.readable, func(path string) bool { return path == j.out })
	p.vars["{entry}"] = []string{name}
	if j.request.Function != nil {
		p.files = append(p.files, sandbox.File{Name: "gavel_driver.cjs", Content: sandbox.Content{Data: driverFile("driver.cjs")}})
		p.vars["{entry}"] = slices.Concat([]string{"gavel_driver.cjs", name}, j.signature())
	}
	places := sync.OnceValue(func() *bundle.Places { return bundle.ReadPlaces(filepath.Join(j.out, name)) })
	p.scrubber.unmap = func(text string) string { return places().Unmap(text) }
	return nil
}
