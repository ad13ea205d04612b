// Package sandbox runs one process under limits.
package sandbox

// Level is how strongly runs are contained.
type Level string

// The levels, strongest first.
const (
	NamespacesCgroup Level = "namespaces+cgroup"
	Namespaces       Level = "namespaces"
	Landlock         Level = "landlock"
	Off              Level = "off"
)

// Config says what sandbox to open.
type Config struct {
	// Level is the level to insist on. Empty picks the strongest but Off.
	Level Level
	// Hidden lists folders that no run sees, even where they lie under a folder
	// that it may read. A path in Command.Readable that lies inside one is seen.
	Hidden []string
	// TempDir is an existing private folder, which the caller removes after Close.
	TempDir string
}

// Availability says whether a level works here, and if not, how to get it.
type Availability struct {
	Level     Level
	Available bool
	Reason    string
	Hint      string
}

// Survey tries every level, strongest first.
func Survey() []Availability { return nil }

// Sandbox makes slots. It is safe for concurrent use.
type Sandbox struct{}

// Open fails, with the reasons, where the level is not available.
func Open(Config) (*Sandbox, error) { return &Sandbox{}, nil }

// Level returns the level in force.
func (*Sandbox) Level() Level { return Off }

// NewSlot is cheap: a slot starts on its first run, and again after it has died.
func (*Sandbox) NewSlot() *Slot { return &Slot{} }

// Close ends every slot and removes what the sandbox made.
func (*Sandbox) Close() error { return nil }
