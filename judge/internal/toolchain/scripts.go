package toolchain

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/judge/internal/sandbox"
)

// A problem package may give a program as a folder with a script named run, or
// with one named build that makes it. Such scripts see the system's tools alone.

func compileScripts(ctx context.Context, j *job) error {
	j.files["gavel_driver.sh"] = embedded("scripts/support/build.sh")
	cmd := j.compileCommand()
	for i := range cmd.Files {
		cmd.Files[i].Executable = true
	}
	return j.runCompiler(ctx, cmd)
}

// finishScripts copies the built folder into each run's scratch folder, since a
// script finds the rest by relative paths.
func finishScripts(_ context.Context, j *job, p *Program) error {
	p.files, p.readable, p.children = nil, nil, true
	return fs.WalkDir(os.DirFS(j.out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			p.files = append(p.files, sandbox.File{Name: name, Content: sandbox.Content{Path: filepath.Join(j.out, name)}, Executable: true})
		}
		return err
	})
}
