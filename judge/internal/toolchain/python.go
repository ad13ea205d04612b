package toolchain

import (
	"context"
	"slices"
	"strings"
)

// finishPython has CPython start from the sandbox's fork server, unless the
// workspace runs it in some way of its own.
func finishPython(_ context.Context, j *job, p *Program) error {
	p.forkServer = slices.Equal(j.lang.Run, []string{"{program}", "{entry}"}) && !strings.Contains(j.install.Program, "pypy")
	return nil
}
