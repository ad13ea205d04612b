package sandbox

import (
	"errors"
	"os"
	"syscall"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

// host is what a sandbox holds of the operating system: on macOS, nothing.
type host struct{}

func (*host) open(setup *slot.Setup) error {
	if setup.Level != Off {
		return errors.New("it needs Linux")
	}
	return nil
}

func (*host) addSlot(*slot.Setup) error    { return nil }
func (*host) removeSlot(*slot.Setup) error { return nil }
func (*host) close() error                 { return nil }

// attributes give a slot a session of its own, which Ctrl-C does not reach.
func (*host) attributes(*slot.Setup) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true}
}

func ownProgram() (string, error) { return os.Executable() }

func hint(level Level, _ error) string {
	if level == Off {
		return ""
	}
	return "run gavel in a Linux container or virtual machine, or pass --sandbox off for programs that you trust"
}
