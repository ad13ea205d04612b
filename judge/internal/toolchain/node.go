package toolchain

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain/bundle"
)

// nodeDriver is a name whose frames the row leaves out of stack traces.
const nodeDriver = "gavel_driver.cjs"

func nodeSupport(name string) sandbox.File {
	return dataFile(name, embedded("javascript/support/"+name))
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
	if !files.Exists(filepath.Join(j.out, name)) {
		name = bundle.Module
	}
	shown := j.bundleName(name)
	p.files = append(p.files, sandbox.File{Name: shown, Content: sandbox.Content{Path: filepath.Join(j.out, name)}})
	p.readable = slices.DeleteFunc(p.readable, func(path string) bool { return path == j.out })
	p.vars["{entry}"] = []string{shown}
	places := sync.OnceValue(func() bundle.Places { return bundle.ReadPlaces(filepath.Join(j.out, name)) })
	p.scrubber.unmap = func(text string) string { return places().Unmap(text, shown) }
	if j.request.Memory == 0 || j.lang.Run[len(j.lang.Run)-1] != "{entry}" {
		return nil
	}
	return j.useNodeSnapshot(ctx, p)
}

// bundleName names the bundle after an entry that reads its own name. The extension
// tells Node the kind of module, so that changes where it would tell the wrong one.
func (j *job) bundleName(built string) string {
	name := path.Base(j.entry)
	if !j.lang.readsOwnName(j.files[j.entry]) || !compiled(`^\w[\w.-]*$`).MatchString(name) {
		return built
	}
	if _, configured := j.files["package.json"]; path.Ext(name) == ".js" && built == bundle.CommonJS && !configured {
		return name
	}
	return stem(name) + path.Ext(built)
}

func finishNodeFunction(ctx context.Context, j *job, p *Program) error {
	err := finishNode(ctx, j, p)
	p.files = append(p.files, nodeSupport(nodeDriver), nodeSupport("gavel_queues.cjs"))
	p.vars["{entry}"] = append([]string{nodeDriver}, p.vars["{entry}"]...)
	return err
}

// useNodeSnapshot recovers the start-up time that the limits cost. Node has its own modules ready
// compiled only for V8's default flags, so it is given a snapshot that was made
// with the flags of the run. A Node that cannot start from one goes without.
func (j *job) useNodeSnapshot(ctx context.Context, p *Program) error {
	vars := maps.Clone(p.vars)
	maps.Copy(vars, memoryVars(j.request.Memory))
	// To choose a new seed for its hash tables takes a sixth of Node's start.
	const keepSeed = "--no-rehash-snapshot"
	node := withOptions(vars.expand(j.lang.Run[:len(j.lang.Run)-1]), keepSeed)
	const name = "node.blob"
	script := nodeSupport("snapshot.cjs").Data
	blob, err := j.prepareOptional(ctx, fmt.Sprintf("Node's snapshot for %d MiB", j.request.Memory>>20), name, func(dir string) error {
		err := j.runPreparation(ctx, sandbox.Command{
			Args:  slices.Concat(node, []string{"--snapshot-blob", outFolder + "/" + name, "--build-snapshot", nodeDriver}),
			Files: []sandbox.File{dataFile(nodeDriver, script)},
		}, dir)
		if err != nil {
			return err
		}
		return j.tryNodeSnapshot(ctx, node, filepath.Join(dir, name))
	}, node, script, cpu.X86, cpu.ARM64)
	if blob != "" {
		p.options, p.optionsMemory = []string{keepSeed, "--snapshot-blob", blob}, j.request.Memory
		p.readable = append(p.readable, filepath.Dir(blob))
	}
	return err
}

func (j *job) tryNodeSnapshot(ctx context.Context, node []string, blob string) error {
	outcome, printed, err := j.runTool(ctx, sandbox.Command{
		Args:   slices.Concat(node, []string{"--snapshot-blob", "node.blob", "trial.cjs"}),
		Files:  []sandbox.File{nodeSupport("trial.cjs"), {Name: "node.blob", Content: sandbox.Content{Path: blob}}},
		Limits: compileLimits(30, 1024),
	}, filepath.Dir(blob))
	if err == nil && (!outcome.OK() || printed != "true\n") {
		return errPreparing
	}
	return err
}
