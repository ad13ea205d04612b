package toolchain

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

const (
	tableFile   = "languages.toml"
	tableFormat = 1
)

// Table is the languages that a workspace knows. It never changes once loaded.
type Table struct {
	rows []*Language
}

// builtinRows are read once, since a command may load the table many times.
var builtinRows = sync.OnceValues(func() ([]*Language, error) {
	t := new(Table)
	for _, id := range builtinIDs() {
		if _, err := t.merge(id, string(embedded(id+"/language.toml"))); err != nil {
			return nil, err
		}
		if starter := id + "/starter.tmpl"; embedded(starter) != nil {
			t.rows[len(t.rows)-1].StarterFile = starter
		}
	}
	return t.rows, nil
})

// LoadTable returns the built-in rows, changed and added to by the workspace's
// languages.toml if it has one. It runs nothing.
func LoadTable(workspace string) (*Table, error) {
	rows, err := builtinRows()
	if err != nil {
		return nil, err
	}
	t := &Table{slices.Clone(rows)}
	file := filepath.Join(workspace, tableFile)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	if err != nil {
		return nil, &spec.Fault{Where: file, What: err.Error()}
	}
	meta, err := t.merge(file, string(text.Clean(data)))
	if err != nil {
		return nil, err
	}
	var faults []error
	for _, l := range t.rows {
		if meta.IsDefined(l.ID) {
			l.OwnCompile = meta.IsDefined(l.ID, "compile") || l.family().ignoresFlags && meta.IsDefined(l.ID, "flags")
			faults = append(faults, l.check(file))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Table) merge(file, source string) (toml.MetaData, error) {
	var top map[string]toml.Primitive
	meta, err := toml.Decode(source, &top)
	if err != nil {
		return meta, &spec.Fault{Where: file, What: strings.TrimPrefix(err.Error(), "toml: ")}
	}
	if value, given := top["format"]; given {
		var format int
		if meta.PrimitiveDecode(value, &format) != nil || format != tableFormat {
			return meta, &spec.Fault{Where: file, What: "this gavel does not know the file's format",
				Hint: fmt.Sprintf("it reads format = %d; a higher one needs a newer gavel", tableFormat)}
		}
	}
	delete(top, "format")
	var faults []error
	for _, key := range meta.Keys() {
		if row, unread := top[key[0]]; unread {
			delete(top, key[0])
			faults = append(faults, t.mergeRow(fmt.Sprintf("%s: [%s]", file, key[0]), key[0], &meta, row))
		}
	}
	return meta, errors.Join(faults...)
}

// mergeRow lays the keys that a row gives over the row that it is like, or else
// over the row with its ID.
func (t *Table) mergeRow(where, id string, meta *toml.MetaData, row toml.Primitive) error {
	var given map[string]any
	if meta.PrimitiveDecode(row, &given) != nil || given == nil {
		return &spec.Fault{Where: where, What: "this is not a language's table", Hint: "put a language's keys under its ID in brackets, such as [cpp]"}
	}
	if err := checkKeys(where, given); err != nil {
		return err
	}
	l := &Language{CompileSeconds: 30, CompileMiB: 2048}
	like, _ := given["like"].(string)
	// Before a ranked row was built in, a workspace may have had a whole one of its own.
	if like != "" || given["extensions"] != nil && given["programs"] != nil && given["run"] != nil {
		if old, ok := t.Lookup(id); ok && old.Rank > 0 && like != id {
			t.rows = slices.DeleteFunc(t.rows, func(row *Language) bool { return row == old })
		}
	}
	if base, ok := t.Lookup(cmp.Or(like, id)); ok {
		// A deep copy, since decoding reuses slices. A Language always marshals.
		data, _ := json.Marshal(base)
		_ = json.Unmarshal(data, l)
		if base.ID != id {
			l.Rank = 0
		}
	} else if like != "" {
		return &spec.Fault{Where: where, What: fmt.Sprintf("there is no language %q to be like", like), Hint: "name a built-in language or an earlier row"}
	}
	if err := meta.PrimitiveDecode(row, l); err != nil {
		return &spec.Fault{Where: where, What: strings.TrimPrefix(err.Error(), "toml: "),
			Hint: `commands and other lists are written ["like", "this"]`}
	}
	l.ID, l.Name = id, cmp.Or(l.Name, id)
	if i := slices.IndexFunc(t.rows, func(old *Language) bool { return old.ID == id }); i >= 0 {
		t.rows[i] = l
	} else {
		t.rows = append(t.rows, l)
	}
	return nil
}

func checkKeys(where string, given map[string]any) error {
	var known []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Language]()) {
		if key := field.Tag.Get("toml"); key != "-" {
			known = append(known, key)
		}
	}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, key) {
			faults = append(faults, &spec.Fault{Where: where, What: fmt.Sprintf("unknown key %q", key), Hint: "the keys are " + strings.Join(known, ", ")})
		}
	}
	return errors.Join(faults...)
}

// Languages returns the rows that a contestant can choose, in the table's order.
func (t *Table) Languages() []*Language {
	return slices.DeleteFunc(slices.Clone(t.rows), func(l *Language) bool { return l.Unlisted })
}

func (t *Table) Lookup(id string) (*Language, bool) {
	for _, l := range t.rows {
		if l.ID == id {
			return l, true
		}
	}
	return nil, false
}

// ForFile finds a row by a file's extension: as it is spelled, so that .C is
// C++, and then in lower case. Of rows with one extension the lowest rank wins,
// and then the later row.
func (t *Table) ForFile(name string) (*Language, bool) {
	extension := path.Ext(name)
	for _, spelling := range []string{extension, strings.ToLower(extension)} {
		var best *Language
		for _, l := range t.rows {
			if !l.Unlisted && slices.Contains(l.Extensions, spelling) && (best == nil || l.Rank <= best.Rank) {
				best = l
			}
		}
		if best != nil {
			return best, true
		}
	}
	return nil, false
}

// Rank returns the rank of a file's language, which is 0 where it has none.
func (t *Table) Rank(name string) int {
	if l, ok := t.ForFile(name); ok {
		return l.Rank
	}
	return 0
}

func hasExtension(name string, extensions []string) bool {
	extension := path.Ext(name)
	return slices.Contains(extensions, extension) || slices.Contains(extensions, strings.ToLower(extension))
}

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
