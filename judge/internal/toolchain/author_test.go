package toolchain

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/problem"
)

var authorTree = tree{
	"go.mod":                   "module example.org/site\ngo 1.21\nrequire example.org/absent v1.0.0\n",
	"search/search.go":         "package search\nimport \"example.org/site/internal/six\"\nfunc Times(n int) int { return six.N * n }",
	"search/search_test.go":    "package search\nimport \"example.org/absent\"",
	"internal/six/six.go":      "package six\nconst N = 6",
	"solver/doc.go":            "// Package solver solves.\npackage solver",
	"solver/solve.go":          "package solver\nimport \"example.org/site/search\"\nfunc DelveRoute(n int) int { return search.Times(n) }",
	"solver/solve_test.go":     "package solver_test",
	"cases/a/gen.go":           "//go:build ignore\n\npackage main\nimport (\"fmt\"; \"example.org/site/search\")\nfunc main() { fmt.Println(search.Times(7)) }",
	"cases/a/plain.go":         "package main\nfunc main() {}",
	"cases/a/answers.toml":     "",
	"cases/a/check.cpp":        "#include <vector>\n#include \"testlib.h\"\n#include \"answers.toml\"\n#include \"../common.h\"",
	"cases/a/testlib.h":        "",
	"cases/common.h":           "",
	"cases/a/gen.py":           "import sys, grids\n",
	"cases/a/grids.py":         "from lib.draw import line",
	"cases/a/lib/draw.py":      "",
	"cases/a/solution.py":      "",
	"cases/a/folder/a.py":      "",
	"cases/a/folder/.a.py.swp": "",
}

func TestReadProgramTakesWhatItNeedsAndNoMore(t *testing.T) {
	root, table := writeTree(t, authorTree), must(LoadTable(t.TempDir()))
	for name, want := range map[string]string{
		"solver":            "solver/doc.go: go.mod internal/six/six.go search/search.go solver/doc.go solver/solve.go",
		"cases/a/gen.go":    "cases/a/gen.go: cases/a/gen.go go.mod internal/six/six.go search/search.go",
		"cases/a/plain.go":  "plain.go: plain.go",
		"cases/a/check.cpp": "a/check.cpp: a/check.cpp a/testlib.h common.h",
		"cases/a/gen.py":    "gen.py: gen.py grids.py lib/draw.py",
		"cases/a/folder":    ": a.py",
	} {
		source := must(table.ReadProgram(filepath.Join(root, name)))
		got := source.Entry + ":"
		for _, f := range source.Files {
			got += " " + f.Name
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := table.ReadProgram(filepath.Join(root, "absent.py")); !strings.Contains(fmt.Sprint(err), "absent.py: no such file") {
		t.Errorf("got %v", err)
	}
}

func TestGoPackagesOfAModule(t *testing.T) {
	b, root := benchFor(t, "go"), writeTree(t, authorTree)
	b.prints(must(b.table.ReadProgram(filepath.Join(root, "cases/a/gen.go"))), "42")
	request := functionRequest("go", "", problem.Int, problem.Int)
	request.Source = must(b.table.ReadProgram(filepath.Join(root, "solver")))
	if value, err := b.function(request)(int64(7)); value != int64(42) {
		t.Errorf("returned %v, %v", value, err)
	}
}
