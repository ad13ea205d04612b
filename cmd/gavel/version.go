package main

import (
	"fmt"
	"runtime"

	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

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
