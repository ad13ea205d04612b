package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"path/filepath"
	"runtime"

	"github.com/gavel/gavel/cmd/internal/board"
	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

type serveFlags struct {
	board.Options
	addr string
	nats natsFlags
	log  logFlags
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the problems as an online judge",
		Long: `Serve the problems under cases/ as an online judge, with accounts, an editor,
XP, a leaderboard and an API. Edits to the problems take effect at once.

The address goes to stdout and the log to stderr. On SIGTERM or Ctrl-C the
board finishes what it is judging, for up to 10 seconds, and exits 0.`,
		Example: "  gavel serve\n  gavel serve --data /var/lib/gavel --behind-proxy --closed",
		Args:    needs(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.addr, "addr", "127.0.0.1:8080", "listen on `HOST:PORT`")
	dataFlag(cmd, &f.Data)
	flags.StringVar(&f.Title, "title", "gavel", "the site's `NAME`")
	flags.IntVar(&f.Rate, "rate", 20, "allow a user `N` submissions a minute; 0 is no limit")
	flags.BoolVar(&f.Closed, "closed", false, "let nobody register")
	flags.BoolVar(&f.BehindProxy, "behind-proxy", false, "trust X-Forwarded-For, and keep cookies to HTTPS")
	f.nats.add(cmd, "have workers judge, through the NATS broker at `URL`")
	f.log.add(cmd, "log every request, not only those that write")
	a.judgeFlags(cmd)
	return cmd
}

// dataFlag adds --data, to the command and those below it.
func dataFlag(cmd *cobra.Command, dir *string) {
	cmd.PersistentFlags().StringVar(dir, "data", ".gavel", "the board's users and submissions are in `DIR`")
	cmd.MarkPersistentFlagDirname("data")
}

func (a *app) serve(ctx context.Context, f serveFlags) error {
	if f.Rate < 0 {
		return usagef("0 lifts the limit", "--rate %d: must not be negative", f.Rate)
	}
	if !files.Exists(filepath.Join(workspace, "cases")) {
		return usagef(lostHint(), "there is no cases/ folder here")
	}
	listener, err := net.Listen("tcp", f.addr)
	if err != nil {
		return usagef("name a free address, like --addr 127.0.0.1:8081", "cannot %v", err)
	}
	defer listener.Close()
	if err := store.MakeFolder(f.Data); err != nil {
		return usagef("", "--data %s: %v", f.Data, cause(err))
	}
	f.Workspace, f.Log = workspace, f.log.logger(a.stderr)
	if f.log.format.value == "json" {
		// The engine's notices would otherwise be bare lines among the records.
		defer func(plain io.Writer) { a.stderr = plain }(a.stderr)
		a.stderr = slog.NewLogLogger(f.Log.Handler(), slog.LevelInfo).Writer()
	}
	if f.Engine, err = a.openJudge(append(f.nats.secretFolders(), f.Data)...); err != nil {
		return err
	}
	defer f.Engine.Close()
	f.Backend = &queue.Local{Engine: f.Engine, Jobs: cmp.Or(a.jobs, runtime.GOMAXPROCS(0))}
	if f.nats.url() != "" {
		disconnect, err := f.nats.useFleet(ctx, &f.Options)
		if err != nil {
			return err
		}
		defer disconnect()
	}
	site, err := board.Open(f.Options)
	if err != nil {
		return refusalAsUsage(err)
	}
	f.Log.Info("listening", "addr", listener.Addr().String(), "data", f.Data, "sandbox", f.Engine.Sandbox(), "version", judge.Version())
	fmt.Fprintf(a.stdout, "http://%s\n", listener.Addr())
	return errors.Join(site.Serve(ctx, listener), site.Close())
}

// logFlags are --log and -v, for a command that keeps a structured log.
type logFlags struct {
	format  choice
	verbose bool
}

func (f *logFlags) add(cmd *cobra.Command, verboseUsage string) {
	f.format = choice{value: "text", allowed: []string{"text", "json"}}
	cmd.Flags().Var(&f.format, "log", "write the log as `FORMAT`: text or json")
	f.format.complete(cmd, "log")
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, verboseUsage)
}

func (f *logFlags) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{}
	if f.verbose {
		options.Level = slog.LevelDebug
	}
	if f.format.value == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
