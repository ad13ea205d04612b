package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/human"
	"github.com/spf13/cobra"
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
