package sandbox

import (
	"io"
	"os"
	"syscall"
	"time"
)

// Command is one program to run. It starts in an empty scratch folder, the only
// place where it can write, and nothing of it outlives the run.
type Command struct {
	// Args[0] is an absolute path, or a path below the scratch folder.
	Args []string
	// Env is added to the fixed environment: PATH, a UTF-8 locale, and HOME and
	// TMPDIR at the scratch folder. $SCRATCH in a value stands for that folder.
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
	// Pipes, where set, stands in for Stdin and Stdout.
	Pipes *Pipes
	// Keep, where set, saves files from the scratch folder after the run.
	Keep *Keep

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

// Limits bind a run with all its threads and children. All must be positive.
type Limits struct {
	CPU time.Duration
	// Wall leaves out the time spent waiting for a busy CPU.
	Wall   time.Duration
	Memory int64
	// Output binds Stdout and Result, each. Stderr has no limit.
	Output int64
	// Scratch binds what the run writes to its scratch folder.
	Scratch int64
	// Processes counts threads too.
	Processes int

	// Children lets the run start processes even at a level that cannot add up
	// their time and memory. Compilers need it; submissions do not get it.
	Children bool
	// SmallStack keeps the usual 8 MiB stack limit, for a runtime that sizes its
	// threads by it. Otherwise the stack may grow to Memory.
	SmallStack bool
}

// Limit names the limit that a run broke.
type Limit string

// The limits that can be broken.
const (
	CPULimit    Limit = "cpu"
	WallLimit   Limit = "wall"
	MemoryLimit Limit = "memory"
	OutputLimit Limit = "output"
)

// Outcome is how a program ended. That the sandbox failed is an error instead.
type Outcome struct {
	// Broke is the limit that the run passed, whether or not it was stopped for it.
	Broke Limit
	// Signal is the signal that ended the program, or 0 if it exited with ExitCode.
	Signal   syscall.Signal
	ExitCode int
	CPU      time.Duration
	Wall     time.Duration
	// Memory is the peak, in bytes.
	Memory int64
	// Note tells of something that the sandbox denied and that may explain a
	// failure, such as a new process or a full scratch folder.
	Note string
}

// OK says that the program exited with 0 inside its limits.
func (o Outcome) OK() bool {
	return o.Broke == "" && o.Signal == 0 && o.ExitCode == 0
}
