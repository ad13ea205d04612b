package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/judge/internal/format"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

func loadDeclarations(t *testing.T) (all []*spec.Problem) {
	for _, file := range must(txtar.ParseFile("testdata/declarations.txtar")).Files {
		path := filepath.Join(t.TempDir(), "problem.toml")
		if err := os.WriteFile(path, slices.Concat(file.Data, []byte("case = [{ random = {} }]\n")), 0o644); err != nil {
			t.Fatal(err)
		}
		p, err := format.Load(path)
		if err != nil {
			t.Fatal(file.Name, err)
		}
		p.Slug, all = file.Name, append(all, p)
	}
	return all
}

var (
	word     = regexp.MustCompile(`[^ \n]+`)
	oddWords = strings.Fields(`null true True a é ab S # 1.5 .5 5. 1e1 1e999 nan 0x1 1_0 ٣ - +1 01 -0 2147483647 2147483648 -2147483649 9223372036854775807
		9223372036854775808 100000000000000000000000 100000000000000000000001` + " \xff")
)

// damage makes one small change to an input.
func damage(r *rand.Rand, input string) string {
	lines, words := slices.Collect(strings.Lines(input)), word.FindAllStringIndex(input, -1)
	if words == nil {
		return input + "1\n"
	}
	i, j, at, other := r.IntN(len(lines)), r.IntN(len(lines)), pick(r, words...), pick(r, words...)
	was := input[at[0]:at[1]]
	with := func(word string) string { return input[:at[0]] + word + input[at[1]:] }
	switch r.IntN(14) {
	case 0:
		return strings.Join(slices.Delete(lines, i, i+1), "")
	case 1:
		return strings.Join(slices.Insert(lines, pick(r, i, len(lines)), pick(r, lines[j], "\n")), "")
	case 2:
		lines[i], lines[j] = lines[j], lines[i]
		return strings.Join(lines, "")
	case 3:
		fields := strings.Fields(lines[i])
		slices.Reverse(fields)
		lines[j] = strings.Join(fields, " ") + "\n"
		return strings.Join(lines, "")
	case 4:
		return with(pick(r, oddWords...))
	case 5:
		return with(pick(r, was+" ", " "+was, was+"\t", was+"\n", "+"+was, "0"+was))
	case 6:
		return input[:max(0, at[0]-1)] + input[at[1]:]
	case 7:
		return with(was + pick(r, " ", "") + input[other[0]:other[1]])
	case 8:
		return with(input[other[0]:other[1]])
	}
	if n, err := strconv.Atoi(was); err == nil {
		return with(strconv.Itoa(n + pick(r, -2, -1, -1, 1, 1, 2)))
	}
	k := r.IntN(len(was))
	return with(was[:k] + pick(r, "", "a", "b", "c", "d", "S", ".", "2") + was[k+1:])
}

// TestDeclaredValidatorAgreesWithGavel holds the validator to this: it accepts an input if
// gavel does and the input is tidy, and it accepts what tidy makes of any that gavel accepts.
func TestDeclaredValidatorAgreesWithGavel(t *testing.T) {
	type request struct {
		Description value.Description
		Inputs      [][]byte
		name        string
		want        []error
	}
	var requests []*request
	r, errUntidy := rand.New(rand.NewPCG(3, 3)), fmt.Errorf("it is not tidy")
	for _, p := range loadDeclarations(t) {
		all := []value.Inputs{p.Inputs}
		for _, g := range p.Scoring.Root.Subgroups() {
			all = append(all, g.Limits)
		}
		for _, inputs := range all {
			one := &request{Description: must(value.Describe(inputs, spell)), name: p.Slug}
			requests = append(requests, one)
			for i := range 500 {
				input := string(p.Inputs.Format(must(p.Inputs.Draw(value.Draw{Version: value.DrawVersion, Seed: 1, Index: i / 10, Max: i%30 < 10}))))
				for range min(i%10, 1+i%10/8) {
					input = damage(r, input)
				}
				values, err := value.ParseAndCheck(inputs, []byte(input))
				if err == nil {
					if tidied := must(tidy(inputs, []byte(input))); string(tidied) != input {
						if back, err := inputs.Parse(tidied); err != nil || value.Compare(back, values) != 0 {
							t.Errorf("%s: tidy changes the values of %q to those of %q", p.Slug, input, tidied)
						}
						one.Inputs, one.want, err = append(one.Inputs, tidied), append(one.want, nil), errUntidy
					}
				}
				one.Inputs, one.want = append(one.Inputs, []byte(input)), append(one.want, err)
			}
		}
	}
	for i, said := range inPython(t, "input_validator", requests) {
		one, accepted := requests[i], 0
		for j, why := range said {
			if (why == "") != (one.want[j] == nil) {
				t.Errorf("%s: %q: gavel says %v, and the validator %q", one.name, one.Inputs[j], one.want[j], why)
			} else if why == "" {
				accepted++
			}
		}
		if min(accepted, len(said)-accepted) < 10 {
			t.Errorf("%s: %d of %d inputs are valid, which tests too little", one.name, accepted, len(said))
		}
	}
}

// eachSetField visits the fields of package problem's structs that are set, at or below v.
func eachSetField(v reflect.Value, visit func(name string, field reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		eachSetField(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			eachSetField(v.Index(i), visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() {
				visit(v.Type().Name()+"."+v.Type().Field(i).Name, field)
				eachSetField(field, visit)
			}
		}
	}
}

// TestValidatorKnowsEveryDeclaration fails when declarations gain a field or a type, until
// declarations.txtar uses it and the validator is told of it. The test above then tries it.
func TestValidatorKnowsEveryDeclaration(t *testing.T) {
	// A field counts if the description is another without it. Declarations that no longer load show nothing.
	describe := func(p *problem.Problem) (text []byte) {
		defer func() { _ = recover() }()
		inputs, _, _ := value.Stdin(p)
		return must(json.Marshal(must(value.Describe(inputs, spell))))
	}
	told, types := map[string]bool{"Param.Type": true}, ""
	for _, p := range loadDeclarations(t) {
		before := describe(&p.Problem)
		eachSetField(reflect.ValueOf(&p.Problem), func(name string, field reflect.Value) {
			if !told[name] && field.CanSet() {
				was := reflect.ValueOf(field.Interface())
				field.SetZero()
				after := describe(&p.Problem)
				told[name] = after != nil && !bytes.Equal(before, after)
				field.Set(was)
			}
		})
		for _, param := range p.Params {
			types += " " + string(param.Type)
		}
	}
	var check func(reflect.Type)
	seen := map[reflect.Type]bool{}
	check = func(typ reflect.Type) {
		if kind := typ.Kind(); kind == reflect.Pointer || kind == reflect.Slice {
			check(typ.Elem())
		} else if kind == reflect.Struct && !seen[typ] {
			seen[typ] = true
			for field := range typ.Fields() {
				if check(field.Type); !told[typ.Name()+"."+field.Name] {
					t.Errorf("the exported validator would ignore %s.%s: use it in testdata/declarations.txtar, and add it to value.Describe and support/input_validator.py", typ.Name(), field.Name)
				}
			}
		}
	}
	check(reflect.TypeFor[problem.Param]())
	check(reflect.TypeFor[problem.Repeat]())
	hint, listsTypes := strings.CutPrefix(value.TypeHint("?"), "the types are ")
	if !listsTypes {
		t.Fatal(hint)
	}
	for _, name := range regexp.MustCompile(`[a-z]{3,}`).FindAllString(strings.Replace(hint, " and ", " ", 1), -1) {
		if !regexp.MustCompile(`\b` + name + `\b`).MatchString(types) {
			t.Errorf("testdata/declarations.txtar has no %s", name)
		}
	}
}
