package judge_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders of judge/internal from the top down, as docs/architecture.md
// does. A package may import only lower layers, and what lies in its own folder.
var layers = []string{
	"mutate",
	"verify stress export pack",
	"flow regen collect",
	"timelimit",
	"grade",
	"suite expect",
	"admit score",
	"runner",
	"format intake",
	"toolchain",
	"check clip pipe archive",
	"blob sandbox pool",
	"cache",
	"spec",
	"value checktestdata",
	"text latex",
}

// importers has the only folders that may import these. "." is package judge.
var importers = map[string]string{
	"format":                ". pack",
	"format/icpc":           "format",
	"format/polygon":        "format",
	"format/librarychecker": "format",
	"format/native":         "format",
	"sandbox":               ". runner toolchain",
}

// eachSource visits the engine's Go files, with the folder below internal that each is in.
func eachSource(t *testing.T, visit func(path, folder string, file *ast.File)) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		folder := "."
		if below, ok := strings.CutPrefix(path, "internal/"); ok {
			folder, _, _ = strings.Cut(below, "/")
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err == nil {
			visit(path, folder, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportsPointDown(t *testing.T) {
	depth := func(folder string) int {
		return slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), folder) })
	}
	eachSource(t, func(path, folder string, file *ast.File) {
		if folder != "." && depth(folder) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, spec := range file.Imports {
			_, imported, ours := strings.Cut(strings.Trim(spec.Path.Value, `"`), "/gavel/judge/internal/")
			target, _, _ := strings.Cut(imported, "/")
			if !ours || target == folder {
				continue
			}
			if depth(target) <= depth(folder) {
				t.Errorf("%s imports %s, which is not below it", path, imported)
			}
			for _, name := range []string{imported, target} {
				if allowed, limited := importers[name]; limited && !slices.Contains(strings.Fields(allowed), folder) {
					t.Errorf("%s imports %s, which only these may: %s", path, imported, allowed)
				}
			}
		}
	})
}

func TestOnlyLoadersAskForAFunction(t *testing.T) {
	eachSource(t, func(path, folder string, file *ast.File) {
		ast.Inspect(file, func(node ast.Node) bool {
			comparison, ok := node.(*ast.BinaryExpr)
			// The toolchain has to know whether a build gets a driver.
			if !ok || folder == "format" || folder == "spec" || folder == "toolchain" {
				return true
			}
			if field, ok := comparison.X.(*ast.SelectorExpr); ok && (field.Sel.Name == "Function" || field.Sel.Name == "Signature") {
				t.Errorf("%s tests %s; that belongs in a runner.Task", path, field.Sel.Name)
			}
			return true
		})
	})
}
