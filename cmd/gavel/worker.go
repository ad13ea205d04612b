package main

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/gavel/gavel/cmd/internal/fleet"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

type workerFlags struct {
	nats natsFlags
	log  logFlags
}

func (a *app) workerCommand() *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Judge a board's submissions on this machine",
		Long: `Judge the submissions of a board that was started with the same --nats. A worker
needs no problems or data, and takes only the languages that it has.

On SIGTERM or Ctrl-C it finishes what it holds and exits 0.`,
		Example: "  gavel worker --nats nats://broker.example:4222",
		Args:    needs(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.worker(cmd.Context(), f) },
	}
	f.nats.add(cmd, "take jobs from the NATS broker at `URL`")
	f.log.add(cmd, "log the start of each job too")
	a.judgeFlags(cmd)
	return cmd
}

func (a *app) worker(ctx context.Context, f workerFlags) error {
	if f.nats.url() == "" {
		return usagef("give it with --nats URL, or in GAVEL_NATS", "a worker needs the address of a broker")
	}
	engine, err := a.openJudge(f.nats.secretFolders()...)
	if err != nil {
		return err
	}
	defer engine.Close()
	if engine.Sandbox() == "off" {
		return errors.New("a worker runs strangers' programs, so it does not start with the sandbox off\n  hint: gavel doctor shows which levels this machine has")
	}
	broker, err := f.nats.connect(ctx, "gavel worker", f.log.logger(a.stderr))
	if err != nil {
		return err
	}
	defer broker.Close()
	toolchains, err := installedToolchains(ctx, engine)
	if err != nil {
		return err
	}
	return fleet.NewWorker(broker, engine, toolchains, cmp.Or(a.jobs, runtime.GOMAXPROCS(0))).Run(ctx)
}

// installedToolchains returns the version of each language that this machine has.
func installedToolchains(ctx context.Context, engine *judge.Judge) (map[string]string, error) {
	languages, err := judge.Languages(workspace)
	versions := map[string]string{}
	for _, language := range languages {
		if toolchain := engine.Toolchain(ctx, language.ID); toolchain.Installed {
			versions[language.ID] = toolchain.Version
		}
	}
	if err == nil && len(versions) == 0 {
		err = errors.New("no language is installed\n  hint: gavel doctor shows what to install")
	}
	return versions, err
}
