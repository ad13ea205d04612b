package fleet

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// errPanic marks a bug of gavel's, which another try would only meet again.
var errPanic = errors.New("internal error")

// recoverAsError is deferred, so that no job can end a worker or the board.
func recoverAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v\n%s", errPanic, cause, debug.Stack())
	}
}
