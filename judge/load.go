package judge

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/native"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

// Problem is a loaded problem. It may be graded from many goroutines at once. Its
// Limits may be changed while it is not being graded.
type Problem struct {
	*problem.Problem

	spec *spec.Problem
}

// Find returns the paths of the problems under the workspace's cases folder, in
// the order of their names. It loads none of them.
func Find(workspace string) ([]string, error) {
	dir := filepath.Join(workspace, "cases")
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && holdsProblem(path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func holdsProblem(path string) bool {
	return exists(filepath.Join(path, "problem.toml")) || isPackage(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Load reads the problem at path: its folder or its problem.toml, or an ICPC package
// as a folder or a zip. A zip is unpacked into the default cache folder. For a
// problem.toml the error lists every mistake that it found.
func Load(path string) (*Problem, error) {
	load := native.Load
	if isPackage(path) {
		load = loadPackage
	} else if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "problem.toml")
	}
	loaded, err := load(path)
	if err != nil {
		return nil, err
	}
	return newProblem(loaded), nil
}

func newProblem(loaded *spec.Problem) *Problem {
	return &Problem{Problem: &loaded.Problem, spec: loaded}
}

// Dir returns the problem's folder.
func (p *Problem) Dir() string { return p.spec.Dir }

// Cases returns the problem's cases in order.
func (p *Problem) Cases() []problem.Case {
	cases := slices.Grow([]problem.Case(nil), len(p.spec.Cases))
	for i := range p.spec.Cases {
		cases = append(cases, p.spec.Cases[i].Case)
	}
	return cases
}
