package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"text/template"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

// templates has the files of a new problem, other than its solution.
//
//go:embed templates
var templates embed.FS

// preferredLanguages are tried first for a new problem: the quickest to a first verdict.
var preferredLanguages = []string{"python", "javascript", "go", "cpp"}

// scaffold is a problem about to be written.
type scaffold struct {
	Slug, Style string
	language    judge.Language
	solution    judge.File
}

func (a *app) newCommand() *cobra.Command {
	style := choice{value: "stdio", allowed: []string{"stdio", "function", "class", "files", "subtasks"}}
	var lang string
	cmd := &cobra.Command{
		Use:   "new SLUG",
		Short: "Write a small working problem to start from",
		Long: `Write a small working problem under cases/SLUG/, with its reference and its
answers, and a submission or two under submissions/SLUG/. It never overwrites a file.`,
		Example:           "  gavel new sum\n  gavel new add --style function --lang go",
		Args:              needs("SLUG"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.newProblem(cmd.Context(), args[0], style.value, lang)
		},
	}
	cmd.Flags().Var(&style, "style", "`STYLE`: stdio, function, class, files or subtasks")
	style.complete(cmd, "style")
	cmd.Flags().StringVar(&lang, "lang", "", "the language's `ID` (default: one that is installed)")
	cmd.RegisterFlagCompletionFunc("lang", a.completeLanguage)
	a.judgeFlags(cmd)
	return cmd
}

func (a *app) newProblem(ctx context.Context, slug, style, lang string) error {
	if !regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._-]*$`).MatchString(slug) {
		return usagef("use letters, digits and hyphens, as in two-sum", "%q cannot be a slug", slug)
	}
	candidates, err := scaffolds(slug, style, lang)
	if err != nil {
		return err
	}
	if dir := candidates[0].dir(); files.Exists(dir) {
		return usagef("choose another slug", "%s already exists", dir)
	}
	j, err := a.openJudge()
	if err != nil {
		return err
	}
	defer j.Close()
	i := slices.IndexFunc(candidates, func(s scaffold) bool { return j.Toolchain(ctx, s.language.ID).Installed })
	if i < 0 {
		first := candidates[0].language
		return human.WithHint(fmt.Errorf("%s is not installed, so the reference cannot make the answers", first.Name), j.Toolchain(ctx, first.ID).Hint)
	}
	return a.writeProblem(ctx, j, candidates[i])
}

// scaffolds returns what could be written, best first.
func scaffolds(slug, style, lang string) ([]scaffold, error) {
	languages, err := judge.Languages(workspace)
	if err != nil {
		return nil, err
	}
	var all []scaffold
	var ids []string
	for _, l := range languages {
		if solution, ok := l.Example(style); ok {
			all, ids = append(all, scaffold{slug, style, l, solution}), append(ids, l.ID)
		}
	}
	if lang == "" && len(all) > 0 {
		rank := func(s scaffold) uint { return uint(slices.Index(preferredLanguages, s.language.ID)) } // others last
		slices.SortStableFunc(all, func(a, b scaffold) int { return cmp.Compare(rank(a), rank(b)) })
		return all, nil
	}
	l, err := findLanguage(lang)
	if err != nil {
		return nil, err
	}
	if i := slices.Index(ids, l.ID); i >= 0 {
		return all[i : i+1], nil
	}
	return nil, usagef("choose "+human.List(ids, "or"), "gavel cannot write a %s-style problem in %s", style, l.Name)
}

func (s scaffold) dir() string { return filepath.Join(workspace, "cases", s.Slug) }

// Extension is that of the solution.
func (s scaffold) Extension() string { return filepath.Ext(s.solution.Name) }

func (s scaffold) files() ([]judge.File, error) {
	var files []judge.File
	folder := "templates/" + s.Style + "/"
	if _, err := templates.ReadDir(path.Clean(folder)); err != nil {
		folder = "templates/"
	}
	for _, name := range []string{"problem.toml", "statement.md"} {
		var b bytes.Buffer
		if err := template.Must(template.ParseFS(templates, folder+name+".tmpl")).Execute(&b, s); err != nil {
			return nil, err
		}
		files = append(files, judge.File{Name: filepath.Join(s.dir(), name), Data: b.Bytes()})
	}
	files = append(files,
		judge.File{Name: filepath.Join(s.dir(), "reference"+s.Extension()), Data: s.solution.Data},
		judge.File{Name: filepath.Join(workspace, "submissions", s.Slug, "accepted", s.solution.Name), Data: s.solution.Data},
	)
	if slow, ok := s.language.Example(s.Style + "-slow"); ok {
		files = append(files, judge.File{Name: filepath.Join(workspace, "submissions", s.Slug, "partially_accepted", "slow"+s.Extension()), Data: slow.Data})
	}
	return files, nil
}

// writeProblem leaves a whole problem or nothing.
func (a *app) writeProblem(ctx context.Context, j *judge.Judge, s scaffold) (err error) {
	files, err := s.files()
	if err != nil {
		return err
	}
	var made creations
	defer func() {
		if err != nil {
			made.undo()
		}
	}()
	for _, f := range files {
		if err := made.file(f); errors.Is(err, os.ErrExist) {
			return usagef("choose another slug", "%s already exists", f.Name)
		} else if err != nil {
			return err
		}
	}
	p, err := judge.Load(s.dir())
	if err != nil {
		return err
	}
	answers := filepath.Join(s.dir(), "answers.toml")
	made = append(made, answers)
	if found, err := a.regen(ctx, j, p, false); err != nil {
		return err
	} else if len(found.Conflicts) > 0 {
		return human.WithHint(fmt.Errorf("the reference gave a wrong answer in %s", s.language.Name), "run gavel doctor")
	}
	for _, f := range slices.Insert(files, 3, judge.File{Name: answers}) {
		fmt.Fprintln(a.stdout, a.style().Good("wrote"), f.Name)
	}
	fmt.Fprintf(a.stdout, "\nTry it:  gavel grade %s\nAfter changing the cases or the reference:  gavel regen %[1]s\n", s.Slug)
	return nil
}

// creations are the files and folders that were not there before, in order.
type creations []string

func (c *creations) file(f judge.File) error {
	if err := c.folder(filepath.Dir(f.Name)); err != nil {
		return err
	}
	w, err := os.OpenFile(f.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*c = append(*c, f.Name)
	_, err = w.Write(f.Data)
	return errors.Join(err, w.Close())
}

func (c *creations) folder(dir string) error {
	if files.Exists(dir) {
		return nil
	}
	if err := c.folder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	*c = append(*c, dir)
	return nil
}

func (c creations) undo() {
	for _, path := range slices.Backward(c) {
		os.Remove(path)
	}
}
