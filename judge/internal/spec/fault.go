package spec

import (
	"errors"
	"strings"

	"github.com/gavel/gavel/internal/human"
)

var ErrInvalid = errors.New("invalid problem or request")

// Fault is a mistake in what the user gave: where, what, and what to do.
// Several are reported at once with errors.Join.
type Fault struct {
	// Where is a file, perhaps followed by a place in it: `p.toml: case "big"`.
	Where string
	What  string
	Hint  string
}

func (f *Fault) Error() string {
	text := strings.TrimPrefix(f.Where+": "+f.What, ": ")
	return human.WithHint(errors.New(text), f.Hint).Error()
}

func (f *Fault) Is(target error) bool { return target == ErrInvalid }
