package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

// Command is one program to run. It starts in an empty scratch folder, and can write
// only there and in a private /tmp. Nothing of it outlives the run.
type Command struct {
	// Args[0] is an absolute path, or a path below the scratch folder.
	Args []string
	// Env is added to the fixed environment: PATH, a UTF-8 locale, a user name, and
	// HOME and TMPDIR at the scratch folder. $SCRATCH in a value stands for that folder.
	Env []string
	// Readable lists files and folders that the run may read and execute, under
	// the same absolute paths, besides the system's programs and libraries.
	Readable []string
	// Files are put in the scratch folder first. They are the run's own copies.
	Files []File

	Stdin Content
	// Stdout and Stderr may be nil to discard. A failed write is Run's error.
	Stdout, Stderr io.Writer
	// Result, where set, receives what the program writes to descriptor 3.
	Result io.Writer
	// ResultFile, where set, gives Result that file of the scratch folder instead, as
	// the run leaves it. Links are never followed.
	ResultFile string
	// Pipes, where set, replaces Stdin and Stdout.
	Pipes *Pipes
	// Keep, where set, saves files from the scratch folder after the run.
	Keep *Keep

	// PythonScript, where positive, says that Args[0] is CPython, that this is the
	// index in Args of its script, and that only the interpreter's flags lie
	// between. A fork server may then spare the run the interpreter's start-up.
	// The run's own modules must lie beside the script or in the scratch folder.
	PythonScript int

	Limits Limits
}

// Content is the file at Path where that is set, and otherwise Data. A run can
// never change the file.
type Content struct {
	Path string
	Data []byte
}

// File is a file in the scratch folder. Name may have folders in it.
type File struct {
	Name string
	Content
	Executable bool
}

// Pipes are ends of pipes to another run. They stay the caller's to close, and
// no other copy is open once Run has returned. What goes through them does not
// count towards Limits.Output.
type Pipes struct {
	Stdin, Stdout *os.File
}

// Keep copies the folders and regular files below From, a folder of the scratch
// folder or ".", into the existing folder To. Links are never followed.
type Keep struct {
	From, To string
}

type (
	Limits = slot.Limits
	Limit  = slot.Limit
	// Outcome is how a program ended. A failure of the sandbox is an error instead.
	Outcome = slot.Outcome
)

const (
	CPULimit    = slot.CPULimit
	WallLimit   = slot.WallLimit
	MemoryLimit = slot.MemoryLimit
	OutputLimit = slot.OutputLimit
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
