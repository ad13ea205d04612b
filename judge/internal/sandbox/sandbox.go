package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

type Level = slot.Level

// The levels, strongest first.
const (
	NamespacesCgroup = slot.NamespacesCgroup
	Namespaces       = slot.Namespaces
	Landlock         = slot.Landlock
	Off              = slot.Off
)

var levels = []Level{NamespacesCgroup, Namespaces, Landlock, Off}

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
func Survey() []Availability {
	dir, dirErr := os.MkdirTemp("", "gavel-survey-")
	defer os.RemoveAll(dir)
	var all []Availability
	for _, level := range levels {
		err := dirErr
		if err == nil {
			var s *Sandbox
			if s, err = openLevel(level, Config{TempDir: dir}); err == nil {
				err = s.Close()
			}
		}
		all = append(all, availability(level, err))
	}
	return all
}

func availability(level Level, err error) Availability {
	if err == nil {
		return Availability{Level: level, Available: true}
	}
	return Availability{Level: level, Reason: strings.ReplaceAll(err.Error(), "\n", "; "), Hint: hint(level, err)}
}

// Sandbox makes slots. It is safe for concurrent use.
type Sandbox struct {
	// setup is what all slots have in common.
	setup slot.Setup
	host

	mu     sync.Mutex
	closed bool
	live   map[*process]bool
	// spare is the process that showed the level to work, until a slot takes it.
	spare *process
}

// Open fails, with the reasons, where the level is not available.
func Open(c Config) (*Sandbox, error) {
	candidates, problem := levels[:len(levels)-1], "no sandbox is available"
	if c.Level != "" {
		if !slices.Contains(levels, c.Level) {
			return nil, fmt.Errorf("unknown sandbox level %q\n  hint: the levels are %s, %s, %s and %s", c.Level, NamespacesCgroup, Namespaces, Landlock, Off)
		}
		candidates, problem = []Level{c.Level}, "the sandbox level is not available"
	}
	for _, level := range candidates {
		s, err := openLevel(level, c)
		if err == nil {
			return s, nil
		}
		a := availability(level, err)
		problem += fmt.Sprintf("\n  %s: %s", level, a.Reason)
		if a.Hint != "" && !strings.Contains(problem, a.Hint) {
			problem += "\n    hint: " + a.Hint
		}
	}
	return nil, errors.New(problem)
}

func openLevel(level Level, c Config) (*Sandbox, error) {
	s, err := newSandbox(level, c)
	if err != nil {
		return nil, err
	}
	if s.spare, err = s.startProcess(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func newSandbox(level Level, c Config) (*Sandbox, error) {
	if c.TempDir == "" {
		return nil, errors.New("the sandbox has no temporary folder")
	}
	s := &Sandbox{setup: slot.Setup{Level: level}, live: map[*process]bool{}}
	for _, dir := range append([]string{c.TempDir}, c.Hidden...) {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		s.setup.Hidden = append(s.setup.Hidden, dir)
	}
	s.setup.Dir = s.setup.Hidden[0]
	return s, s.host.open(&s.setup)
}

func (s *Sandbox) Level() Level { return s.setup.Level }

// NewSlot is cheap: a slot starts on its first run, and again after it has died.
func (s *Sandbox) NewSlot() *Slot { return &Slot{sandbox: s} }

var errClosed = errors.New("the sandbox is closed")

func (s *Sandbox) takeProcess() (*process, error) {
	s.mu.Lock()
	spare, closed := s.spare, s.closed
	s.spare = nil
	s.mu.Unlock()
	switch {
	case closed:
		return nil, errClosed
	case spare != nil:
		return spare, nil
	}
	return s.startProcess()
}

// Close ends every slot and removes what the sandbox made. A run that is still
// under way returns an error.
func (s *Sandbox) Close() error {
	s.mu.Lock()
	live, closed := s.live, s.closed
	s.live, s.closed = nil, true
	s.mu.Unlock()
	if closed {
		return nil
	}
	for p := range live {
		p.closeWrite()
	}
	var err error
	for p := range live {
		err = errors.Join(err, p.stop())
	}
	return errors.Join(err, s.host.close())
}

// Slot runs one command at a time.
type Slot struct {
	sandbox *Sandbox
	process *process
}

var errCancelled = errors.New("the run was ended early")

// Run runs the command to its end. Its error is ctx's or a fault of the sandbox.
func (s *Slot) Run(ctx context.Context, c Command) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	o, err := s.run(ctx, &c)
	switch {
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case err != nil:
		return Outcome{}, fmt.Errorf("sandbox: %w", err)
	}
	return o, nil
}

func (s *Slot) run(ctx context.Context, c *Command) (o Outcome, err error) {
	request, data, err := c.request()
	if err != nil {
		return o, err
	}
	if s.process == nil {
		if s.process, err = s.sandbox.takeProcess(); err != nil {
			return o, err
		}
	}
	if err = s.process.send(slot.KindRun, request, data, c.Pipes); err == nil {
		o, err = s.process.await(ctx, c)
	}
	if err != nil && (err != errCancelled || ctx.Err() == nil) {
		_ = s.process.stop() // Close reports what this cannot remove.
		s.process = nil
	}
	return o, err
}
