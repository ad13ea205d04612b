package toolchain

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

// WithProvided lays the files that a problem provides over a solution's.
func (t *Table) WithProvided(source Source, p *spec.Problem) Source {
	provided, ok := p.Admission.Provided[source.Language]
	if !ok && source.Language == "pypy" {
		provided, ok = p.Admission.Provided["python"]
	}
	if !ok {
		provided = p.Admission.Provided[""]
	}
	l, ok := t.Lookup(source.Language)
	if ok && provided.Mixed {
		provided.Files = slices.DeleteFunc(slices.Clone(provided.Files), func(f spec.File) bool { return t.isForOthers(l, f.Name) })
	}
	if !ok || len(provided.Files) == 0 && provided.Entry == "" || len(source.Files) == 0 {
		return source
	}
	own := Source{Language: source.Language, Files: slices.Clone(source.Files), Entry: source.Entry}
	if provided.Mixed {
		own = l.beside(own, provided, p.Task.Signature == nil)
	} else if len(own.Files) == 1 {
		if own.Files[0].Name = cmp.Or(own.Files[0].Name, l.loneName()); own.Entry == "" && !provided.HasEntry {
			own.Entry = own.Files[0].Name
		}
	}
	own.Files = append(slices.DeleteFunc(own.Files, func(f spec.File) bool { return hasFile(provided.Files, f.Name) }), provided.Files...)
	return own
}

// IsCode says that a file is a source or a header of the language.
func (l *Language) IsCode(name string) bool {
	return l.isSource(name) || hasExtension(name, l.Companions)
}

func hasFile(files []spec.File, name string) bool {
	return slices.ContainsFunc(files, func(f spec.File) bool { return f.Name == name })
}

// isForOthers says that a file is code, but none that a build in l would take.
func (t *Table) isForOthers(l *Language, name string) bool {
	if path.Ext(name) == ".jar" {
		return !l.runsOnJVM()
	}
	// A project in C++ may have C in it, but a problem that provides both means them apart.
	own := l.isSource(name) || l.isText(name) && path.Ext(name) != ".c"
	return !own && slices.ContainsFunc(t.Languages(), func(other *Language) bool { return other.isText(name) })
}

// beside names a solution's files as the provided ones expect, and chooses the entry.
func (l *Language) beside(own Source, provided spec.Provided, isProgram bool) Source {
	wrapper := commonFolder(own)
	own.Entry = strings.TrimPrefix(own.Entry, wrapper)
	for i := range own.Files {
		own.Files[i].Name = strings.TrimPrefix(own.Files[i].Name, wrapper)
	}
	if len(own.Files) == 1 {
		own.Files[0].Name = l.nameBeside(own.Files[0], provided)
		own.Entry = own.Files[0].Name
	} else if i := slices.IndexFunc(own.Files, func(f spec.File) bool { return l.isSource(f.Name) && strings.EqualFold(stem(f.Name), provided.Entry) }); i >= 0 {
		own.Entry = own.Files[i].Name
	}
	if !isProgram {
		return own
	}
	hasMain := func(f spec.File) bool { return l.isSource(f.Name) && l.Main.regexp().Match(l.code(f.Data)) }
	start := slices.IndexFunc(provided.Files, func(f spec.File) bool {
		return l.isSource(f.Name) && strings.EqualFold(f.Name, "main"+path.Ext(f.Name))
	})
	if start < 0 && (l.hasOneMain() || !slices.ContainsFunc(own.Files, hasMain)) {
		start = slices.IndexFunc(provided.Files, hasMain)
	}
	if start >= 0 {
		own.Entry = provided.Files[start].Name
		for i, f := range own.Files {
			own.Files[i].Data = l.withoutMain(f)
		}
	} else if y, err := arrange(l, own); own.Entry == "" && err == nil && y.findEntry([]*regexp.Regexp{l.Main.regexp()}) == nil {
		own.Entry = y.own[y.entry]
	}
	return own
}

// hasOneMain says that a source with a main cannot serve as a library.
func (l *Language) hasOneMain() bool { return slices.Contains([]string{"c", "cpp", "go"}, l.Family) }

// withoutMain renames the main with which a student has tried the code.
func (l *Language) withoutMain(f spec.File) []byte {
	if !l.isSource(f.Name) || !l.hasOneMain() {
		return f.Data
	}
	y := &layout{lang: l, entry: f.Name, files: map[string][]byte{f.Name: text.Clean(f.Data)}}
	y.renameMain("gavel_own_main")
	return y.files[f.Name]
}

// nameBeside names a solution's only file: by what the provided files import, whatever
// it was handed in as.
func (l *Language) nameBeside(f spec.File, provided spec.Provided) string {
	var imported []string
	for _, other := range provided.Files {
		if l.isText(other.Name) {
			imported = append(imported, l.importedWords(l.withoutComments(other.Data))...)
		}
	}
	extension := l.Extensions[0]
	if l.isText(f.Name) {
		extension = path.Ext(f.Name)
	}
	for _, module := range []string{provided.Module, "solution", stem(f.Name)} {
		if slices.Contains(imported, module) && !hasFile(provided.Files, module+extension) {
			return module + extension
		}
	}
	// A file named random.py would import itself.
	if !l.isText(f.Name) || hasFile(provided.Files, f.Name) || l.Main == "" && slices.Contains(l.importedWords(f.Data), stem(f.Name)) {
		return l.loneName()
	}
	return f.Name
}

func (l *Language) withoutComments(source []byte) []byte {
	if l.Comment == "" {
		return source
	}
	return compiled(`(?m)^[ \t]*`+regexp.QuoteMeta(l.Comment)+`.*`).ReplaceAll(source, nil)
}

func (l *Language) runsOnJVM() bool { return l.Family == "java" || l.family().runtime == "java" }

// jars returns the class path of the libraries among the files.
func (y *layout) jars() string {
	isOther := func(name string) bool { return !y.lang.runsOnJVM() || path.Ext(name) != ".jar" }
	return strings.Join(slices.DeleteFunc(y.names(), isOther), ":")
}
