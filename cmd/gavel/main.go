//go:build !manual

package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	os.Exit(newApp().run(interruptible(), os.Args[1:]))
}

// interruptible returns a context that ends at the first signal to stop. A
// second one ends the process on the spot.
func interruptible() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	// With a handler, writing to a closed stdout is an error to clean up after.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return ctx
}
