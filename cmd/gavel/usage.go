package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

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
