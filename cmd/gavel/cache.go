package main

import (
	"fmt"
	"io"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

func (a *app) cacheCommand() *cobra.Command {
	cmd := a.showCacheCommand("cache", "Show or clear the cache")
	cmd.Long = `Show what the cache holds: builds, generated inputs, results and prepared
toolchains. It is in $GAVEL_CACHE, or else in the user's cache folder. Entries
are found by their content, so it never needs clearing to be right.`
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return usagef("choose show or clear", "unknown command %q for %q", args[0], cmd.CommandPath())
		}
		return nil
	}
	cmd.AddCommand(a.showCacheCommand("show", "Show what the cache holds"), &cobra.Command{
		Use:   "clear",
		Short: "Empty the cache",
		Args:  needs(),
		RunE:  func(*cobra.Command, []string) error { return a.clearCache() },
	})
	return cmd
}

func (a *app) showCacheCommand(name, short string) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: needs()}
	out := a.outputFlags(cmd, "text", "json")
	cmd.RunE = func(*cobra.Command, []string) error {
		c, err := measureCache()
		if err != nil {
			return err
		}
		return out.write(c, c.writeText)
	}
	return cmd
}

func (a *app) clearCache() error {
	c, err := measureCache()
	if err != nil {
		return err
	}
	if err := judge.ClearCache(""); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "cleared %s from %s\n", report.Bytes(c.Bytes), report.SafeLine(c.Dir))
	return err
}

type cacheReport struct {
	Format int         `json:"format"`
	Dir    string      `json:"dir"`
	Bytes  int64       `json:"bytes"`
	Limit  int64       `json:"limit_bytes"`
	Kinds  []cacheKind `json:"kinds"`
}

type cacheKind struct {
	Name    string `json:"name"`
	Entries int    `json:"entries"`
	Bytes   int64  `json:"bytes"`
}

func measureCache() (cacheReport, error) {
	usage, err := judge.MeasureCache("")
	c := cacheReport{Format: report.JSONFormat, Dir: usage.Dir, Limit: usage.Limit, Kinds: []cacheKind{}}
	for _, kind := range usage.Kinds {
		c.Kinds = append(c.Kinds, cacheKind(kind))
		c.Bytes += kind.Bytes
	}
	return c, err
}

func (c cacheReport) writeText(w io.Writer, s report.Style) {
	fmt.Fprintf(w, "%s  %s of %s\n", s.Bold(report.SafeLine(c.Dir)), report.Bytes(c.Bytes), report.Bytes(c.Limit))
	if len(c.Kinds) > 0 {
		fmt.Fprintf(w, "\n  %s\n", s.Dim(fmt.Sprintf("%-12s %8s %9s", "kind", "entries", "size")))
	}
	for _, kind := range c.Kinds {
		fmt.Fprintf(w, "  %-12s %8d %9s\n", report.SafeLine(kind.Name), kind.Entries, report.Bytes(kind.Bytes))
	}
}
