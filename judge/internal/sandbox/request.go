package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

// request checks a command, and returns it with the bytes that follow it.
func (c *Command) request() (*slot.Request, [][]byte, error) {
	if err := c.check(); err != nil {
		return nil, nil, err
	}
	r := &slot.Request{
		Args: c.Args, Env: c.Env, Readable: c.Readable, PythonScript: c.PythonScript, Limits: c.Limits,
		Piped: c.Pipes != nil, Stdout: c.Stdout != nil, Stderr: c.Stderr != nil, Result: c.Result != nil && c.ResultFile == "", ResultFile: c.ResultFile,
	}
	var data [][]byte
	var err error
	describe := func(c Content) slot.Input {
		if c.Path == "" {
			data = append(data, c.Data)
			return slot.Input{Size: int64(len(c.Data))}
		}
		in, inputErr := fileInput(c.Path)
		err = errors.Join(err, inputErr)
		return in
	}
	for _, f := range c.Files {
		in := describe(f.Content)
		in.Name, in.Executable = filepath.Clean(f.Name), f.Executable
		r.Files = append(r.Files, in)
	}
	if c.Pipes == nil {
		r.Stdin = describe(c.Stdin)
	}
	if c.Keep != nil && err == nil {
		r.KeepFrom = filepath.Clean(c.Keep.From)
		r.KeepTo, err = filepath.Abs(c.Keep.To)
	}
	return r, data, err
}

func fileInput(path string) (slot.Input, error) {
	info, err := os.Stat(path)
	if err != nil {
		return slot.Input{}, err
	}
	if !info.Mode().IsRegular() {
		return slot.Input{}, fmt.Errorf("%s is not a regular file", path)
	}
	path, err = filepath.Abs(path)
	return slot.Input{Path: path, Size: info.Size()}, err
}

func (c *Command) check() error {
	hasNUL := func(s string) bool { return strings.IndexByte(s, 0) >= 0 }
	switch l := c.Limits; {
	case len(c.Args) == 0:
		return errors.New("a command needs a program")
	case l.CPU <= 0 || l.Wall <= 0 || l.Memory <= 0 || l.Output <= 0 || l.Scratch <= 0 || l.Processes <= 0:
		return fmt.Errorf("every limit must be positive: %+v", l)
	case slices.ContainsFunc(c.Args, hasNUL) || slices.ContainsFunc(c.Env, hasNUL):
		return errors.New("an argument or variable has a NUL byte in it")
	case c.PythonScript >= len(c.Args):
		return errors.New("the Python script is not among the arguments")
	case c.ResultFile != "" && (c.Result == nil || !fs.ValidPath(c.ResultFile)):
		return fmt.Errorf("%q cannot be the result's file", c.ResultFile)
	case c.Keep != nil && !filepath.IsLocal(filepath.Clean(c.Keep.From)):
		return fmt.Errorf("%q is outside the scratch folder", c.Keep.From)
	}
	for _, f := range c.Files {
		if !filepath.IsLocal(f.Name) {
			return fmt.Errorf("%q is outside the scratch folder", f.Name)
		}
	}
	for _, path := range c.Readable {
		if !filepath.IsAbs(path) || filepath.Clean(path) == "/" {
			return fmt.Errorf("a readable path must be absolute and below the root, unlike %q", path)
		}
	}
	return nil
}
