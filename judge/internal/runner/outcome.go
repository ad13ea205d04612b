package runner

import (
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Outcome is what a solution got on one case. Its JSON form is what is cached, so it
// has nothing that identical solutions or identical cases do not share.
type Outcome struct {
	Verdict               spec.Verdict
	CPUMillis, WallMillis float64
	MemoryKiB             int64
	Message               string  `json:",omitempty"`
	Detail                *Detail `json:",omitempty"`
	// Parts has the verdict of each part, where the run got as far as being checked.
	Parts []spec.Verdict `json:",omitempty"`
	// Credit is the share of the case that a checker gave to an answer short of AC.
	Credit   float64       `json:",omitempty"`
	Feedback spec.Feedback `json:",omitzero"`
	// Mistake is equal for equal failures.
	Mistake string `json:",omitempty"`
	// Uncacheable says that another run might end otherwise.
	Uncacheable bool `json:"-"`

	// nearMiss says that the run ended by itself, a little over the time limit.
	nearMiss bool
	// suspectCompileError says that the program may never have started.
	suspectCompileError bool
}

// Detail shows a run to a person. Package judge documents it.
type Detail struct {
	Input                                      []Field `json:"-"`
	Expected, Got, Printed, Stderr, Transcript string  `json:",omitempty"`
}

// Field is a named piece of input.
type Field struct{ Name, Text string }

// For returns the outcome with what is particular to the solution and the case: its
// own file names, and the input.
func (o Outcome) For(s *Solution, c *Case) Outcome {
	if o.Verdict == spec.RE {
		o.Message = s.OwnNames(o.Message)
	}
	if o.Detail != nil {
		o.Detail = new(*o.Detail)
		o.Detail.Input, o.Detail.Stderr = c.Shown(), s.OwnNames(o.Detail.Stderr)
	}
	return o
}

// Millis returns milliseconds with two decimals.
func Millis(d time.Duration) float64 { return float64(d.Microseconds()/10) / 100 }

// Duration is the reverse of Millis.
func Duration(millis float64) time.Duration { return time.Duration(millis * float64(time.Millisecond)) }
