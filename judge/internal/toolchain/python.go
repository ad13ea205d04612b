package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// stagePython starts a program that has relative imports as part of a package.
func stagePython(j *job) error {
	if len(j.files) > 1 && compiled(`(?m)^[ \t]*from[ \t]*\.`).Match(j.code(j.entry)) {
		j.start, j.args = "gavel_driver.py", []string{j.entry}
		j.files[j.start] = embedded("python/support/package.py")
	}
	return nil
}

// finishPython has CPython start from the sandbox's fork server, unless the
// workspace runs it in some way of its own.
func finishPython(ctx context.Context, j *job, p *Program) error {
	if strings.Contains(j.install.Program, "pypy") {
		return nil
	}
	p.forkServer = slices.Equal(j.lang.Run, []string{"{program}", "{entry}"})
	if !j.install.AtLeast("3.12") || j.install.AtLeast("3.14") {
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
