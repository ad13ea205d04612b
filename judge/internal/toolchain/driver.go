package toolchain

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/value"
)

// driver is a folder's driver.toml. Every file of the driver folder beside it is
// put next to the entry; one that ends in .tmpl is a template of a function.
type driver struct {
	// Entry is the file that the program then starts in, if not the author's.
	Entry string
	// Append is a template that is added to the end of the author's entry.
	Append string
	// RenameMain is what the entry's own main is called, so that the driver's can stand.
	RenameMain string `toml:"rename_main"`
	// Args go before the caller's. {entry} is the author's file, {names} the function's
	// spellings, {depth} the depth of lists in its result, and {types} an argument
	// for each parameter: a "[" for each depth of list, then i, l, f, b or s.
	Args []string
	// Noise matches what a compiler says of the driver because of the author's error.
	Noise pattern
	// WrongSignature matches a compiler's refusal to call the function.
	WrongSignature pattern `toml:"wrong_signature"`
	// Types and Zeros spell each shape and a value of it. {elem} is the elements' type.
	Types, Zeros map[value.ShapeKind]string
}

// HasDriver says that the language can answer a function-style problem.
func (l *Language) HasDriver() bool { return embedded(l.familyFile("driver.toml")) != nil }

func (d *driver) spell(forms map[value.ShapeKind]string, s value.Shape) string {
	if s.Elem == nil {
		return forms[s.Kind]
	}
	return strings.ReplaceAll(forms[s.Kind], "{elem}", d.spell(d.Types, *s.Elem))
}

// function is a problem's function in one language, as templates see it.
type function struct {
	driver
	Name    string
	Params  []param
	Returns value.Shape
	// Names are the spellings that it is looked for under, its own first.
	Names []string

	// Entry is the name of the author's file, without its folder.
	Entry string
	// A family that reads the source sets these: the expression for the function,
	// the driver's import path, and what the source lacks for the call.
	Call, Import, Declarations string
}

type param struct {
	Name  string
	Shape value.Shape
	// Prefix stands before the argument, such as the & of a borrow.
	Prefix string
}

func (l *Language) newFunction(s *value.Signature) (*function, error) {
	if !l.HasDriver() {
		return nil, &CompileError{l.Name + " cannot answer a problem that asks for a function"}
	}
	f := &function{Name: s.Name, Returns: s.Returns.Shape(), Names: spellings(s.Name), Call: s.Name}
	// These are reserved in some language, and a setter might well call a parameter so.
	keywords := strings.Fields(string(embedded("keywords.txt")))
	for i, shape := range s.Shapes() {
		name := s.Params.Params()[i].Name
		if slices.Contains(keywords, name) {
			name += "_"
		}
		f.Params = append(f.Params, param{Name: name, Shape: shape})
	}
	return f, toml.Unmarshal(embedded(l.familyFile("driver.toml")), &f.driver)
}

// stageFunction readies the files of a function and its driver.
func (j *job) stageFunction(s *value.Signature) (err error) {
	if j.function, err = j.lang.newFunction(s); err != nil {
		return err
	}
	j.explain = j.function.explain
	if err := j.stage(j.lang.family().function, functionMarks(j.function.Names)...); err != nil {
		return err
	}
	return j.addDriver()
}

func (j *job) addDriver() error {
	f, folder := j.function, path.Dir(j.entry)
	f.Entry = path.Base(j.entry)
	if f.RenameMain != "" {
		j.renameMain(f.RenameMain)
	}
	if f.Append != "" {
		text, err := render(embedded(j.lang.familyFile(f.Append)), f, f)
		if err != nil {
			return err
		}
		j.files[j.entry] = slices.Concat(j.files[j.entry], text)
	}
	if f.driver.Entry != "" {
		j.start = path.Join(folder, f.driver.Entry)
	}
	j.args = f.args(j.entry)
	root := "languages/" + j.lang.familyFile("driver")
	return fs.WalkDir(folders, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil // A driver may have no files to add.
		}
		target, isTemplate := strings.CutSuffix(path.Join(folder, name[len(root):]), ".tmpl")
		if j.files[target], err = folders.ReadFile(name); isTemplate {
			j.files[target], err = render(j.files[target], f, f)
		}
		return err
	})
}

func (f *function) args(entry string) []string {
	types := each.Map(f.Params, func(p param) string { return shapeCode(p.Shape) })
	depth := fmt.Sprint(strings.Count(shapeCode(f.Returns), "["))
	return variables{"{entry}": {entry}, "{names}": {strings.Join(f.Names, ",")}, "{depth}": {depth}, "{types}": types}.expand(f.Args)
}

func shapeCode(s value.Shape) string {
	if s.Elem != nil {
		return "[" + shapeCode(*s.Elem)
	}
	return string(s.Kind[:1])
}

// explain rewrites a compile error that the driver has a part in.
func (f *function) explain(message string) string {
	own := f.Noise.regexp().ReplaceAllString(message, "")
	if own != message && strings.Contains(own, "error") {
		return strings.TrimSpace(own)
	}
	if !f.WrongSignature.regexp().MatchString(message) {
		return message
	}
	types := each.Map(f.Params, func(p param) string { return f.spell(f.Types, p.Shape) })
	return fmt.Sprintf("the function does not have the problem's signature: its parameters should be (%s), and its result %s",
		strings.Join(types, ", "), f.spell(f.Types, f.Returns))
}

func (f *function) notFound() error {
	return &CompileError{fmt.Sprintf("no function named %s was found, at the top level or in a class Solution", strings.Join(f.Names, " or "))}
}
