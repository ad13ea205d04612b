package main

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge"
)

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
		return errors.New("must be " + human.List(c.allowed, "or"))
	}
	c.value = word
	return nil
}

func (c *choice) complete(cmd *cobra.Command, flag string) {
	cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(c.allowed, cobra.ShellCompDirectiveNoFileComp))
}

// timeLimit is a flag that reads a time as problem.toml does.
type timeLimit time.Duration

func (t *timeLimit) Type() string { return "duration" }

func (t *timeLimit) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeLimit) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit < time.Millisecond || limit > 24*time.Hour {
		return errors.New("must be a time such as 500ms or 3s, from 1ms to 24h")
	}
	*t = timeLimit(limit)
	return nil
}

// memoryLimit is a flag that reads a size as problem.toml does: in powers of 1024,
// and in MiB where there is no unit.
type memoryLimit int64

var sizeSyntax = lazy.Regexp(`(?i)^([\d.]+) *(?:([kmg])i?b?)?$`)

func (m *memoryLimit) Type() string { return "size" }

func (m *memoryLimit) String() string {
	if *m == 0 {
		return ""
	}
	return human.Bytes(int64(*m))
}

func (m *memoryLimit) Set(text string) error {
	if parts := sizeSyntax().FindStringSubmatch(text); parts != nil {
		size, err := humanize.ParseBytes(parts[1] + cmp.Or(parts[2], "m") + "ib")
		if err == nil && size >= 1<<20 && size <= 1<<40 {
			*m = memoryLimit(size)
			return nil
		}
	}
	return errors.New("must be a size such as 256MiB or 1GiB, from 1MiB to 1024GiB")
}

// limitFlags replace a problem's own limits.
type limitFlags struct {
	time   timeLimit
	memory memoryLimit
}

// add adds the flags, whose help starts with a verb.
func (l *limitFlags) add(cmd *cobra.Command, verb string) {
	cmd.Flags().Var(&l.time, "time-limit", verb+" this CPU `TIME` a case, such as 500ms or 3s")
	cmd.Flags().Var(&l.memory, "memory-limit", verb+" this `SIZE` of memory, such as 512MiB or 1GiB")
}

// apply returns a problem that has just been loaded, under the limits that were given.
func (l *limitFlags) apply(p *judge.Problem) *judge.Problem {
	p.Limits.Memory = cmp.Or(int64(l.memory), p.Limits.Memory)
	if l.time != 0 {
		return p.WithTimeLimit(time.Duration(l.time))
	}
	return p
}
