package main

import (
	"context"

	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

// The headings under which help lists the commands.
const (
	grading = "Grading"
	setting = "Setting problems"
	hosting = "Running a board"
	machine = "This machine"
)

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "gavel",
		Short: "Grade programs against problems, in a sandbox",
		Long: `Gavel grades programs against problems, in a sandbox.

PROBLEM is a slug under cases/, or the path of a problem's folder or of its
problem.toml. With none, a command takes every problem under cases/.`,
		Example:           "  gavel new sum\n  gavel grade\n  gavel grade sum attempt.py --watch",
		Version:           judge.Version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	add := func(group string, cmd *cobra.Command) {
		if !root.ContainsGroup(group) {
			root.AddGroup(&cobra.Group{ID: group, Title: group + ":"})
		}
		cmd.GroupID = group
		root.AddCommand(cmd)
	}

	add(grading, a.gradeCommand())
	add(grading, a.starterCommand())

	add(setting, a.newCommand())
	add(setting, a.regenCommand())

	add(setting, a.verifyCommand())

	add(setting, a.stressCommand())

	add(hosting, a.serveCommand())
	add(hosting, a.workerCommand())
	add(hosting, a.userCommand())
	add(hosting, a.backupCommand())

	add(machine, a.doctorCommand())
	add(machine, a.cacheCommand())
	add(machine, a.versionCommand())

	root.SetVersionTemplate("gavel {{.Version}}\n")
	root.Flags().Bool("version", false, "print gavel's version") // or cobra would take -v for it
	root.SetFlagErrorFunc(explainFlagError)
	a.globalFlags(root)
	return root
}

// run runs one command line and returns its exit code.
func (a *app) run(ctx context.Context, args []string) int {
	cobra.EnableCommandSorting = false
	root := a.root()
	root.SetArgs(args)
	started := false
	beforeEach(root, func() error {
		started = true
		return a.setUp()
	})
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = asUsageError(cmd, err)
	}
	return a.exit(ctx, err)
}

// beforeEach has every command call before once its command line is accepted.
func beforeEach(cmd *cobra.Command, before func() error) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := before(); err != nil {
				return err
			}
			return run(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		beforeEach(sub, before)
	}
}
