package toolchain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

// programLimit bounds an author's program, so that a path to the wrong folder is
// refused quickly.
const programLimit = 64 << 20

// ReadProgram reads an author's file or folder with what it needs: the headers or
// modules beside a file that it names, and for Go in a module, the module's
// packages that it imports. Nothing else of the workspace reaches its build.
func (t *Table) ReadProgram(name string) (Source, error) {
	g := new(gatherer)
	if err := g.read(t, name); err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, err)
	}
	// The files are named relative to the folder that holds them all.
	root := commonFolder(Source{Files: g.files})
	for i := range g.files {
		g.files[i].Name = strings.TrimPrefix(g.files[i].Name, root)
	}
	return Source{Language: g.lang.ID, Files: sortedByName(g.files), Entry: strings.TrimPrefix(g.entry, root)}, nil
}

// gatherer collects files by their absolute paths.
type gatherer struct {
	lang *Language
	// path is what the author named. It is the entry too, unless it is a folder.
	path, entry string
	files       []spec.File
	size        int64
}

func (g *gatherer) read(t *Table, name string) (err error) {
	if g.path, err = filepath.Abs(name); err != nil {
		return err
	}
	info, err := os.Stat(g.path)
	if err != nil {
		return errors.Unwrap(err)
	}
	if info.IsDir() {
		err = g.addTree(g.path)
	} else {
		g.entry, err = g.path, g.add(g.path)
	}
	if err != nil {
		return err
	}
	if g.lang, err = t.Detect(g.files); err != nil {
		return err
	}
	if gather := g.lang.family().gather; gather != nil {
		return gather(g)
	}
	// The list grows as files are added.
	for i := 0; i < len(g.files); i++ {
		for _, needed := range g.lang.neighbours(g.files[i]) {
			if err := g.add(needed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *gatherer) add(name string) error {
	if slices.ContainsFunc(g.files, func(f spec.File) bool { return f.Name == name }) {
		return nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", filepath.Base(name))
	}
	if g.size += info.Size(); g.size > programLimit {
		return fmt.Errorf("the program is larger than %d MiB", programLimit>>20)
	}
	data, err := os.ReadFile(name)
	g.files = append(g.files, spec.File{Name: name, Data: data})
	return err
}

func (g *gatherer) addTree(root string) error {
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		litter := err == nil && name != "." && compiled(`^\.|^(?:__pycache__|node_modules|target)$|~$|\.(?:class|pyc|o)$`).MatchString(entry.Name())
		switch {
		case litter && entry.IsDir():
			return fs.SkipDir
		case err != nil || litter || entry.IsDir():
			return err
		}
		return g.add(filepath.Join(root, name))
	})
}

// neighbours returns the existing files that a source names in its imports.
func (l *Language) neighbours(f spec.File) (found []string) {
	if !l.isText(f.Name) {
		return nil
	}
	source := text.Clean(f.Data)
	var wanted []string
	for _, quoted := range compiled(`(?m)^.*\b(?:include|import|from|require)\b[ \t(]*["'<]([^"'>\n]+)["'>]`).FindAllSubmatch(source, -1) {
		wanted = append(wanted, string(quoted[1]), strings.TrimSuffix(string(quoted[1]), ".js"))
	}
	for _, line := range compiled(`(?m)^[ \t]*(?:from|import|(?:pub )?mod)[ \t]+([\w., \t]+)`).FindAllSubmatch(source, -1) {
		for _, module := range compiled(`[\w.]+`).FindAllString(string(line[1]), -1) {
			module = strings.ReplaceAll(module, ".", "/")
			wanted = append(wanted, module, module+"/__init__", module+"/mod")
		}
	}
	if l.Imports != "" {
		wanted = append(wanted, l.importedWords(source)...)
		for _, line := range l.Imports.regexp().FindAllString(string(source), -1) {
			for _, name := range compiled(`\w[\w./:-]*`).FindAllString(line, -1) {
				wanted = append(wanted, name, strings.NewReplacer("::", "/", ".", "/").Replace(name))
			}
		}
	}
	for _, base := range wanted {
		for _, extension := range slices.Concat([]string{""}, l.Extensions, l.Companions) {
			candidate := filepath.Join(filepath.Dir(f.Name), base+extension)
			if info, err := os.Stat(candidate); err == nil && info.Mode().IsRegular() && l.isText(candidate) {
				found = append(found, candidate)
			}
		}
	}
	return found
}
