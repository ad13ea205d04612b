package toolchain

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain/bundle"
)

// nodeDriver is a name whose frames the row leaves out of stack traces.
const nodeDriver = "gavel_driver.cjs"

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
	if info, err := os.Stat(self); err == nil && info.Mode()&0o005 == 0o005 {
		cmd.Readable = []string{self}
	} else { // The sandbox may be another user.
		cmd.Args[0] = "./gavel_driver"
		cmd.Files = append(cmd.Files, sandbox.File{Name: "gavel_driver", Content: sandbox.Content{Path: self}, Executable: true})
	}
	return j.runCompiler(ctx, cmd)
}

// finishNode puts the bundle in the scratch folder, where __dirname should be.
func finishNode(ctx context.Context, j *job, p *Program) error {
	name := bundle.CommonJS
	if _, err := os.Stat(filepath.Join(j.out, name)); err != nil {
		name = bundle.Module
	}
	p.files = slices.DeleteFunc(p.files, func(f sandbox.File) bool { return f.Name == bundle.Footer })
	p.files = append(p.files, sandbox.File{Name: name, Content: sandbox.Content{Path: filepath.Join(j.out, name)}})
	p.readable = slices.DeleteFunc(p.readable, func(path string) bool { return path == j.out })
	p.vars["{entry}"] = []string{name}
	if j.request.Function != nil {
		p.files = append(p.files, sandbox.File{Name: nodeDriver, Content: sandbox.Content{Data: driverFile("driver.cjs")}})
		p.vars["{entry}"] = slices.Concat([]string{nodeDriver, name}, j.signature())
	}
	places := sync.OnceValue(func() *bundle.Places { return bundle.ReadPlaces(filepath.Join(j.out, name)) })
	p.scrubber.unmap = func(text string) string { return places().Unmap(text) }
	if j.request.Memory == 0 || j.lang.Run[len(j.lang.Run)-1] != "{entry}" {
		return nil
	}
	return j.useNodeSnapshot(ctx, p)
}

// useNodeSnapshot wins back what the limits cost. Node has its own modules ready
// compiled only for V8's default flags, so it is given a snapshot that was made
// with the flags of the run. A Node that cannot start from one goes without.
func (j *job) useNodeSnapshot(ctx context.Context, p *Program) error {
	vars := maps.Clone(p.vars)
	maps.Copy(vars, memoryVars(j.request.Memory))
	node := vars.expand(j.lang.Run[:len(j.lang.Run)-1])
	const blob = "node.blob"
	dir, err := j.prepare(ctx, fmt.Sprintf("Node's snapshot for %d MiB", j.request.Memory>>20), func(dir string) error {
		err := j.runPreparation(ctx, sandbox.Command{
			Args:  slices.Concat(node, []string{"--snapshot-blob", outFolder + "/" + blob, "--build-snapshot", nodeDriver}),
			Files: []sandbox.File{{Name: nodeDriver, Content: sandbox.Content{Data: driverFile("snapshot.cjs")}}},
		}, dir)
		if err == nil {
			err = j.tryNodeSnapshot(ctx, node, filepath.Join(dir, blob))
		}
		return doWithout(filepath.Join(dir, blob), err)
	}, node, driverFile("snapshot.cjs"), cpu.X86, cpu.ARM64)
	if _, absent := os.Stat(filepath.Join(dir, blob)); err == nil && absent == nil {
		p.options, p.optionsMemory = []string{"--snapshot-blob", filepath.Join(dir, blob)}, j.request.Memory
		p.readable = append(p.readable, dir)
	}
	return err
}

func (j *job) tryNodeSnapshot(ctx context.Context, node []string, blob string) error {
	outcome, printed, err := j.runTool(ctx, sandbox.Command{
		Args:   slices.Concat(node, []string{"--snapshot-blob", "node.blob", "trial.cjs"}),
		Files:  append(driverSource("trial.cjs"), sandbox.File{Name: "node.blob", Content: sandbox.Content{Path: blob}}),
		Limits: compileLimits(30, 1024),
	}, filepath.Dir(blob))
	if err == nil && (!outcome.OK() || printed != "true\n") {
		return errPreparing
	}
	return err
}
