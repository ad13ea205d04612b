package main

import (
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

func (a *app) starterCommand() *cobra.Command {
	var lang string
	cmd := &cobra.Command{
		Use:               "starter PROBLEM --lang ID",
		Short:             "Print the code that a contestant starts from",
		Example:           "  gavel starter sum --lang python > attempt.py",
		Args:              needs("PROBLEM"),
		ValidArgsFunction: a.completeProblem,
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := loadProblem(args[0])
			if err != nil {
				return err
			}
			if lang == "" {
				return usagef("choose "+human.List(languageIDs(), "or"), "--lang is missing")
			}
			language, err := findLanguage(lang)
			if err != nil {
				return err
			}
			file, err := judge.Starter(workspace, p, language.ID)
			if err != nil {
				return err
			}
			_, err = a.stdout.Write(file.Data)
			return err
		},
	}
	cmd.Flags().StringVar(&lang, "lang", "", "the language's `ID`, as gavel doctor lists it")
	cmd.RegisterFlagCompletionFunc("lang", a.completeLanguage)
	return cmd
}
