package toolchain

import (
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

// gatherGo adds the packages that an author's program imports from the module around it.
func gatherGo(g *gatherer) error {
	folder := filepath.Dir(g.path)
	if g.entry == "" {
		g.files = slices.DeleteFunc(g.files, func(f spec.File) bool {
			return strings.HasSuffix(f.Name, "_test.go") || strings.Contains(f.Name[len(g.path):], "/testdata/")
		})
		folder, g.entry = g.path, g.goEntry()
	}
	root, module := enclosingModule(folder)
	imported := false
	for i := 0; i < len(g.files) && module != ""; i++ {
		_, imports, _ := goImports(text.Clean(g.files[i].Data))
		for _, importPath := range imports {
			if below, own := strings.CutPrefix(importPath+"/", module+"/"); own && fs.ValidPath(path.Clean(below)) {
				imported = true
				if err := g.addGoPackage(filepath.Join(root, below)); err != nil {
					return fmt.Errorf("import %q: %w", importPath, err)
				}
			}
		}
	}
	if goMod := filepath.Join(root, "go.mod"); imported {
		g.files = slices.DeleteFunc(g.files, func(f spec.File) bool { return f.Name == goMod })
		// The name alone, so that a new requirement does not change the program's hash.
		g.files = append(g.files, spec.File{Name: goMod, Data: fmt.Appendf(nil, "module %s\n", modfile.AutoQuote(module))})
	}
	return nil
}

// goEntry returns a file of the package in the folder: the one with main, if any.
func (g *gatherer) goEntry() string {
	files := slices.DeleteFunc(slices.Clone(g.files), func(f spec.File) bool { return filepath.Dir(f.Name) != g.path || !g.lang.isSource(f.Name) })
	files = narrow(files, func(f spec.File) bool { return !compiled(`(?m)^//go:build ignore`).Match(f.Data) })
	files = narrow(files, func(f spec.File) bool { return g.lang.Main.regexp().Match(f.Data) })
	return append(files, spec.File{})[0].Name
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
