package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// maxRunInput bounds the input of run, and each file, which are held in memory.
const maxRunInput = 256 << 20

// runner holds the flags of run.
type runner struct {
	*app
	out    *output
	input  string
	limits limitFlags
}

func (a *app) runCommand() *cobra.Command {
	r := &runner{app: a}
	own := func(cmd *cobra.Command, args []string) int {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			return dash
		}
		return len(args)
	}
	cmd := &cobra.Command{
		Use:   "run PROBLEM PATH [-- ARG...]",
		Short: "Run one submission on an input of your own",
		Long: `Run one submission in the sandbox, and show its output, time and memory beside
the reference's answer. The input comes from stdin or from --input. For a
function it is a JSON object of the arguments.

The program gets each ARG, the files of the first sample, and a copy of any file
below the current folder that an ARG names.`,
		Example: "  echo 1 2 | gavel run sum attempt.py\n  gavel run tally attempt.py -- votes.txt out.txt",
		Args: func(cmd *cobra.Command, args []string) error {
			if own(cmd, args) > 2 {
				return usagef("gavel run PROBLEM PATH -- ARG...", "the program's arguments go after --")
			}
			return needs("PROBLEM", "PATH")(cmd, args[:own(cmd, args)])
		},
		ValidArgsFunction: a.completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			return r.run(cmd.Context(), args[0], args[1], args[2:])
		},
	}
	cmd.Flags().StringVar(&r.input, "input", "", "read the input from `FILE`")
	r.limits.add(cmd, "allow")
	r.out = a.outputFlags(cmd, "text", "json")
	a.judgeFlags(cmd)
	return cmd
}

func (r *runner) run(ctx context.Context, name, path string, args []string) error {
	job, err := r.oneJob("run", name, path)
	if err != nil {
		return err
	}
	job.Problem = r.limits.apply(job.Problem)
	options, read := judge.TryOptions{Args: args, Whole: true}, []string{path}
	if r.input != "" {
		read = append(read, r.input)
	}
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() && filepath.IsLocal(arg) {
			data, err := readInput(ctx, arg)
			if err != nil {
				return err
			}
			options.Files, read = append(options.Files, judge.File{Name: filepath.Clean(arg), Data: data}), append(read, arg)
		}
	}
	if err := r.out.protect(inputsOf([]string{name}, job.Problem).with(read...)); err != nil {
		return err
	}
	if r.input == "" && term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(r.stderr, "Type the input, if there is any, and then Ctrl-D.")
	}
	input, err := readInput(ctx, r.input)
	if err != nil {
		return err
	}
	j, err := r.openJudge(job.Problem.Dir())
	if err != nil {
		return err
	}
	defer j.Close()
	r.screen.Status(job.Problem.Slug + ": running")
	shown := &report.Run{Format: report.JSONFormat}
	if shown.Result, err = j.TryWith(ctx, job, string(input), options); errors.Is(err, judge.ErrNoAnswer) {
		shown.Unchecked, options.Unchecked = err.Error(), true
		shown.Result, err = j.TryWith(ctx, job, string(input), options)
	}
	if err != nil {
		return err
	}
	if err := r.out.write(shown, shown.WriteText); err != nil {
		return err
	}
	// What the submission's folder expects is of the problem's cases.
	result := shown.Result
	result.Folder, result.AsExpected = "", result.Verdict == judge.AC
	return errorOfResults(report.Count([]judge.Result{result}), true)
}

// readInput reads a file, or stdin for "" and "-". Ctrl-C ends the wait for it.
func readInput(ctx context.Context, path string) (data []byte, err error) {
	from := os.Stdin
	if path != "" && path != "-" {
		if from, err = os.Open(path); err != nil {
			return nil, usagef("", "%s: %v", path, cause(err))
		}
		defer from.Close()
	}
	done := make(chan error, 1)
	var read []byte
	go func() {
		var err error
		read, err = io.ReadAll(io.LimitReader(from, maxRunInput+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err = <-done:
	}
	if err != nil {
		return nil, usagef("", "%s: %v", from.Name(), cause(err))
	} else if len(read) > maxRunInput {
		return nil, usagef("make it a case of the problem", "%s is larger than the limit of %s", from.Name(), human.Bytes(maxRunInput))
	}
	return read, nil
}
