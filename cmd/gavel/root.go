package main

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gavel/gavel/judge"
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
	addGroup := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	addGroup("Grading", a.gradeCommand(), a.runCommand(), a.similarCommand(), a.starterCommand())
	addGroup("Setting problems", a.newCommand(), a.regenCommand(), a.verifyCommand(), a.stressCommand(), a.mutateCommand(), a.exportCommand())
	addGroup("Running a board", a.serveCommand(), a.workerCommand(), a.userCommand(), a.backupCommand(), a.scoreboardCommand())
	addGroup("This machine", a.doctorCommand(), a.cacheCommand(), a.versionCommand())

	root.SetVersionTemplate("gavel {{.Version}}\n")
	root.Flags().Bool("version", false, "print gavel's version") // or cobra would take -v for it
	root.SetFlagErrorFunc(explainFlagError)
	a.globalFlags(root)
	return root
}

func (a *app) run(ctx context.Context, args []string) int {
	cobra.EnableCommandSorting = false
	root := a.root()
	root.SetArgs(nameBareSave(root, args))
	parsed := false
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		parsed = true
		return a.setUp()
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed {
		err = asUsageError(cmd, err)
	}
	return a.exit(ctx, err)
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print gavel's version",
		Args:  needs(),
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintf(a.stdout, "gavel %s %s/%s\n", judge.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}
