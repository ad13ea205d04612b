//go:build ignore

// Bundle writes the folder generated from the folder editor and its npm packages.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

func main() {
	log.SetFlags(0)
	stale, _ := filepath.Glob("generated/[^.]*")
	for _, path := range stale {
		if err := os.Remove(path); err != nil {
			log.Fatal(err)
		}
	}
	result := api.Build(api.BuildOptions{
		EntryPointsAdvanced: []api.EntryPoint{
			{InputPath: "editor/editor.js", OutputPath: "editor"},
			{InputPath: "editor/maths.js", OutputPath: "maths"},
			{InputPath: "editor/node_modules/temml/dist/Temml-Local.css", OutputPath: "maths"},
		},
		Outdir: "generated", Write: true, LogLevel: api.LogLevelWarning,
		// Splitting lets a page load only the language that it shows.
		Bundle: true, Splitting: true, Format: api.FormatESModule, Target: api.ES2022,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
		Loader: map[string]api.Loader{".woff2": api.LoaderFile},
		Banner: map[string]string{"js": "/* Licences: licenses.txt, beside this file. */"},
	})
	if len(result.Errors) > 0 {
		os.Exit(1)
	}
	if err := gatherLicenses(); err != nil {
		log.Fatal(err)
	}
}

// gatherLicenses keeps the packages' notices with their code, as their licences ask.
func gatherLicenses() error {
	plain, _ := filepath.Glob("editor/node_modules/*/LICENSE*")
	scoped, _ := filepath.Glob("editor/node_modules/@*/*/LICENSE*")
	var all []byte
	for _, path := range append(plain, scoped...) {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		name, _ := filepath.Rel("editor/node_modules", filepath.Dir(path))
		all = fmt.Appendf(all, "== %s ==\n\n%s\n", name, text)
	}
	return os.WriteFile("generated/licenses.txt", all, 0o644)
}
