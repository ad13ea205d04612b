package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

func languageOf(name string) *judge.Language {
	languages, _ := judge.Languages(workspace)
	return withExtension(languages, filepath.Ext(name))
}

func withExtension(languages []judge.Language, extension string) *judge.Language {
	for i, l := range languages {
		if slices.ContainsFunc(l.Extensions, func(e string) bool { return strings.EqualFold(e, extension) }) {
			return &languages[i]
		}
	}
	return nil
}

// findLanguage reads --lang: an ID, or else a name such as C++ or an extension
// such as py.
func findLanguage(word string) (judge.Language, error) {
	languages, err := judge.Languages(workspace)
	if err != nil {
		return judge.Language{}, err
	}
	for _, l := range languages {
		if strings.EqualFold(word, l.ID) || strings.EqualFold(word, l.Name) {
			return l, nil
		}
	}
	if l := withExtension(languages, "."+strings.TrimPrefix(word, ".")); l != nil {
		return *l, nil
	}
	hint := "choose " + human.List(languageIDs(), "or")
	if id, ok := human.Nearest(word, languageIDs()); ok {
		hint = fmt.Sprintf("did you mean %q?", id)
	}
	return judge.Language{}, usagef(hint, "there is no language %q", word)
}

func languageIDs() []string {
	languages, _ := judge.Languages(workspace)
	return each.Map(languages, func(l judge.Language) string { return l.ID })
}

func (a *app) completeLanguage(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	if a.changeDir() != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return languageIDs(), cobra.ShellCompDirectiveNoFileComp
}
