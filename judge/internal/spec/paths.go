package spec

import (
	"path/filepath"
	"slices"
)

// Paths returns the files and folders that the problem names.
func (p *Problem) Paths() []string {
	paths := append([]string{p.File, p.SubmissionsDir}, p.ProvidedPaths...)
	cases := slices.Concat(p.Cases, p.Examples)
	for _, test := range p.ValidatorTests {
		cases, paths = append(cases, test.Case), append(paths, test.Output)
	}
	for _, name := range p.Attachments {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	programs := []*Program{p.Reference, p.Generator}
	for _, c := range cases {
		paths, programs = append(paths, c.Input.File), append(programs, c.Input.Generate)
		for _, answer := range []*Answer{c.Expect, c.Stored} {
			if answer != nil {
				paths = append(paths, answer.File)
			}
		}
		for _, f := range slices.Concat(c.Files, c.Display) {
			paths = append(paths, f.Path)
		}
	}
	for _, v := range p.Validators {
		programs = append(programs, &v.Program)
	}
	for _, c := range p.Task.Programs() {
		programs = append(programs, &c.Program)
	}
	for _, program := range programs {
		if program != nil {
			paths = append(paths, program.Path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}
