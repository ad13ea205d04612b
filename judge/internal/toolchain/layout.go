package toolchain

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// layout is a source as it lies in the scratch folder.
type layout struct {
	lang  *Language
	files map[string][]byte
	// own gives the author's name for each of the author's files.
	own   map[string]string
	entry string
	// wrapper is the folder that holds all of the author's files.
	wrapper string
}

// arrange cleans the files and gives them names that their tools accept.
func arrange(l *Language, s Source) (*layout, error) {
	y := &layout{lang: l, files: map[string][]byte{}, own: map[string]string{}, entry: l.family().entry}
	if len(s.Files) == 0 {
		return nil, &CompileError{"the submission has no files"}
	}
	y.wrapper = commonFolder(s)
	for _, f := range sortedByName(s.Files) {
		name := strings.TrimPrefix(f.Name, y.wrapper)
		switch {
		case len(s.Files) == 1 && l.family().entry == "":
			name = l.nameOfLone(f)
		case !fs.ValidPath(name) || strings.ContainsRune(name, 0):
			return nil, &CompileError{fmt.Sprintf("a file cannot be named %q", f.Name)}
		}
		data := l.content(s, f)
		if l.isText(name) {
			data = l.cleanComments(data)
		}
		y.files[name], y.own[name] = data, cmp.Or(f.Name, name)
		if f.Name == s.Entry && y.entry == "" {
			y.entry = name
		}
	}
	for _, name := range y.names() {
		if extension := path.Ext(name); l.isSource(name) && !slices.Contains(l.Extensions, extension) {
			y.rename(name, strings.TrimSuffix(name, extension)+strings.ToLower(extension))
		}
		if reserved(name) {
			y.rename(name, "own_"+name)
		}
	}
	if rename := l.family().rename; rename != nil {
		rename(y)
	}
	return y, nil
}

// reserved says that the name is one of those that a build adds.
func reserved(name string) bool {
	return compiled(`^gavel_(?:out(?:/|$)|input$|driver\b|main\.)`).MatchString(name)
}

// commonFolder returns the folder that holds every file, with its final slash.
func commonFolder(s Source) string {
	folder, _ := path.Split(s.Files[0].Name)
	for _, f := range s.Files {
		for !strings.HasPrefix(f.Name, folder) {
			folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		}
	}
	return folder
}

func (y *layout) names() []string { return slices.Sorted(maps.Keys(y.files)) }

func (y *layout) sources() []string {
	return slices.DeleteFunc(y.names(), func(name string) bool { return !y.lang.isSource(name) })
}

// given returns the author's name for a file, within the wrapper.
func (y *layout) given(name string) string { return strings.TrimPrefix(y.own[name], y.wrapper) }

func (y *layout) code(name string) []byte { return y.lang.code(y.files[name]) }

// rename moves a file, unless another has the name.
func (y *layout) rename(from, to string) {
	if _, taken := y.files[to]; taken {
		return
	}
	y.files[to], y.own[to] = y.files[from], y.own[from]
	delete(y.files, from)
	delete(y.own, from)
	if y.entry == from {
		y.entry = to
	}
}

// renameOdd gives a plain name to each source whose own does not match.
func (y *layout) renameOdd(plain string) {
	for i, name := range y.sources() {
		if !compiled(plain).MatchString(path.Base(name)) {
			y.rename(name, path.Join(path.Dir(name), fmt.Sprintf("source%d%s", i, y.lang.Extensions[0])))
		}
	}
}

// entryNames are the names that mark an entry point, the strongest first.
var entryNames = []string{"__main__", "main", "solution", "index"}

// findEntry applies the entry-point rule of docs/languages.md: each step narrows
// the candidates, unless it would leave none.
func (y *layout) findEntry(marks []*regexp.Regexp) error {
	if y.entry != "" {
		return nil
	}
	candidates := y.sources()
	switch len(candidates) {
	case 0:
		return &CompileError{fmt.Sprintf("the submission has no %s file", y.lang.Name)}
	case 1:
		y.entry = candidates[0]
		return nil
	}
	for _, mark := range marks {
		candidates = narrow(candidates, func(name string) bool { return mark.Match(y.code(name)) })
		// After the first mark, since the only main may be in a file such as PrimeTest.java.
		candidates = narrow(candidates, func(name string) bool { return !isAuxiliary(y.given(name)) })
	}
	for _, entryName := range entryNames {
		candidates = narrow(candidates, func(name string) bool { return lowerStem(y.own[name]) == entryName })
	}
	candidates = narrow(candidates, func(name string) bool { return !strings.Contains(name, "/") })
	if len(candidates) > 1 {
		used := y.usedByOthers()
		candidates = narrow(candidates, func(name string) bool { return !used[name] })
	}
	if len(candidates) > 1 {
		return &CompileError{fmt.Sprintf("the program could start in %s or in %s; name the file that it starts in main%s",
			candidates[0], candidates[1], y.lang.Extensions[0])}
	}
	y.entry = candidates[0]
	return nil
}

// functionMarks match a source that has the function, loosely and then closely.
func functionMarks(names []string) []*regexp.Regexp {
	name := wordPattern(names...)
	return []*regexp.Regexp{
		regexp.MustCompile(name),
		regexp.MustCompile(`\b(?:def|fn|func|function|const|let|var)\s+` + name + `|` + name + `\s*\([^;(){}]*\)[^;(){}]*\{`),
	}
}

// usedByOthers finds the sources that another names on a line that imports.
func (y *layout) usedByOthers() map[string]bool {
	sources := y.sources()
	users := map[string][]string{}
	for _, name := range sources {
		for _, word := range y.lang.importedWords(y.files[name]) {
			users[word] = append(users[word], name)
		}
	}
	used := map[string]bool{}
	for _, name := range sources {
		used[name] = slices.ContainsFunc(users[stem(name)], func(user string) bool { return user != name })
	}
	return used
}

// importedWords returns the words of every statement that seems to import something.
func (l *Language) importedWords(source []byte) []string {
	var words []string
	for _, line := range cmp.Or(l.Imports, `[^;\n]*\b(?:import|from|require\w*|include|mod)\b[^;\n]*`).regexp().FindAll(source, -1) {
		words = append(words, compiled(`[\pL\pN_-]+`).FindAllString(string(line), -1)...)
	}
	if l.Imports != "" { // Pascal's unit Util and OCaml's module Util are in files named util.
		for _, word := range words {
			words = append(words, strings.ToLower(word), strings.ToLower(word[:1])+word[1:])
		}
	}
	return words
}

// dropOtherMains leaves out the sources, other than the entry, that define main:
// they are programs of their own, such as a generator or an earlier attempt.
func (y *layout) dropOtherMains() {
	for _, name := range y.sources() {
		if name != y.entry && outermost(y.code(name), y.lang.Main.regexp()) != nil {
			delete(y.files, name)
		}
	}
}

// renameMain renames the entry's own main, if it has one.
func (y *layout) renameMain(to string) {
	code := y.code(y.entry)
	if match := outermost(code, y.lang.Main.regexp()); match != nil {
		at := match[0] + strings.LastIndex(string(code[match[0]:match[1]]), "main")
		y.files[y.entry] = splice(y.files[y.entry], at, at+len("main"), to)
	}
}

// OwnNames turns the names that files have in the build into those that their
// author gave them. Compile errors and diagnoses use the former, so that they
// can be shared by submissions that differ only in a name.
func (b *Builder) OwnNames(s Source, text string) string {
	l, ok := b.table.Lookup(s.Language)
	if !ok || text == "" {
		return text
	}
	y, err := arrange(l, s)
	if err != nil {
		return text
	}
	var pairs []string
	for _, name := range y.names() {
		own := y.given(name)
		pairs = append(pairs, name, own)
		if l.family().flatTraces {
			pairs = append(pairs, path.Base(name), path.Base(own))
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
