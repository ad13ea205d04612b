package toolchain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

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
	source, err := t.readProgram(name)
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, err)
	}
	return source, nil
}

func (t *Table) readProgram(name string) (Source, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return Source{}, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return Source{}, errors.Unwrap(err)
	}
	g := &gatherer{files: map[string][]byte{}}
	if info.IsDir() {
		err = g.addTree(name)
	} else {
		err = g.add(name)
	}
	if err != nil {
		return Source{}, err
	}
	l, err := t.Detect(g.list())
	if err != nil {
		return Source{}, err
	}
	if l.Family == "go" {
		return g.goProgram(l, name, info.IsDir())
	}
	// The order grows as files are added.
	for i := 0; i < len(g.order); i++ {
		if l.isText(g.order[i]) {
			for _, needed := range l.neighbours(g.order[i], text.Clean(g.files[g.order[i]])) {
				if err := g.add(needed); err != nil {
					return Source{}, err
				}
			}
		}
	}
	if info.IsDir() {
		name = ""
	}
	return g.source(l, name), nil
}

// gatherer collects files by their absolute paths.
type gatherer struct {
	files map[string][]byte
	order []string
	size  int64
}

func (g *gatherer) add(name string) error {
	if _, have := g.files[name]; have {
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
	g.files[name], err = os.ReadFile(name)
	g.order = append(g.order, name)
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

func (g *gatherer) list() []spec.File {
	files := make([]spec.File, len(g.order))
	for i, name := range g.order {
		files[i] = spec.File{Name: name, Data: g.files[name]}
	}
	return files
}

// source names the files relative to the folder that holds them all.
func (g *gatherer) source(l *Language, entry string) Source {
	s := Source{Language: l.ID, Files: sortedByName(g.list())}
	root := commonFolder(s)
	for i := range s.Files {
		s.Files[i].Name = strings.TrimPrefix(s.Files[i].Name, root)
	}
	s.Entry = strings.TrimPrefix(entry, root)
	return s
}

// neighbours returns the existing files that a source names in its imports.
func (l *Language) neighbours(name string, source []byte) (found []string) {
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
	for _, base := range wanted {
		for _, extension := range slices.Concat([]string{""}, l.Extensions, l.Companions) {
			candidate := filepath.Join(filepath.Dir(name), base+extension)
			if info, err := os.Stat(candidate); err == nil && info.Mode().IsRegular() && l.isText(candidate) {
				found = append(found, candidate)
			}
		}
	}
	return found
}

// goProgram adds the packages that the program imports from the module around it.
func (g *gatherer) goProgram(l *Language, name string, isDir bool) (Source, error) {
	g.order = slices.DeleteFunc(g.order, func(file string) bool {
		return isDir && (strings.HasSuffix(file, "_test.go") || strings.Contains(file[len(name):], "/testdata/"))
	})
	folder, entry := filepath.Dir(name), name
	if isDir {
		folder, entry = name, g.goEntry(l, name)
	}
	root, module := enclosingModule(folder)
	imported := false
	for i := 0; i < len(g.order) && module != ""; i++ {
		_, imports, _ := goImports(text.Clean(g.files[g.order[i]]))
		for _, importPath := range imports {
			if below, own := strings.CutPrefix(importPath+"/", module+"/"); own && fs.ValidPath(path.Clean(below)) {
				imported = true
				if err := g.addGoPackage(filepath.Join(root, below)); err != nil {
					return Source{}, fmt.Errorf("import %q: %w", importPath, err)
				}
			}
		}
	}
	if goMod := filepath.Join(root, "go.mod"); imported {
		if !slices.Contains(g.order, goMod) {
			g.order = append(g.order, goMod)
		}
		// The name alone, so that a new requirement does not change the program's hash.
		g.files[goMod] = fmt.Appendf(nil, "module %s\n", modfile.AutoQuote(module))
	}
	return g.source(l, entry), nil
}

// goEntry returns a file of the package in the folder: the one with main, if any.
func (g *gatherer) goEntry(l *Language, folder string) string {
	files := slices.DeleteFunc(slices.Clone(g.order), func(file string) bool { return filepath.Dir(file) != folder || !l.isSource(file) })
	files = narrow(files, func(file string) bool { return !compiled(`(?m)^//go:build ignore`).Match(g.files[file]) })
	files = narrow(files, func(file string) bool { return l.Main.regexp().Match(g.files[file]) })
	return append(files, "")[0]
}

func (g *gatherer) addGoPackage(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); err == nil && compiled(`^[^._].*\.go$`).MatchString(name) && !strings.HasSuffix(name, "_test.go") {
			err = g.add(filepath.Join(folder, name))
		}
	}
	return err
}

func enclosingModule(folder string) (root, module string) {
	for root = folder; ; root = filepath.Dir(root) {
		if data, err := os.ReadFile(filepath.Join(root, "go.mod")); err == nil {
			return root, modfile.ModulePath(text.Clean(data))
		}
		if root == filepath.Dir(root) {
			return "", ""
		}
	}
}
