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
	g := &gatherer{files: map[string][]byte{}, path: name}
	if info.IsDir() {
		err = g.addTree(name)
	} else {
		g.entry, err = name, g.add(name)
	}
	if err != nil {
		return Source{}, err
	}
	if g.lang, err = t.Detect(g.list()); err != nil {
		return Source{}, err
	}
	gather := g.lang.family().gather
	if gather == nil {
		gather = gatherImports
	}
	if err := gather(g); err != nil {
		return Source{}, err
	}
	return g.source(), nil
}

func gatherImports(g *gatherer) error {
	// The order grows as files are added.
	for i := 0; i < len(g.order); i++ {
		if name := g.order[i]; g.lang.isText(name) {
			for _, needed := range g.lang.neighbours(name, text.Clean(g.files[name])) {
				if err := g.add(needed); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// gatherer collects files by their absolute paths.
type gatherer struct {
	lang *Language
	// path is what the author named. It is the entry too, unless it is a folder.
	path, entry string
	files       map[string][]byte
	order       []string
	size        int64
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
func (g *gatherer) source() Source {
	s := Source{Language: g.lang.ID, Files: sortedByName(g.list())}
	root := commonFolder(s)
	for i := range s.Files {
		s.Files[i].Name = strings.TrimPrefix(s.Files[i].Name, root)
	}
	s.Entry = strings.TrimPrefix(g.entry, root)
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
