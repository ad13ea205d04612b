package main

import (
	"errors"
	"os"
	"time"

	"github.com/gavel/gavel/cmd/internal/clics"
	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/human"
	"github.com/spf13/cobra"
)

func (a *app) scoreboardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scoreboard FEED",
		Short: "Compute a contest's standings from its event feed",
		Long: `Scoreboard computes the standings of a contest from its CLICS event feed, as
gavel, DOMjudge, Kattis or PC^2 wrote it. FEED is a file, or - for stdin.`,
		Example: "  gavel scoreboard event-feed.ndjson\n  gavel scoreboard event-feed.ndjson --at 2h30m -o halfway.html",
		Args:    needs("FEED"),
	}
	var at, duration contestTime
	cmd.Flags().Var(&at, "at", "count only what was sent up to `TIME` after the start, such as 4h")
	frozen := cmd.Flags().Bool("frozen", false, "show what was sent during the freeze as pending")
	cmd.Flags().Var(&duration, "duration", "the contest lasted `TIME`, whatever the feed says")
	out := a.outputFlags(cmd, "text", "json", "csv", "html")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := out.protect(inputs{paths: args}); err != nil {
			return err
		}
		feed, err := readFeed(args[0])
		if err != nil {
			return usagef("", "%s: %v", args[0], cause(err))
		}
		if end := contest.UnrecordedEnd(feed.Attempts, feed.Rules); end > 0 && !duration.given {
			a.warnf("many teams were judged after the end, so the contest is taken as extended to %s; --duration %s leaves them out", contest.Clock(end), contest.Clock(feed.Rules.Duration))
			duration = contestTime{end, true}
		}
		if rules := &feed.Rules; duration.given {
			// The freeze began when it did.
			if rules.Freeze > 0 {
				rules.Freeze = max(0, rules.Freeze+duration.value-rules.Duration)
			}
			rules.Duration = duration.value
		} else if !at.given {
			a.warnOfLateSolves(feed)
		}
		asOf := contest.AsOf{At: contest.End, Frozen: *frozen || feed.Frozen}
		if at.given {
			asOf.At = at.value
		}
		board := &report.Scoreboard{Format: report.JSONFormat, Title: feed.Title, At: at.String(), Standings: contest.Scoreboard(feed.Attempts, feed.Rules, asOf)}
		return errors.Join(out.writeFile(board.Write), out.writeStdout(board.Write))
	}
	return cmd
}

// warnOfLateSolves is for a feed that does not say that its contest was extended.
func (a *app) warnOfLateSolves(feed *clics.Recording) {
	solves := func(rules contest.Rules) (count int) {
		for _, column := range contest.Scoreboard(feed.Attempts, rules, contest.AsOf{At: contest.End}).Problems {
			count += column.Solved
		}
		return count
	}
	endless := feed.Rules
	endless.Duration = contest.End
	if late := solves(endless) - solves(feed.Rules); late > 0 {
		a.warnf("left out %s from after the end at %s; if the contest was extended, give its --duration", human.Count(late, "solve"), contest.Clock(feed.Rules.Duration))
	}
}

// contestTime is a flag for a time since a contest's start.
type contestTime struct {
	value time.Duration
	given bool
}

func (t *contestTime) Type() string { return "duration" }

func (t *contestTime) String() string {
	if !t.given {
		return ""
	}
	return contest.Clock(t.value)
}

func (t *contestTime) Set(text string) (err error) {
	t.given = true
	if t.value, err = contest.ParseDuration(text); t.value < 0 {
		return errors.New("it is before the start")
	}
	return err
}

func readFeed(path string) (*clics.Recording, error) {
	if path == "-" {
		return clics.Read(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return clics.Read(file)
}
