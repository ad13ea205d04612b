//go:build manual

package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// main, in a build with the tag manual, writes the man pages and the shell
// completions into the folder that it is given. This keeps a Markdown converter
// out of gavel itself.
func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run -tags manual ./cmd/gavel DIR")
	}
	root := newApp().root()
	root.InitDefaultCompletionCmd()
	escapeMarkdown(root)
	man, completions := filepath.Join(os.Args[1], "man"), filepath.Join(os.Args[1], "completions")
	err := errors.Join(
		os.MkdirAll(man, 0o777),
		os.MkdirAll(completions, 0o777),
		root.GenBashCompletionFileV2(filepath.Join(completions, "gavel.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_gavel")),
		root.GenFishCompletionFile(filepath.Join(completions, "gavel.fish"), true),
		doc.GenManTree(root, &doc.GenManHeader{Source: "gavel", Manual: "Gavel manual"}, man),
	)
	if err != nil {
		log.Fatal(err)
	}
}

// escapeMarkdown keeps <slug> in a help text from being read as a tag.
func escapeMarkdown(cmd *cobra.Command) {
	if cmd.Name() == "completion" { // its help is Markdown already
		return
	}
	cmd.Long = strings.NewReplacer("<", `\<`, ">", `\>`, "*", `\*`, "_", `\_`).Replace(cmd.Long)
	for _, sub := range cmd.Commands() {
		escapeMarkdown(sub)
	}
}
