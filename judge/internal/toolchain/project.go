package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A project comes with files that are not the program. They count only where the
// rest has no source, or where the build succeeds with them.

// auxiliary matches the path, within a project, of a test, a build's product or an
// editor's leftover.
var auxiliary = sync.OnceValue(func() *regexp.Regexp {
	patterns := compiled(`(?m)^[^#\n].*`).FindAllString(string(embedded("auxiliary.txt")), -1)
	return regexp.MustCompile(`(?:^|/)(?:` + strings.Join(patterns, "|") + `)`)
})

func isAuxiliary(name string) bool { return auxiliary().MatchString(name) }

// dropAuxiliary leaves out the auxiliary sources that no other names, and reports
// whether there were any.
func (y *layout) dropAuxiliary() bool {
	sources := y.sources()
	kept := narrow(sources, func(name string) bool { return name == y.entry || !isAuxiliary(y.given(name)) })
	if len(kept) == len(sources) {
		return false
	}
	words := map[string]bool{}
	for _, name := range kept {
		for _, word := range append(compiled(`[\pL\pN_]+`).FindAllString(string(y.code(name)), -1), y.lang.importedWords(y.files[name])...) {
			words[word] = true
		}
	}
	for _, name := range sources {
		// A class PrimeTest may well be part of the program.
		used := words[stem(name)] && !isAuxiliary(path.Dir(name)+"/")
		if !used && !slices.Contains(kept, name) {
			delete(y.files, name)
		}
	}
	return len(y.sources()) < len(sources)
}
