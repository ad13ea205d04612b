package sandbox

import (
	"io"
	"os"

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
	// Limits apply to a run with all its threads and children.
	Limits = slot.Limits
	// Limit names the limit that a run broke.
	Limit = slot.Limit
	// Outcome is how a program ended. A failure of the sandbox is an error instead.
	Outcome = slot.Outcome
)

// The limits that can be broken.
const (
	CPULimit    = slot.CPULimit
	WallLimit   = slot.WallLimit
	MemoryLimit = slot.MemoryLimit
	OutputLimit = slot.OutputLimit
)
