package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/cmd/internal/board"
	"github.com/gavel/gavel/cmd/internal/fleet"
	"github.com/spf13/cobra"
)

// natsFlags say how a board or a worker reaches the broker.
type natsFlags struct{ fleet.Access }

func (f *natsFlags) add(cmd *cobra.Command, usage string) {
	flags := cmd.Flags()
	flags.StringVar(&f.URL, "nats", "", usage)
	flags.StringVar(&f.Credentials, "nats-creds", "", "sign in to the broker with the .creds `FILE`")
	flags.StringVar(&f.CA, "nats-ca", "", "trust the certificates in `FILE`")
	flags.StringVar(&f.Cert, "nats-cert", "", "show the broker the certificate in `FILE`")
	flags.StringVar(&f.Key, "nats-key", "", "the private key of that certificate is in `FILE`")
	cmd.MarkFlagsRequiredTogether("nats-cert", "nats-key")
}

// url may come from the environment, where other users cannot read a password in it.
func (f *natsFlags) url() string { return cmp.Or(f.URL, os.Getenv("GAVEL_NATS")) }

// secretFolders lists where the credentials lie, for the sandbox to hide.
func (f *natsFlags) secretFolders() (folders []string) {
	for _, file := range []string{f.Credentials, f.Key} {
		if resolved, err := filepath.EvalSymlinks(file); err == nil && file != "" {
			folders = append(folders, filepath.Dir(resolved))
		}
	}
	return folders
}

func (f *natsFlags) connect(ctx context.Context, name string, log *slog.Logger) (*fleet.Broker, error) {
	access := f.Access
	access.URL = f.url()
	return fleet.Connect(ctx, access, name, log)
}

// useFleet has workers judge for a board whose Engine and Log are set.
func (f *natsFlags) useFleet(ctx context.Context, options *board.Options) (disconnect func(), err error) {
	broker, err := f.connect(ctx, "gavel serve", options.Log)
	if err != nil {
		return nil, err
	}
	dispatcher, err := fleet.NewDispatcher(broker, options.Engine)
	if err != nil {
		broker.Close()
		return nil, err
	}
	options.Backend, options.Collectors = dispatcher, dispatcher.Collectors()
	return broker.Close, nil
}
