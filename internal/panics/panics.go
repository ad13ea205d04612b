// Package panics turns a panic into an error, so that no job can end a judge, a worker or
// the board.
package panics

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Err marks a bug of gavel's, which another try would only meet again.
var Err = errors.New("internal error")

// Recover is deferred by a function whose error is at err.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v\n%s", Err, cause, debug.Stack())
	}
}

// Guard returns the error of work, or its panic.
func Guard(work func() error) (err error) {
	defer Recover(&err)
	return work()
}
