package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// usageError is a mistake in what the user asked for.
type usageError struct{ what, hint string }

// usagef returns an error that exits 2. The hint, which may be empty, says what
// to do instead.
func usagef(hint, format string, args ...any) error {
	return &usageError{what: fmt.Sprintf(format, args...), hint: hint}
}

func (e *usageError) Error() string {
	if e.hint == "" {
		return e.what
	}
	return e.what + "\n  hint: " + e.hint
}

func (e *usageError) Is(target error) bool { return target == judge.ErrInvalid }

// asUsageError adds a hint to one of cobra's complaints about a command line.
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
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if name := nearest(unknown.GetSpecifiedName(), names); name != "" {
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

// nearest returns the name that was likely meant, or "", by the rule that cobra
// applies to a mistyped command.
func nearest(typed string, names []string) string {
	var index cobra.Command
	for _, name := range names {
		index.AddCommand(&cobra.Command{Use: name, Run: func(*cobra.Command, []string) {}})
	}
	for distance := 0; distance <= min(3, (len(typed)+1)/2) && typed != ""; distance++ {
		index.SuggestionsMinimumDistance = distance
		if found := index.SuggestionsFor(typed); len(found) > 0 {
			return found[0]
		}
	}
	return ""
}

// cause strips the operation and path from an error of package os, for a message
// that names the path itself.
func cause(err error) error {
	var path *fs.PathError
	if errors.As(err, &path) {
		return path.Err
	}
	return err
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(word string) error {
	word = strings.ToLower(word)
	if !slices.Contains(c.allowed, word) {
		return errors.New("must be " + oneOf(c.allowed))
	}
	c.value = word
	return nil
}

func (c *choice) complete(cmd *cobra.Command, flag string) {
	cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(c.allowed, cobra.ShellCompDirectiveNoFileComp))
}

// oneOf lists words as "a, b or c".
func oneOf(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
