package toolchain

import (
	"cmp"
	"embed"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

// folders has all of each language's folder but its testdata.
//
//go:embed languages/*.txt languages/*/*.* languages/*/driver languages/*/example languages/*/support
var folders embed.FS

// embedded returns a file below the languages folder, or nil if there is none.
func embedded(name string) []byte {
	data, _ := folders.ReadFile("languages/" + name)
	return data
}

// builtinIDs are the folders, in the order in which languages are listed.
func builtinIDs() []string { return strings.Fields(string(embedded("order.txt"))) }

// familyFile is the path of a file in the folder of the row's family.
func (l *Language) familyFile(name string) string {
	return cmp.Or(l.family().folder, l.Family) + "/" + name
}

// Example returns a program that adds two numbers, in a style of problem such as
// "stdio". A row without one has that of another with its extension.
func Example(style, id string, extensions []string) (spec.File, bool) {
	for _, extension := range extensions {
		for _, id := range append([]string{id}, builtinIDs()...) {
			if data := embedded(id + "/example/" + style + extension); data != nil {
				return spec.File{Name: "solution" + extension, Data: data}, true
			}
		}
	}
	return spec.File{}, false
}
