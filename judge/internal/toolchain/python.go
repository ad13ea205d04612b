package toolchain

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

// stagePython starts a program that has relative imports as part of a package.
func stagePython(j *job) error {
	if len(j.files) > 1 && compiled(`(?m)^[ \t]*from[ \t]*\.`).Match(j.code(j.entry)) {
		j.start, j.args = "gavel_driver.py", []string{j.entry}
		j.files[j.start] = embedded("python/support/package.py")
	}
	return nil
}

// finishPythonFunction puts compiled modules in place of the driver's, since to compile
// them would take longer than all else in a small case.
func finishPythonFunction(ctx context.Context, j *job, p *Program) error {
	if err := finishPython(ctx, j, p); err != nil || !slices.Equal(j.lang.Run, []string{"{program}", "{entry}"}) {
		return err
	}
	modules := []string{"gavel_calls.py", "gavel_objects.py"}
	sources := each.Map(modules, func(name string) sandbox.File { return dataFile(outFolder+"/"+name, embedded("python/driver/"+name)) })
	first, err := j.prepareOptional(ctx, "Python's function driver", modules[0]+"c", func(dir string) error {
		return j.runPreparation(ctx, sandbox.Command{Args: []string{j.install.Program, "-I", "-m", "compileall", "-b", "-q", outFolder}, Files: sources}, dir)
	}, sources)
	for i, file := range p.files {
		if name := path.Base(file.Name); first != "" && slices.Contains(modules, name) {
			p.files[i] = sandbox.File{Name: file.Name + "c", Content: sandbox.Content{Path: filepath.Join(filepath.Dir(first), name+"c")}}
		}
	}
	return err
}

// finishPython has Python start from the sandbox's fork server, unless the
// workspace runs it in some way of its own.
func finishPython(ctx context.Context, j *job, p *Program) error {
	p.forkServer = slices.Equal(j.lang.Run, []string{"{program}", "{entry}"})
	if strings.Contains(j.install.Program, "pypy") || !j.install.AtLeast("3.12") || j.install.AtLeast("3.14") {
		return nil
	}
	// The module says what these versions need.
	module := embedded("python/support/sitecustomize.py")
	dir, err := j.prepare(ctx, "Python's deep recursion", func(dir string) error {
		return os.WriteFile(filepath.Join(dir, "sitecustomize.py"), module, 0o644)
	}, module)
	p.readable = append(p.readable, dir)
	for i, variable := range p.env {
		if strings.HasPrefix(variable, "PYTHONPATH=") {
			p.env[i] += ":" + dir
			return err
		}
	}
	p.env = append(p.env, "PYTHONPATH="+dir)
	return err
}
