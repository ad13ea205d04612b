package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/value"
)

// This file finds and builds the functions of C and C++. Their drivers include the entry.

// cSource is the code of a submission in C or C++.
type cSource struct {
	// visible is the entry and what it includes, and all is every file.
	visible, all []byte
}

// stageCSource chooses the units, and defines the types that the source leaves out.
func stageCSource(j *job) (source cSource, err error) {
	if err := stageC(j); err != nil {
		return source, err
	}
	for _, name := range each.Filter(j.names(), j.lang.isText) {
		source.all = append(append(source.all, j.code(name)...), '\n')
	}
	visible := j.withIncluded(j.entry, map[string]bool{})
	source.visible = bytes.Join(each.Map(visible, j.code), nil)
	j.signature.code = source.visible
	err = j.defineTypes(visible)
	j.unedited = j.files[j.entry]
	return source, err
}

// withIncluded returns a file after the submission's files that it includes, at any depth.
func (y *layout) withIncluded(name string, seen map[string]bool) (names []string) {
	if seen[name] {
		return nil
	}
	seen[name] = true
	for _, header := range includes(y.files[name]) {
		found := each.Filter(y.names(), func(other string) bool {
			return other == path.Join(path.Dir(name), header) || strings.HasSuffix("/"+other, "/"+header)
		})
		for _, other := range found {
			names = append(names, y.withIncluded(other, seen)...)
		}
	}
	return append(names, name)
}

// defineTypes puts each type that the source lacks before the source. One that holds a
// type of the source's own goes just after that, and on its last line.
func (j *job) defineTypes(visible []string) error {
	s := j.signature
	// A type is complete at an offset of the visible code.
	complete, after := map[string]int{}, map[int]string{}
	for _, shape := range s.Shapes {
		if own := s.definition(shape); own != nil {
			complete[shapeID(shape)] = statementEnd(s.code, own[0])
			continue
		}
		at := 0
		for _, part := range shape.Parts() {
			at = max(at, complete[shapeID(part)])
		}
		text, err := s.render([]byte(`{{template "definition" .}}`), shape)
		if err != nil {
			return err
		}
		complete[shapeID(shape)], after[at] = at, after[at]+strings.ReplaceAll(string(text), "\n", " ")
	}
	s.Declarations = after[0]
	start := 0
	for _, name := range visible {
		size := len(j.files[name])
		for at := size; at > 0; at-- {
			if text := after[start+at]; text != "" {
				j.files[name] = splice(j.files[name], at, at, text)
			}
		}
		start += size
	}
	return nil
}

// statementEnd returns the offset after the first semicolon from start that is in no braces.
func statementEnd(code []byte, start int) int {
	if end := outermost(code[start:], compiled(`;`)); end != nil {
		return start + end[1]
	}
	return len(code)
}

// implements says that a function that is declared also has a body, so that it can be
// linked. For a problem's only function that is left to the linker.
func (c cSource) implements(s *signature, name string) bool {
	return len(s.Functions) == 1 || regexp.MustCompile(wordPattern(name)+`\s*(?:=|\((?:[^;{}]|\{\})*\{)`).Match(c.all)
}

// stageCppFunctions sets each function's Call to its qualified name.
func stageCppFunctions(j *job) error {
	source, err := stageCSource(j)
	if err != nil {
		return err
	}
	j.editRecursiveLambdas()
	s, classes := j.signature, []string{"Solution"}
	if s.Class {
		classes = s.Functions[0].Names
	}
	heading := regexp.MustCompile(`\b(class|struct)\s+` + wordPattern(classes...) + `\s*((?:final|:)[^;{]*)?\{`)
	var class string
	var members []byte
	inherits := false
	if match := heading.FindSubmatchIndex(source.visible); match != nil {
		class, members, inherits = string(source.visible[match[4]:match[5]]), block(source.visible, match[1]), s.Class && match[6] >= 0
	} else if s.Class {
		return s.notFound()
	}
	err = s.find(func(f *function, name string) bool {
		declaration := regexp.MustCompile(wordPattern(name) + `\s*[(=]`)
		switch {
		case f.Constructor:
			f.Call = class
		case !source.implements(s, name):
		case outermost(members, declaration) != nil || inherits && declaration.Match(source.visible):
			f.Call = class + "::" + name
		case !s.Class && outermost(source.visible, declaration) != nil:
			f.Call = "::" + name
		}
		return f.Call != ""
	})
	// A forgotten "public:" is harmless.
	if match := heading.FindSubmatchIndex(j.code(j.entry)); match != nil {
		j.files[j.entry] = splice(j.files[j.entry], match[2], match[3], "struct")
	}
	return err
}

// editRecursiveLambdas writes them as the driver's recursive.hpp wants, in as many columns,
// and undoes that in the lines that an error quotes.
func (j *job) editRecursiveLambdas() {
	source := slices.Clone(j.files[j.entry])
	for _, match := range compiled(`=(\s*\[[^\]\n]*\]\s*\(\s*)this\s+auto\b`).FindAllSubmatchIndex(j.code(j.entry), -1) {
		copy(source[match[2]:], "~"+string(source[match[2]:match[3]])+"   ")
	}
	j.files[j.entry], j.unedited = source, source
	j.explain = func(message string) string {
		return j.signature.explain(compiled(`=~(\s*\[[^\]\n]*\]\s*\(\s*)   (\s+auto\b)`).ReplaceAllString(message, "=${1}this$2"))
	}
}

// stageCFunctions finds the functions. Those of a class start with its name, in any case
// and with any underscores: lRUCacheCreate, lru_cache_get.
func stageCFunctions(j *job) error {
	source, err := stageCSource(j)
	if err != nil {
		return err
	}
	s := j.signature
	j.units = append(j.units, path.Join(path.Dir(j.entry), "gavel_driver.c"))
	loosely := func(name string) string {
		return strings.Join(strings.Split(strings.ReplaceAll(name, "_", ""), ""), "_?")
	}
	err = s.find(func(f *function, name string) bool {
		pattern := wordPattern(name)
		if f.Constructor {
			pattern = `(?i)\b(` + loosely(name) + `_?(?:create|new))`
		} else if s.Class {
			pattern = `(?i)\b(` + loosely(s.Functions[0].Name+f.Name) + `)`
		}
		match := outermost(source.visible, regexp.MustCompile(pattern+`\s*\(`))
		if match == nil || !source.implements(s, string(source.visible[match[2]:match[3]])) {
			return false
		}
		f.Call = string(source.visible[match[2]:match[3]])
		if params := parameters(source.visible[match[1]:]); s.Class && !f.Constructor {
			readCParams(f, params[1:])
		} else {
			readCParams(f, params)
		}
		return true
	})
	if first := s.Functions[0]; s.Class && first.Call == "" {
		return &CompileError{"no function named " + camelCase(first.Name) + "Create was found"}
	} else if err != nil {
		return &CompileError{"no function named " + strings.Join(s.soughtNames(), " or ") + " was found"}
	}
	return nil
}

// readCParams notes a struct that is taken by its address, and an array that C would
// refuse only for a const or for int64_t.
func readCParams(f *function, texts []string) {
	for _, p := range f.Params {
		if len(texts) == 0 {
			return
		}
		stars := len(compiled(`[*\[]`).FindAllString(texts[0], -1))
		isInt64 := p.Shape.Has(value.LongShape) && compiled(`\b(?:u?int64_t|long)\b`).MatchString(texts[0])
		if p.Shape.Fields != nil && stars > 0 {
			p.Prefix = "&"
		} else if stars == cPointers(p.Shape) && (stars > 0 && isInt64 || stars > 1 && strings.Contains(texts[0], "const")) {
			p.Prefix = "(void*)"
		}
		texts = texts[min(1+listDepth(p.Shape), len(texts)):]
	}
}

// cPointers counts the stars in the C type of a shape.
func cPointers(shape *value.Shape) int {
	switch shape.Kind {
	case value.StringShape, value.LinkedShape, value.TreeShape:
		return 1
	case value.OptionShape:
		return max(1, cPointers(shape.Elem))
	case value.ListShape, value.SetShape:
		return 1 + cPointers(shape.Elem)
	}
	return 0
}

// listDepth counts the lists or sets that stand directly in each other.
func listDepth(shape *value.Shape) int {
	if shape == nil || shape.Kind != value.ListShape && shape.Kind != value.SetShape {
		return 0
	}
	return 1 + listDepth(shape.Elem)
}

func compileCFunctions(ctx context.Context, j *job) error {
	return j.compileWithImports("imports.h", true, func(bool) error { return compileC(ctx, j) })
}

// compileCppFunctions starts without the imports unless the source seems to need them,
// since they are slow to read where they cannot be precompiled.
func compileCppFunctions(ctx context.Context, j *job) error {
	needed := includes(j.files[j.entry]) == nil && (j.signature.Class || compiled(`\b(?:Solution|vector|string)\b`).Match(j.signature.code))
	return j.compileWithImports("imports.hpp", needed, func(imported bool) error {
		if imported && len(j.units) == 1 && !j.shadowsLibrary() {
			return j.compileCppAfter(ctx, wholeLibrary)
		}
		return compileCpp(ctx, j)
	})
}

// undeclared matches what GCC and Clang say of a name that lacks its header or namespace.
const undeclared = `not (?:been )?declared|undeclared|does not name a|is not a member of|incomplete type|` +
	`no (?:template|member|type) named|unknown type name|undefined template|before .<. token`

// compileWithImports compiles with the headers that LeetCode's solutions take for granted
// and without, since a source may need them or may use their names for things of its own.
// Where both fail, the error is that of the first.
func (j *job) compileWithImports(file string, first bool, compile func(imported bool) error) error {
	file = path.Join(path.Dir(j.entry), "gavel_driver", file)
	imports := map[bool][]byte{true: j.files[file]}
	attempt := func(imported bool) error {
		j.files[file] = imports[imported]
		return compile(imported)
	}
	err := attempt(first)
	refusal, refused := errors.AsType[*CompileError](err)
	if !refused || refusal.stopped() {
		return err
	}
	if first || compiled(undeclared).MatchString(refusal.Message) {
		other := attempt(!first)
		if _, refused := errors.AsType[*CompileError](other); !refused {
			return other
		}
	}
	// The edits for the driver would show in the lines that the compiler quotes.
	if bytes.Equal(j.unedited, j.files[j.entry]) || !compiled(`\|.*\bstruct\b|main_`).MatchString(j.explain(refusal.Message)) {
		return err
	}
	j.files[j.entry] = j.unedited
	return cmp.Or(attempt(first), err)
}
