package toolchain

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"text/template"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

// glue is what the templates that join a function to its driver are given.
type glue struct {
	// Entry is what the glue imports, and Call the expression for the function.
	Entry, Call string
	Names       []string
	Params      []problem.Param
	// BorrowsParam has what stands before each argument in Rust, and LacksStruct
	// says that there is an impl Solution but no such struct.
	BorrowsParam []string
	LacksStruct  bool
}

// typeSpelling is how a language writes a problem's types, and a value of each.
type typeSpelling struct {
	// types and zeros are for int, long, float, bool, string and list. In the last,
	// T stands for the type of the elements.
	types, zeros [6]string
}

var typeSpellings = map[string]typeSpelling{
	"cpp":    {[6]string{"int", "long long", "double", "bool", "std::string", "std::vector<T>"}, [6]string{"0", "0", "0.0", "false", `""`, "{}"}},
	"go":     {[6]string{"int", "int64", "float64", "bool", "string", "[]T"}, [6]string{"0", "0", "0", "false", `""`, "nil"}},
	"java":   {[6]string{"int", "long", "double", "boolean", "String", "T[]"}, [6]string{"0", "0", "0.0", "false", `""`, "new T[] {}"}},
	"node":   {[6]string{"number", "bigint", "number", "boolean", "string", "T[]"}, [6]string{"0", "0n", "0", "false", `""`, "[]"}},
	"python": {[6]string{"int", "int", "float", "bool", "str", "list[T]"}, [6]string{"0", "0", "0.0", "False", `""`, "[]"}},
	"rust":   {[6]string{"i32", "i64", "f64", "bool", "String", "Vec<T>"}, [6]string{"0", "0", "0.0", "false", "String::new()", "Vec::new()"}},
}

func (s typeSpelling) spell(forms [6]string, t problem.Type) string {
	if i := slices.Index([]problem.Type{problem.Int, problem.Long, problem.Float, problem.Bool, problem.String}, t); i >= 0 {
		return forms[i]
	}
	return strings.Replace(forms[5], "T", s.spell(s.types, t.Elem()), 1)
}

// keywords are the words that some language with a driver reserves and that a
// setter might well call a parameter.
var keywords = strings.Fields(`and as assert async auto await bool box break case catch chan char class const continue def
	default defer del delete do double else enum except export extends false final finally float fn for from func function global go
	goto if impl import in int interface is lambda let long loop map match mod move mut namespace native new none nonlocal not null
	operator or package pass private protected pub public raise range ref register return select self short signed static struct super
	switch template this throw trait true try type union unsigned use using var void where while with xor yield`)

func render(name string, l *Language, data any) ([]byte, error) {
	s := typeSpellings[l.Family]
	t, err := template.New("").Funcs(template.FuncMap{
		"type":   func(t problem.Type) string { return s.spell(s.types, t) },
		"zero":   func(t problem.Type) string { return s.spell(s.zeros, t) },
		"isList": func(t problem.Type) bool { return t.Elem() != "" },
		"snake":  snakeCase,
		"camel":  camelCase,
		"noStd":  func(name string) string { return strings.ReplaceAll(name, "std::", "") },
		"name": func(name string) string {
			if slices.Contains(keywords, name) {
				return name + "_"
			}
			return name
		},
		// label puts a part's name in a string literal of any language.
		"label": func(part string) string { return compiled(`[^\pL\pN _.-]`).ReplaceAllString(part, "_") },
	}).ParseFS(embedded, name)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.ExecuteTemplate(&out, name[strings.LastIndex(name, "/")+1:], data)
	return out.Bytes(), err
}

// Starter returns the file that a contestant starts from.
func (l *Language) Starter(p *problem.Problem) (spec.File, error) {
	file := spec.File{Name: l.loneName(), Data: []byte(l.StarterSource)}
	if l.Family == "java" {
		file.Name = "Main.java"
	}
	switch {
	case p.Function == nil && l.StarterSource != "":
		return file, nil
	case p.Function != nil && !l.HasDriver():
		return spec.File{}, fmt.Errorf("%s cannot answer a problem that asks for a function", l.Name)
	case p.Function != nil && l.Family == "java":
		file.Name = "Solution.java"
	}
	for _, id := range []string{l.ID, cmp.Or(l.Like, l.ID), l.Family} {
		name := "starters/" + id + ".tmpl"
		if _, err := fs.Stat(embedded, name); err == nil {
			file.Data, err = render(name, l, struct {
				*problem.Problem
				Language string
			}{p, l.ID})
			return file, err
		}
	}
	return spec.File{}, fmt.Errorf("%s has no starter: give its row in %s the key \"starter\"", l.Name, tableFile)
}
