package main

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

// TestNewInEveryLanguage grades every template on the problem that new writes for it.
func TestNewInEveryLanguage(t *testing.T) {
	t.Parallel()
	languages, err := judge.Languages(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	tried := 0
	for _, l := range languages {
		for _, style := range []string{"stdio", "function"} {
			if style == "function" && !l.Functions {
				continue
			}
			tried++
			t.Run(l.ID+"/"+style, func(t *testing.T) {
				r := &process{TB: t, dir: t.TempDir()}
				out, err := r.command("new", "p", "--lang", l.ID, "--style", style).CombinedOutput()
				if missing := strings.Contains(string(out), "is not installed"); missing && l.ID == "miniscript" {
					t.Skip(string(out))
				} else if missing {
					testenv.Missing(t, string(out))
				}
				if err == nil {
					out, err = r.command("grade").CombinedOutput()
				}
				if err != nil || !strings.Contains(string(out), "1 accepted") {
					t.Fatalf("%v:\n%s", err, out)
				}
			})
		}
	}
	if all, _ := fs.Glob(templates, "templates/*/*"); len(all) != tried {
		t.Errorf("%d templates for %d languages and styles", len(all), tried)
	}
}
