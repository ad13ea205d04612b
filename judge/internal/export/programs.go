package export

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

//go:embed support/*.py support/*.sh support/*.tmpl
var support embed.FS

func supportFile(name string) string {
	data, _ := support.ReadFile("support/" + name) // it is embedded
	return string(data)
}

// withSettings returns one of our Python programs with the data that it works from.
func withSettings(name string, settings any) (string, error) {
	data, err := json.MarshalIndent(settings, "", " ")
	// No string of JSON holds a newline or ends with three quotes, so a raw string keeps it whole.
	return strings.Replace(supportFile(name), `SETTINGS = "{}"`, `SETTINGS = r"""`+"\n"+string(data)+"\n"+`"""`, 1), err
}

// languageCode returns the format's code for a language, or "" if it has none.
func languageCode(id string) string {
	const same = "bash c cpp csharp d go haskell java javascript kotlin lisp lua ocaml pascal perl php prolog python2 ruby rust scala typescript"
	if slices.Contains(strings.Fields(same), id) {
		return id
	}
	return map[string]string{"python": "python3", "pypy": "python3"}[id]
}

// scripts is the language of a folder that has its own build or run script.
const scripts = "scripts"

// builders has the languages that support/build.sh knows, each with what it needs beyond
// the tools that the format promises.
var builders = map[string]string{
	scripts: "", "c": "", "cpp": "", "python3": "", "bash": "bash", "go": "go", "java": "javac",
	"javascript": "node", "python2": "python2", "ruby": "ruby", "rust": "rustc",
}

var unfitInName = lazy.Regexp(`^[.-]+|[^a-zA-Z0-9_.-]+`)

// fileName returns a name that the format allows.
func fileName(name string) string {
	const maxLength = 100
	name = strings.Trim(unfitInName().ReplaceAllString(name, "-"), "-")
	return cmp.Or(strings.TrimLeft(name[max(0, len(name)-maxLength):], ".-"), "unnamed")
}

// unusedName returns a name for a new file or folder in dir.
func (e *exporter) unusedName(dir, wanted string) string {
	wanted = fileName(wanted)
	taken := map[string]bool{}
	for name := range e.files {
		if below, ok := strings.CutPrefix(name, dir+"/"); ok {
			first, _, _ := strings.Cut(below, "/")
			taken[strings.ToLower(first)] = true
		}
	}
	name, extension := wanted, path.Ext(wanted)
	for n := 2; taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, extension), n, extension)
	}
	return name
}

// program is one of the author's, with its sources.
type program struct {
	name string
	toolchain.Source
}

// read needs no toolchain, so a program that cannot run here still goes along.
func (e *exporter) read(from *spec.Program) (_ program, err error) {
	languages := e.preparer.Env.Languages
	source := toolchain.Source{Language: from.Language, Files: from.Files, Entry: from.Entry}
	if from.Files == nil {
		if source, err = languages.ReadProgram(from.Path); err != nil {
			return program{}, &spec.Fault{Where: e.p.File, What: err.Error(), Hint: "paths are relative to this file"}
		}
	} else if language, err := languages.Detect(from.Files); from.Language == "" && err == nil {
		source.Language = language.ID
	}
	return e.newProgram(path.Base(from.Path), source), nil
}

// newProgram cleans the code as gavel does before a build.
func (e *exporter) newProgram(name string, source toolchain.Source) program {
	if language, known := e.preparer.Env.Languages.Lookup(source.Language); known {
		source.Files = each.Map(source.Files, func(f spec.File) spec.File {
			if language.IsCode(f.Name) {
				f.Data = text.Clean(f.Data)
			}
			return f
		})
	}
	return program{name, source}
}

// isFlat says that the format's tools take the files under their own names.
func (p program) isFlat() bool {
	return !slices.ContainsFunc(p.Files, func(f spec.File) bool { return fileName(f.Name) != f.Name })
}

// includeFlags let an #include find a header in any folder, as gavel's builds do.
func (p program) includeFlags() (flags []string) {
	if p.Language != "c" && p.Language != "cpp" {
		return nil
	}
	for _, f := range p.Files {
		for dir := path.Dir(f.Name); dir != "."; dir = path.Dir(dir) {
			if base := path.Base(dir); base == "include" || base == "inc" {
				flags = append(flags, "-I./"+dir)
			} else {
				flags = append(flags, "-iquote./"+dir)
			}
		}
	}
	return each.Distinct(flags)
}

// mentions searches the program's own code, and not the library that it may use.
func (p program) mentions(pattern string) bool {
	return slices.ContainsFunc(p.Files, func(f spec.File) bool {
		return path.Base(f.Name) != "testlib.h" && lazy.Regexp(pattern)().Match(f.Data)
	})
}

// sources returns the names of the files that a compiler gets, the entry first.
func (e *exporter) sources(p program) (names []string) {
	language, known := e.preparer.Env.Languages.Lookup(p.Language)
	for _, f := range p.Files {
		if known && slices.Contains(language.Extensions, path.Ext(f.Name)) {
			names = append(names, f.Name)
		}
	}
	entry := slices.IndexFunc(names, func(name string) bool {
		stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
		return name == p.Entry || p.Entry == "" && (stem == "main" || stem == "__main__")
	})
	if entry > 0 {
		names[0], names[entry] = names[entry], names[0]
	}
	return names
}

// standsAlone says that the format says how to build a validator, with no script of ours.
func (e *exporter) standsAlone(p program) bool {
	code := languageCode(p.Language)
	switch {
	case p.Language == scripts:
		return true
	case !p.isFlat():
		return false
	case code == "c" || code == "cpp":
		return true
	case e.legacy:
		_, buildable := builders[code]
		return !buildable || len(p.Files) == 1 && code != "python2" && code != "java"
	}
	return code == "python3" && len(p.Files) == 1
}

func (e *exporter) addFiles(dir string, files []spec.File) {
	for _, f := range files {
		e.files[path.Join(dir, f.Name)] = blob.Of(f.Data)
	}
}

// launch is what support/run.sh.tmpl needs.
type launch struct {
	// Command lies in the script's folder. Args come before the caller's, which are
	// dropped unless TakesArgs.
	Command, Args     string
	Python, TakesArgs bool
	// Valid, where set, has the exit codes that become 42, as a pattern of the shell.
	Valid string
}

// addBuilt adds a folder whose build script makes NAME/run of each program. The sources lie
// side by side until then, since BAPCtools takes no folder inside a program.
func (e *exporter) addBuilt(dir string, programs map[string]program, run launch) error {
	script := supportFile("build.sh") + "\n"
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		p := programs[name]
		code := cmp.Or(languageCode(p.Language), p.Language)
		if tool, known := builders[code]; !known {
			e.refuse("write it in C, C++ or Python 3", "%s: no script is known that builds a validator in %s", p.name, cmp.Or(p.Language, "its language"))
		} else if tool != "" {
			e.warn("%s needs %s on the judge, where the format promises only %s", p.name, tool, human.List([]string{"cc", "c++", "python3"}, "and"))
		}
		for _, f := range p.Files {
			stored := e.unusedName(dir, name+"-"+f.Name)
			e.files[path.Join(dir, stored)] = blob.Of(f.Data)
			script += words.Join([]string{"place", stored, name + "/source/" + f.Name}) + "\n"
		}
		script += words.Join(slices.Concat([]string{"compile", name, code}, e.sources(p), p.includeFlags())) + "\n"
	}
	e.addText(dir+"/build", script)
	var text strings.Builder
	err := template.Must(template.New("").Parse(supportFile("run.sh.tmpl"))).Execute(&text, run)
	e.addText(dir+"/run", text.String())
	return err
}

// addIncludes writes the files that are built with each submission.
func (e *exporter) addIncludes() error {
	languages := e.preparer.Env.Languages
	for _, id := range slices.Sorted(maps.Keys(e.p.Admission.Provided)) {
		provided := e.p.Admission.Provided[id]
		if !provided.Mixed && id != "" {
			e.addFiles("include/"+cmp.Or(languageCode(id), id), provided.Files)
			continue
		}
		common := provided.Files
		if provided.Mixed {
			common = each.Filter(common, func(f spec.File) bool {
				return path.Ext(f.Name) != ".jar" && !slices.ContainsFunc(languages.Languages(), func(l *toolchain.Language) bool { return l.IsCode(f.Name) })
			})
		}
		if !e.legacy {
			e.addFiles("include/default", common)
		}
		for _, language := range languages.Languages() {
			if _, own := e.p.Admission.Provided[language.ID]; !own && languageCode(language.ID) != "" {
				e.addIncludesFor(language, provided, len(common))
			}
		}
	}
	return nil
}

// addIncludesFor asks what the files make of a submission. A package adds them and no
// more, so it cannot rename the submission or take its main away.
func (e *exporter) addIncludesFor(language *toolchain.Language, provided spec.Provided, common int) {
	if e.p.Languages != nil && !slices.Contains(e.p.Languages, language.ID) {
		return
	}
	probe := spec.File{Name: "gavel_probe" + language.Extensions[0]}
	built := e.preparer.Env.Languages.WithProvided(toolchain.Source{Language: language.ID, Files: []spec.File{probe}}, e.p)
	added := built.Files[1:]
	switch {
	case provided.Mixed && len(added) > 0 && built.Entry != probe.Name:
		e.refuse("provide only headers, modules and data", "provide: the files in %s start the program or import the submission, and a package only lays them beside it", language.Name)
	case slices.ContainsFunc(added, func(f spec.File) bool { return path.Ext(f.Name) == ".jar" }):
		e.refuse("", "provide: a package has no way to put a jar on the class path")
	case len(added) > common || e.legacy:
		e.addFiles("include/"+languageCode(language.ID), added)
	}
}
