package slot

import (
	"syscall"
	"time"
)

// Level is how strongly runs are contained.
type Level string

// The levels, strongest first.
const (
	NamespacesCgroup Level = "namespaces+cgroup"
	Namespaces       Level = "namespaces"
	Landlock         Level = "landlock"
	Off              Level = "off"
)

// HasNamespaces says that a slot is pid 1 of namespaces of its own.
func (l Level) HasNamespaces() bool { return l == NamespacesCgroup || l == Namespaces }

// Limits apply to a run with all its threads and children. All must be positive.
type Limits struct {
	CPU time.Duration
	// Wall leaves out the time spent waiting for a busy CPU.
	Wall   time.Duration
	Memory int64
	// Output limits Stdout and Result, each. Stderr has no limit.
	Output int64
	// Scratch limits what the run writes to its scratch and temporary folders together.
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

type Limit string

const (
	CPULimit    Limit = "cpu"
	WallLimit   Limit = "wall"
	MemoryLimit Limit = "memory"
	OutputLimit Limit = "output"
)

// Outcome is how a program ended. A failure of the sandbox is an error instead.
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
	// Note describes something that the sandbox denied and that may explain a
	// failure, such as a new process or a full scratch folder.
	Note string
	// NoResult says what is wrong with the result's file, as in "is a link".
	NoResult string
	// ResultTooLarge says that it is the file that broke the output limit.
	ResultTooLarge bool
	// Forked says that the run came from a fork server.
	Forked bool
}

func (o Outcome) OK() bool {
	return o.Broke == "" && o.Signal == 0 && o.ExitCode == 0
}

// Setup is the first message to a slot.
type Setup struct {
	Level Level
	// Dir is an empty folder of the slot's own.
	Dir string
	// System lists what every run may read, and Hidden what none may.
	System, Hidden []string
	// SwitchUser makes runs take the identity Nobody, which the slot does not have.
	SwitchUser bool
	// LandlockABI is the version of Landlock to use, at that level.
	LandlockABI int
	Cgroup      Cgroup
	Filters     Filters
}

// Nobody is the user and group that a run is inside namespaces.
const Nobody = 65534

// FirstRunPID is the lowest pid that runs get inside namespaces. The kernel wraps
// around to it, so the pids below stay with the slot and its fork servers.
const FirstRunPID = 300

// ScopedLandlock is the first Landlock ABI that confines signals.
const ScopedLandlock = 6

// Cgroup names a slot's own empty cgroups. On v2 the three are one.
type Cgroup struct {
	Unified           bool
	Memory, CPU, Pids string
}

// Filters are seccomp programs, as the kernel takes them.
type Filters struct {
	// Bypass is a secret. As the sixth argument of a system call, it exempts the slot
	// from the filter that its own thread carries.
	Bypass int64
	// Notifying sends the slot a notification for new tasks, some allocations and,
	// at the landlock level, calls that it may redirect.
	Notifying string
	// NoListener replaces Notifying where the kernel refuses a listener. NoChildren
	// is then added to each run that may not start processes.
	NoListener, NoChildren string
	// OwnSignals is added to each run where nothing else confines its signals.
	// The run's pid belongs at the offset OwnPID.
	OwnSignals string
	OwnPID     int
}

// Request is one run. The bytes of its inputs follow it: Files, then Stdin.
type Request struct {
	Args, Env, Readable []string
	Files               []Input
	Stdin               Input
	// Piped says that descriptors for stdin and stdout come with the request.
	Piped                  bool
	Stdout, Stderr, Result bool
	KeepFrom, KeepTo       string
	ResultFile             string
	// PythonScript, where positive, is the index in Args of a script that a fork
	// server may run.
	PythonScript int
	Limits       Limits
}

// Input is Size bytes: of the file at Path, or else from the socket.
type Input struct {
	Name, Path string
	Size       int64
	Executable bool
}
