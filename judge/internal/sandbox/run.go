package sandbox

import (
	"context"
	"errors"
	"fmt"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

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
