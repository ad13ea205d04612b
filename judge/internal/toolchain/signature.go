package toolchain

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/value"
)

// signature is a problem's functions or class in one language, as templates see it.
// See funcs for what they can call.
type signature struct {
	driver
	// Class says that the first of Functions is the constructor, named like the class.
	Class     bool
	Functions []*function
	// Shapes has each shape that is used, at any depth, once and after those inside it.
	// Records has the records among them. Nodes has one linked or bintree for each name
	// of a node's type.
	Shapes, Records, Nodes []*value.Shape

	// Entry is the name of the author's file, without its folder.
	Entry string
	// A family that reads the source may set these: the driver's import path, and what
	// the source lacks for the calls.
	Import, Declarations string

	// code is the sources without comments and literals. A starter has none.
	code  []byte
	words []string
	// definitions is the folder's shared.tmpl, which all its templates can use, and shared has it parsed.
	definitions []byte
	shared      *template.Template
}

// function is a function, a constructor or a method.
type function struct {
	// Index is the word that starts its calls on the wire.
	Index int
	Name  string
	// Names are the spellings that it is looked for under, its own first.
	Names       []string
	Constructor bool
	Params      []*param
	// Returns is void for a constructor, and where InPlace is set: the argument that the
	// driver writes after the call. Result is the shape of what it writes in any case.
	Returns, Result *value.Shape
	InPlace         *param
	// Raises says that some case expects an error, which a starter may have to allow for.
	Raises bool
	// Call is the spelling or expression by which the driver calls it. It is empty for
	// one that the source lacks, if Declares or the family has looked.
	Call string
}

type param struct {
	Index int
	// Name is safe in every language.
	Name  string
	Shape *value.Shape
	// Prefix stands before the argument, such as the & of a borrow.
	Prefix string
	// Type is the source's own, where a family has found that it differs from the usual.
	Type string
}

func (l *Language) newSignature(declared *value.Signature) (_ *signature, err error) {
	if !l.HasDriver() {
		return nil, &CompileError{l.Name + " cannot answer a problem that asks for a function"}
	}
	s := &signature{Class: declared.Class}
	if s.driver, err = l.readDriver(); err != nil {
		return nil, err
	}
	// These are reserved in some language, and a setter might well call a parameter so.
	keywords := strings.Fields(string(embedded("keywords.txt")) + " " + s.Keywords)
	for i, d := range declared.Functions {
		f := &function{Index: i, Name: d.Name, Names: s.spellings(d.Name), Constructor: s.Class && i == 0, Raises: d.Raises, Call: d.Name}
		for i, shape := range d.Params.Shapes() {
			name := d.Params.Params()[i].Name
			if slices.Contains(keywords, name) {
				name += "_"
			}
			f.Params = append(f.Params, &param{Index: i, Name: name, Shape: s.add(shape)})
		}
		f.Result = s.add(d.Result.Shape())
		if f.Returns = f.Result; d.InPlace >= 0 {
			f.InPlace, f.Returns = f.Params[d.InPlace], s.add(&value.Shape{Kind: value.VoidShape})
		}
		s.Functions = append(s.Functions, f)
	}
	if lacks := s.lacking(); lacks != "" {
		return nil, &CompileError{fmt.Sprintf("this problem is not offered in %s: it needs %s, which gavel cannot express in that language", l.Name, lacks)}
	}
	s.words = declared.Words(s.spellings)
	s.definitions = embedded(l.familyFile("shared.tmpl"))
	return s, nil
}

// Methods are the functions, less a constructor.
func (s *signature) Methods() []*function {
	if s.Class {
		return s.Functions[1:]
	}
	return s.Functions
}

// add enters a shape and all inside it in the lists.
func (s *signature) add(shape *value.Shape) *value.Shape {
	for _, part := range shape.Parts() {
		s.add(part)
	}
	if slices.ContainsFunc(s.Shapes, func(known *value.Shape) bool { return shapeID(known) == shapeID(shape) }) {
		return shape
	}
	switch s.Shapes = append(s.Shapes, shape); shape.Kind {
	case value.RecordShape:
		s.Records = append(s.Records, shape)
	case value.LinkedShape, value.TreeShape:
		s.Nodes = append(s.Nodes, shape)
	}
	return shape
}

// shapeID is an identifier that only equal shapes share, such as MapStringListInt.
func shapeID(shape *value.Shape) string {
	if shape.Name != "" {
		return shape.Name
	}
	id := pascalCase(string(shape.Kind))
	if shape.Kind == value.TupleShape && len(shape.Fields) > 2 {
		id += fmt.Sprint(len(shape.Fields))
	}
	return id + strings.Join(each.Map(shape.Parts(), shapeID), "")
}

// typeName is the name of a record or of a node's type. Where a problem has nodes of
// several types, all but the first have theirs at the end: ListNodeString.
func (s *signature) typeName(shape *value.Shape) string {
	name := map[value.ShapeKind]string{value.LinkedShape: "ListNode", value.TreeShape: "TreeNode"}[shape.Kind]
	first := slices.IndexFunc(s.Nodes, func(node *value.Shape) bool { return node.Kind == shape.Kind })
	if first >= 0 && shapeID(s.Nodes[first]) != shapeID(shape) {
		name += shapeID(shape.Elem)
	}
	return cmp.Or(name, shapeID(shape))
}

func (s *signature) inSet(shape *value.Shape) bool {
	return slices.ContainsFunc(s.Shapes, func(outer *value.Shape) bool {
		holds := slices.ContainsFunc(outer.Parts(), func(part *value.Shape) bool { return shapeID(part) == shapeID(shape) })
		return holds && (outer.Kind == value.SetShape || s.inSet(outer))
	})
}

// definition returns the offsets of the match of Defines for the type of a shape, or nil.
func (s *signature) definition(shape *value.Shape) []int {
	return regexp.MustCompile(strings.ReplaceAll(s.Defines, "{name}", s.typeName(shape))).FindIndex(s.code)
}

func (s *signature) fieldName(record *value.Shape, name string) string {
	var fields []byte
	if at := s.definition(record); at != nil && s.code[at[0]] == '}' { // C's typedef has the name last.
		fields = s.code[bytes.LastIndexByte(s.code[:at[0]], '{')+1 : at[0]]
	} else if at != nil {
		fields = block(s.code, at[0]+bytes.IndexByte(s.code[at[0]:], '{')+1)
	}
	return narrow(s.spellings(name), func(own string) bool { return regexp.MustCompile(wordPattern(own)).Match(fields) })[0]
}

func (d *driver) identifier(name string) string {
	if slices.Contains(strings.Fields(d.Keywords), name) {
		return name + "_"
	}
	return name
}

func (d *driver) spellings(name string) []string { return each.Map(spellings(name), d.identifier) }

func (s *signature) spell(forms map[value.ShapeKind]string, shape *value.Shape) (string, error) {
	form, ok := forms[shape.Kind]
	if !ok {
		form = s.Types[shape.Kind]
	}
	if !strings.Contains(form, "{{") {
		return form, nil
	}
	spelled, err := s.render([]byte(form), shape)
	return string(spelled), err
}

// funcs are what templates can call:
//
//	type SHAPE, zero SHAPE  its spelling in Types or Zeros
//	spell TABLE SHAPE       its spelling in that table of Spell
//	name SHAPE              Point, ListNode or TreeNode; for any other shape its id
//	id SHAPE                see shapeID
//	has KIND                whether the signature has a shape of the kind
//	inSet SHAPE             whether some set holds the shape, at any depth
//	field RECORD NAME       the spelling of a field in the source's own type, or else the name
//	defines NAME            whether the source defines the type, by Defines
//	matches PATTERN         whether the source, less comments and literals, has a match
//	ident NAME              the name, with "_" after a keyword
//	spellings NAME          all that a function or a field is looked for under
//	snake, camel, pascal    a name in that style
//	without PART TEXT       the text less each such part
//	dict KEY VALUE ...      a map, to give a template several values
//	add A B                 a sum
func (s *signature) funcs() template.FuncMap {
	return template.FuncMap{
		"type":  func(shape *value.Shape) (string, error) { return s.spell(s.Types, shape) },
		"zero":  func(shape *value.Shape) (string, error) { return s.spell(s.Zeros, shape) },
		"spell": func(table string, shape *value.Shape) (string, error) { return s.spell(s.Spell[table], shape) },
		"name":  s.typeName,
		"id":    shapeID,
		"has": func(kind value.ShapeKind) bool {
			return slices.ContainsFunc(s.Shapes, func(shape *value.Shape) bool { return shape.Kind == kind })
		},
		"inSet":     s.inSet,
		"field":     s.fieldName,
		"defines":   func(name string) bool { return s.Defines != "" && s.matchesName(s.Defines, name) },
		"matches":   func(expr string) (bool, error) { return regexp.Match(expr, s.code) },
		"ident":     s.identifier,
		"spellings": s.spellings,
		"snake":     snakeCase,
		"camel":     camelCase,
		"pascal":    pascalCase,
		"without":   func(part, text string) string { return strings.ReplaceAll(text, part, "") },
		"dict": func(pairs ...any) map[any]any {
			dict := map[any]any{}
			for pair := range slices.Chunk(pairs, 2) {
				dict[pair[0]] = pair[1]
			}
			return dict
		},
		"add": func(a, b int) int { return a + b },
	}
}

// render fills in a template. A signature without functions serves a program's starter.
func (s *signature) render(source []byte, data any) (_ []byte, err error) {
	if s.shared == nil {
		if s.shared, err = template.New("shared").Funcs(s.funcs()).Parse(string(s.definitions)); err != nil {
			return nil, err
		}
	}
	// Its name, which errors quote, lets a spelling be parsed once.
	name := fmt.Sprintf("%.30q %08x", source, crc32.ChecksumIEEE(source))
	t := s.shared.Lookup(name)
	if t == nil {
		if t, err = s.shared.New(name).Parse(string(source)); err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	err = t.Execute(&out, data)
	return out.Bytes(), err
}
