package toolchain

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

// Source is a program as its author saved it.
type Source struct {
	// Language is a row's ID.
	Language string
	Files    []spec.File
	// Entry names the file that the program starts in. Empty leaves it to the rule.
	Entry string
}

// Hash names the cleaned content: it is the same on every machine, and with or
// without a BOM or CRLF. The name of a lone file is no part of it.
func (s Source) Hash() string { return s.hash(func(f spec.File) []byte { return text.Clean(f.Data) }) }

func (s Source) hash(content func(spec.File) []byte) string {
	h := sha256.New()
	several := len(s.Files) > 1
	fmt.Fprintf(h, "%q\n", s.Language)
	if several {
		fmt.Fprintf(h, "%q\n", s.Entry)
	}
	for _, f := range sortedByName(s.Files) {
		if several {
			fmt.Fprintf(h, "%q ", f.Name)
		}
		data := content(f)
		fmt.Fprintf(h, "%d\n", len(data))
		h.Write(data)
	}
	return hex.EncodeToString(h.Sum(nil))
}

func sortedByName(files []spec.File) []spec.File {
	return slices.SortedFunc(slices.Values(files), func(a, b spec.File) int { return strings.Compare(a.Name, b.Name) })
}

// Detect returns the language of a submission. Its error is a plain reason, fit
// for a report.
func (t *Table) Detect(files []spec.File) (*Language, error) {
	found := map[*Language][]spec.File{}
	sources := slices.DeleteFunc(slices.Clone(files), func(f spec.File) bool { _, ok := t.ForFile(f.Name); return !ok })
	if len(sources) > 1 {
		first := slices.MinFunc(sources, func(a, b spec.File) int { return cmp.Compare(t.Rank(a.Name), t.Rank(b.Name)) })
		sources = narrow(sources, func(f spec.File) bool { return t.Rank(f.Name) == t.Rank(first.Name) })
		wrapper := commonFolder(Source{Files: files})
		sources = narrow(sources, func(f spec.File) bool { return !isAuxiliary(strings.TrimPrefix(f.Name, wrapper)) })
	}
	for _, f := range sources {
		l, _ := t.ForFile(f.Name)
		found[l] = append(found[l], f)
	}
	if len(found) == 0 {
		return nil, cmp.Or(t.refuseUnlisted(files, nil), noLanguage(files))
	}
	languages := slices.SortedFunc(maps.Keys(found), func(a, b *Language) int { return strings.Compare(a.ID, b.ID) })
	chosen := narrow(languages, func(l *Language) bool {
		return !slices.ContainsFunc(sources, func(f spec.File) bool { return !l.isText(f.Name) })
	})
	chosen = narrow(chosen, func(l *Language) bool {
		return slices.ContainsFunc(found[l], func(f spec.File) bool { return slices.Contains(entryNames, lowerStem(f.Name)) })
	})
	if len(chosen) > 1 {
		return nil, fmt.Errorf("it mixes %s and %s; name the file that starts it main", chosen[0].Name, chosen[1].Name)
	}
	if err := t.refuseUnlisted(found[chosen[0]], chosen[0]); err != nil {
		return nil, err
	}
	return t.byContent(files, chosen[0]), nil
}

// byContent lets a row with a "detect" pattern take files from a ranked row that has
// the same extension, as Prolog does from Perl.
func (t *Table) byContent(files []spec.File, taken *Language) *Language {
	for _, l := range t.Languages() {
		if taken.Rank > 0 && l.Rank > taken.Rank && slices.ContainsFunc(l.Extensions, taken.isSource) && slices.ContainsFunc(files, func(f spec.File) bool {
			return l.isSource(f.Name) && l.Detect.regexp().Match(text.Clean(f.Data))
		}) {
			return l
		}
	}
	return taken
}

// refuseUnlisted recognises an unlisted language that has a "detect" pattern: by the
// pattern where the files were taken for the language that it is like, and by the
// extension where they were taken for none.
func (t *Table) refuseUnlisted(files []spec.File, taken *Language) error {
	for _, l := range t.rows {
		if l.Unlisted && l.Detect != "" && slices.ContainsFunc(files, func(f spec.File) bool {
			return l.isSource(f.Name) && (taken == nil || taken.ID == l.Like && l.Detect.regexp().Match(f.Data))
		}) {
			return fmt.Errorf("it is %s, which gavel does not run", l.Name)
		}
	}
	return nil
}

func noLanguage(files []spec.File) error {
	if len(files) != 1 {
		return errors.New("it has no source file in a language that gavel knows")
	}
	if extension := path.Ext(files[0].Name); extension != "" {
		return fmt.Errorf("no language has the extension %q", extension)
	}
	return errors.New("its name has no extension to tell the language by")
}

// narrow keeps the items that pass the test, or all of them if none does.
func narrow[T any](items []T, test func(T) bool) []T {
	if kept := each.Filter(items, test); len(kept) > 0 {
		return kept
	}
	return items
}

func stem(name string) string      { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
func lowerStem(name string) string { return strings.ToLower(stem(name)) }

func (l *Language) isSource(name string) bool { return hasExtension(name, l.Extensions) }

// isText says that the file is program text, not data that must keep its bytes.
func (l *Language) isText(name string) bool {
	return l.isSource(name) || hasExtension(name, l.Companions) || path.Base(name) == l.family().projectFile
}

// nameOfLone returns what a submission's only file is called in its build. Its own
// name, which keeps it from sharing a build, is for a source that can learn of it.
func (l *Language) nameOfLone(f spec.File) string {
	name, source := path.Base(f.Name), text.Clean(f.Data)
	if !l.readsOwnName(source) || !l.isSource(name) || strings.ContainsRune(name, 0) {
		return l.loneName()
	}
	// A file named random.py would import itself.
	if slices.Contains(l.importedWords(source), stem(name)) {
		return l.loneName()
	}
	return name
}

func (l *Language) readsOwnName(source []byte) bool {
	return slices.ContainsFunc(l.OwnName, func(word string) bool { return bytes.Contains(source, []byte(word)) })
}

// content returns a file of s as it is built.
func (l *Language) content(s Source, f spec.File) []byte {
	if len(s.Files) == 1 || l.isText(f.Name) {
		return text.Clean(f.Data)
	}
	return f.Data
}
