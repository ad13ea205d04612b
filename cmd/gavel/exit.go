package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// exitCode is also an error that has been reported already, and needs no message.
type exitCode int

const (
	exitOK exitCode = 0
	// errFound says that the command did its work and found something wrong.
	errFound exitCode = 1
	// errInvalid says that the command line or a problem is wrong.
	errInvalid exitCode = 2
	// errCannotJudge says that gavel or the machine is at fault.
	errCannotJudge exitCode = 3
	errInterrupted exitCode = 130
	// errClosedPipe is what a shell reports for any program whose stdout was closed.
	errClosedPipe exitCode = 141
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// codeOf is the one place where errors become exit codes.
func codeOf(err error) exitCode {
	var code exitCode
	switch {
	case err == nil:
		return exitOK
	case errors.As(err, &code):
		return code
	case errors.Is(err, judge.ErrInvalid):
		return errInvalid
	}
	return errCannotJudge
}

// errorOfResults is the one place where results decide the exit code. A missing
// toolchain is an error for submissions that were named by path, but not for a
// problem's own.
func errorOfResults(t report.Tally, byPath bool) error {
	ran := t[report.Accepted] + t[report.FailedAsExpected] + t[report.Failed]
	switch {
	case t[report.JudgeError] > 0:
		return fmt.Errorf("could not judge %s: gavel or the problem failed", human.Count(t[report.JudgeError], "submission"))
	case t[report.Skipped] > 0 && (byPath || ran == 0):
		return human.WithHint(fmt.Errorf("could not run %s", human.Count(t[report.Skipped], "submission")), "gavel doctor shows what to install")
	case ran == 0:
		return errors.New("found no program to run")
	case t[report.Failed] > 0:
		return errFound
	}
	return nil
}

func isClosedPipe(err error) bool {
	var path *fs.PathError
	return errors.As(err, &path) && path.Path == os.Stdout.Name() && path.Err == syscall.EPIPE
}

func (a *app) exit(ctx context.Context, err error) int {
	a.screen.Hide()
	code := codeOf(err)
	switch {
	case code != exitOK && ctx.Err() != nil:
		fmt.Fprintln(a.stderr, "interrupted")
		return int(errInterrupted)
	case isClosedPipe(err):
		return int(errClosedPipe)
	}
	a.printError(err)
	return int(code)
}

// printError prints an error and returns its exit code, for a command that carries on.
func (a *app) printError(err error) exitCode {
	if _, reported := err.(exitCode); err != nil && !reported {
		s := a.styleOf(os.Stderr)
		text := report.Safe(strings.TrimRight(err.Error(), "\n"))
		fmt.Fprintln(a.stderr, s.Bad("gavel:"), strings.ReplaceAll(text, "\n  hint:", "\n  "+s.Warn("hint:")))
	}
	return codeOf(err)
}

type usageError string

func (e usageError) Error() string        { return string(e) }
func (e usageError) Is(target error) bool { return target == judge.ErrInvalid }

// usagef returns an error that exits 2. The hint, which may be empty, says what
// to do instead.
func usagef(hint, format string, args ...any) error {
	return human.WithHint(usageError(fmt.Sprintf(format, args...)), hint)
}

// asUsageError adds a hint to one of cobra's errors about a command line.
func asUsageError(cmd *cobra.Command, err error) error {
	if errors.Is(err, judge.ErrInvalid) {
		return err
	}
	what, suggestions, suggests := strings.Cut(err.Error(), "\n\nDid you mean this?\n")
	if suggests {
		return usagef(fmt.Sprintf("did you mean %q?", strings.Fields(suggestions)[0]), "%s", what)
	}
	return usagef(fmt.Sprintf("see `%s --help`", cmd.CommandPath()), "%s", what)
}

func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if name, ok := human.Nearest(unknown.GetSpecifiedName(), names); ok {
		return usagef("did you mean --"+name+"?", "%v", err)
	}
	return err
}

// needs accepts exactly the named arguments, and says which one is missing.
func needs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		hint := "usage: " + cmd.UseLine()
		switch {
		case len(args) < len(names):
			return usagef(hint, "%s is missing", names[len(args)])
		case len(args) > len(names):
			return usagef(hint, "unexpected argument %q", args[len(names)])
		}
		return nil
	}
}

// cause strips the operation and path from an error of package os, for a message
// that names the path itself.
func cause(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return path.Err
	}
	return err
}
