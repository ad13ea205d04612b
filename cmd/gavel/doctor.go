package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [LANGUAGE...]",
		Short: "Show the sandbox and test each language",
		Long: `Show the sandbox in force and how to get a stronger one, then build and run a
tiny program in each language that is installed.

It exits 0 if there is a sandbox, a language is installed, and every installed
language works. Languages that are named must all be installed. Otherwise it
exits 3.`,
		Example:           "  gavel doctor\n  gavel doctor cpp python --sandbox namespaces+cgroup",
		ValidArgsFunction: a.completeLanguage,
	}
	out := a.outputFlags(cmd, "text", "json")
	a.judgeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		languages, err := namedLanguages(args)
		if err != nil {
			return err
		}
		h, err := a.checkHealth(cmd.Context(), languages, len(args) > 0)
		if err != nil {
			return err
		}
		err = out.write(h, h.WriteText)
		if err == nil && !h.Ready {
			return errCannotJudge
		}
		return err
	}
	return cmd
}

func namedLanguages(names []string) ([]judge.Language, error) {
	if len(names) == 0 {
		return judge.Languages(workspace)
	}
	var languages []judge.Language
	for _, name := range names {
		l, err := findLanguage(name)
		if err != nil {
			return nil, err
		}
		languages = append(languages, l)
	}
	return languages, nil
}

// checkHealth tests the sandbox and the languages. With allNeeded, a missing
// language makes the machine not ready.
func (a *app) checkHealth(ctx context.Context, languages []judge.Language, allNeeded bool) (*report.Health, error) {
	defer a.screen.Hide()
	h := &report.Health{Format: report.JSONFormat, Version: judge.Version()}
	h.Levels = each.Map(judge.SandboxLevels(), func(l judge.SandboxLevel) report.Level { return report.Level(l) })
	j, err := a.openJudge()
	switch {
	case errors.Is(err, judge.ErrInvalid):
		return nil, err
	case err == nil:
		h.Sandbox = j.Sandbox()
	default:
		// This judge only looks for toolchains. Nothing is built or run on it.
		h.Error = err.Error()
		if j, err = judge.Open(judge.Options{Workspace: workspace, Sandbox: "off"}); err != nil {
			return nil, err
		}
	}
	defer j.Close()
	h.Languages = a.checkLanguages(ctx, j, languages, h.Sandbox != "")
	has := func(status string) bool {
		return slices.ContainsFunc(h.Languages, func(l report.LanguageHealth) bool { return l.Status == status })
	}
	h.Ready = has(report.Works) && !has(report.Broken) && !(allNeeded && has(report.Missing))
	return h, ctx.Err()
}

func (a *app) checkLanguages(ctx context.Context, j *judge.Judge, languages []judge.Language, selfTest bool) []report.LanguageHealth {
	found := make([]report.LanguageHealth, len(languages))
	done := make(chan struct{})
	for i, l := range languages {
		go func() {
			found[i] = checkLanguage(ctx, j, l, selfTest)
			done <- struct{}{}
		}()
	}
	for i := range languages {
		a.screen.Status(fmt.Sprintf("testing languages: %d/%d", i, len(languages)))
		<-done
	}
	return found
}

func checkLanguage(ctx context.Context, j *judge.Judge, l judge.Language, selfTest bool) report.LanguageHealth {
	t := j.Toolchain(ctx, l.ID)
	h := report.LanguageHealth{ID: l.ID, Name: l.Name, Version: t.Version, Status: report.Works}
	if !t.Installed {
		h.Status, h.Message = report.Missing, t.Hint
	} else if !selfTest {
		h.Status = report.Untested
	} else if err := j.SelfTest(ctx, l.ID); err != nil {
		h.Status, h.Message = report.Broken, err.Error()
	}
	return h
}
