package toolchain

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/value"
)

// driver is a folder's driver.toml. Every file of the driver folder beside it is put
// next to the entry; one that ends in .tmpl is a template of a [signature]. What a
// driver reads and writes is described in package value, in wire.go.
type driver struct {
	// Entry is the file that the program then starts in, if not the author's.
	Entry string
	// Append is a template that is added to the end of the author's entry.
	Append string
	// RenameMain is what the entry's own main is called, so that the driver's can stand.
	RenameMain string `toml:"rename_main"`
	// Args go before the caller's. {entry} is the author's file, and {signature} has an
	// argument for each of value.Signature.Words.
	Args []string
	// Noise matches what a compiler says of the driver because of the author's error.
	Noise pattern
	// WrongSignature matches a compiler's refusal to call a function.
	WrongSignature pattern `toml:"wrong_signature"`
	// Declares matches the declaration of a function, and Defines that of a type, with
	// {name} for its name. They see the sources without comments and literals.
	Declares, Defines string
	// Keywords cannot name a function or a field, which then gets a "_" at its end.
	Keywords string
	// Errors are the language's own names of errors: only these bind in a case's raises.
	Errors string

	// Types and Zeros spell a shape of each kind and a value of it. Each is a template of
	// the shape. A problem is not offered where Types lacks one of its kinds.
	Types, Zeros map[value.ShapeKind]string
	// Spell has more such tables, such as one of boxed types. What they lack is in Types.
	Spell map[string]map[value.ShapeKind]string
	// Unhashable are the kinds that cannot stand in a set, at any depth.
	Unhashable []value.ShapeKind
	// Lacks may name the features that lacking lists.
	Lacks []string
}

// HasDriver says that the language can answer some function-style problems.
func (l *Language) HasDriver() bool { return embedded(l.familyFile("driver.toml")) != nil }

// drivers keeps each that has been read, since a board asks what they offer for every page.
var drivers sync.Map

func (l *Language) readDriver() (d driver, err error) {
	file := l.familyFile("driver.toml")
	if known, ok := drivers.Load(file); ok {
		return known.(driver), nil
	}
	if err = toml.Unmarshal(embedded(file), &d); err == nil {
		drivers.Store(file, d)
	}
	return d, err
}

// HasError reports whether the program's language has an error of that name.
func (p *Program) HasError(name string) bool { return slices.Contains(p.errors, name) }

// Offers returns a *CompileError where the language cannot express a signature.
func (l *Language) Offers(s *value.Signature) error {
	if s == nil {
		return nil
	}
	_, err := l.newSignature(s)
	return err
}

// lacking names something in the signature that the language does not have, or is empty.
func (s *signature) lacking() string {
	uses := map[string]bool{"exceptions": slices.ContainsFunc(s.Functions, func(f *function) bool { return f.Raises })}
	for _, shape := range s.Shapes {
		switch holdsList := listDepth(shape.Elem) > 0; {
		case listDepth(shape) > 2:
			uses["lists nested three deep"] = true
		case holdsList && shape.Kind == value.OptionShape:
			uses["a list that may be null"] = true
		case holdsList && (shape.Kind == value.LinkedShape || shape.Kind == value.TreeShape):
			uses["a node that holds a list"] = true
		case shape.Kind == value.TupleShape && len(shape.Fields) > 12:
			uses["a tuple of more than 12 values"] = true
		}
	}
	if i := slices.IndexFunc(s.Lacks, func(feature string) bool { return uses[feature] }); i >= 0 {
		return s.Lacks[i]
	}
	for _, shape := range s.Shapes {
		if _, ok := s.Types[shape.Kind]; !ok {
			return "the type " + string(shape.Kind)
		}
		for _, kind := range s.Unhashable {
			if shape.Kind == value.SetShape && shape.Elem.Has(kind) {
				return "a set that holds " + human.Article(string(kind))
			}
		}
	}
	return ""
}

// stageFunction readies the files of the functions and their driver.
func (j *job) stageFunction(declared *value.Signature) (err error) {
	if j.signature, err = j.lang.newSignature(declared); err != nil {
		return err
	}
	s, steps := j.signature, j.lang.family().function
	j.explain, j.steps, j.errors = s.explain, steps, strings.Fields(s.Errors)
	if err := j.findEntry(functionMarks(s.soughtNames())); err != nil {
		return err
	}
	s.Entry = path.Base(j.entry)
	for _, name := range j.sources() {
		s.code = append(append(s.code, j.code(name)...), '\n')
	}
	if s.Declares != "" {
		err = s.find(func(_ *function, name string) bool { return s.matchesName(s.Declares, name) })
	}
	if err == nil && steps.stage != nil {
		err = steps.stage(j)
	}
	if err != nil {
		return err
	}
	return j.addDriver()
}

func (s *signature) matchesName(expr, name string) bool {
	return regexp.MustCompile(strings.ReplaceAll(expr, "{name}", regexp.QuoteMeta(name))).Match(s.code)
}

// find gives each function the first of its names for which found says so, as its Call
// unless found sets that. It fails where the source has nothing to call.
func (s *signature) find(found func(f *function, name string) bool) error {
	for _, f := range s.Functions {
		f.Call = ""
		if i := slices.IndexFunc(f.Names, func(name string) bool { return found(f, name) }); i >= 0 && f.Call == "" {
			f.Call = f.Names[i]
		}
	}
	if !slices.ContainsFunc(s.Functions, func(f *function) bool { return f.Call != "" }) {
		return s.notFound()
	}
	return nil
}

// soughtNames are the spellings of the class, or of all the functions.
func (s *signature) soughtNames() (names []string) {
	for _, f := range s.Functions {
		if names = append(names, f.Names...); s.Class {
			break
		}
	}
	return names
}

func (s *signature) notFound() error {
	if s.Class {
		return &CompileError{fmt.Sprintf("no class named %s was found", s.Functions[0].Name)}
	}
	return &CompileError{fmt.Sprintf("no function named %s was found, at the top level or in a class Solution", strings.Join(s.soughtNames(), " or "))}
}

func (j *job) addDriver() error {
	s, folder := j.signature, path.Dir(j.entry)
	if s.RenameMain != "" {
		j.renameMain(s.RenameMain)
	}
	if s.Append != "" {
		text, err := s.render(embedded(j.lang.familyFile(s.Append)), s)
		if err != nil {
			return err
		}
		j.files[j.entry] = slices.Concat(j.files[j.entry], text)
	}
	if s.driver.Entry != "" {
		j.start = path.Join(folder, s.driver.Entry)
	}
	j.args = variables{"{entry}": {j.entry}, "{signature}": s.words}.expand(s.Args)
	root := "languages/" + j.lang.familyFile("driver")
	return fs.WalkDir(folders, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil // A driver may have no files to add.
		}
		target, isTemplate := strings.CutSuffix(path.Join(folder, name[len(root):]), ".tmpl")
		if j.files[target], err = folders.ReadFile(name); isTemplate {
			j.files[target], err = s.render(j.files[target], s)
		}
		return err
	})
}

// explain rewrites a compile error that the driver has a part in.
func (s *signature) explain(message string) string {
	own := s.Noise.regexp().ReplaceAllString(message, "")
	if own != message && strings.Contains(own, "error") {
		return strings.TrimSpace(own)
	}
	if !s.WrongSignature.regexp().MatchString(message) {
		return message
	}
	spell := func(shape *value.Shape) string {
		spelled, _ := s.spell(s.Types, shape) // The driver has been made of the same.
		return spelled
	}
	params := func(f *function) string {
		// A folder may define the template, where there is more to a parameter than its type.
		if text, err := s.render([]byte(`{{template "parameters" .}}`), f); err == nil {
			return string(text)
		}
		return strings.Join(each.Map(f.Params, func(p *param) string { return spell(p.Shape) }), ", ")
	}
	if f := s.Functions[0]; len(s.Functions) == 1 {
		return fmt.Sprintf("the function does not have the problem's signature: its parameters should be (%s), and its result %s", params(f), spell(f.Returns))
	}
	lines := []string{"a function does not have the problem's signature; the parameters and results should be:"}
	for _, f := range s.Functions {
		if lines = append(lines, fmt.Sprintf("  %s(%s)", f.Name, params(f))); f.Returns.Kind != value.VoidShape {
			lines[len(lines)-1] += " -> " + spell(f.Returns)
		}
	}
	return strings.Join(lines, "\n")
}
