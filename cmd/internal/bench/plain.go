package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
)

// plainBuild compiles a source as a script would, and returns the command that runs it.
func (r *rig) plainBuild(source string) (run []string, err error) {
	dir := filepath.Dir(source)
	binary := filepath.Join(r.dir, "plain-"+filepath.Base(dir))
	var compile []string
	switch filepath.Ext(source) {
	case ".c":
		compile, run = []string{"gcc", "-O2", "-static", "-o", binary, source}, []string{binary}
	case ".cpp":
		compile, run = []string{"g++", "-O2", "-o", binary, source}, []string{binary}
	case ".java":
		compile, run = []string{"javac", "-d", binary, source}, []string{"java", "-cp", binary, "Main"}
	case ".py":
		python, err := r.python()
		return []string{python, source}, err
	default:
		// For TypeScript the baseline is the same program with its types already stripped.
		return []string{"node", r.program("sum.js")}, nil
	}
	_, err = output(r.command(compile...))
	return run, err
}

var interpreter struct {
	sync.Once
	path string
	err  error
}

// python goes past a version manager's shim, which would flatter gavel.
func (r *rig) python() (string, error) {
	interpreter.Do(func() {
		interpreter.path, interpreter.err = output(r.command("python3", "-c", "import sys; print(sys.executable, end='')"))
	})
	return interpreter.path, interpreter.err
}

// plainCases runs the command on n cases, uncontained, and compares its output.
func (r *rig) plainCases(run []string, n int) error {
	for i := range n {
		cmd := r.command(run...)
		cmd.Stdin = strings.NewReader(input(i))
		got, err := output(cmd)
		if err != nil {
			return err
		}
		if got != answer(i) {
			return fmt.Errorf("%v printed %q for %q", run, got, input(i))
		}
	}
	return nil
}

func (r *rig) plainGrade(source string, cases int) error {
	run, err := r.plainBuild(source)
	if err != nil {
		return err
	}
	return r.plainCases(run, cases)
}
