package main

import (
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/spf13/cobra"
)

func (a *app) backupCommand() *cobra.Command {
	var data string
	cmd := &cobra.Command{
		Use:   "backup DEST",
		Short: "Copy the board's data, also while it is running",
		Long: `Copy the board's users and submissions, as they are at one moment, into the new
folder DEST. The board may go on running. To restore, serve with --data DEST.`,
		Example: "  gavel backup backups/monday",
		Args:    needs("DEST"),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := needStore(data); err != nil {
				return err
			}
			return refusalAsUsage(store.Backup(data, args[0]))
		},
	}
	dataFlag(cmd, &data)
	return cmd
}
