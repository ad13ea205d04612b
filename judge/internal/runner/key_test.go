package runner

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

// A key is a hash of JSON, which passes over unexported and ignored fields in silence.
func TestKeysLeaveNothingOut(t *testing.T) {
	harmless := []string{
		"Setup.File", "Case.Name", "Program.Path", // they only name things
		"Solution.Request", "Solution.program", // BuildKey stands for them
		"Solution.builder", "Solution.reruns",
		"Case.stdin", "Case.shown", // they follow from Input
	}
	var walk func(reflect.Type)
	walk = func(typ reflect.Type) {
		switch {
		case typ.Implements(reflect.TypeFor[encoding.TextMarshaler]()) || typ.Implements(reflect.TypeFor[json.Marshaler]()):
		case typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice || typ.Kind() == reflect.Map:
			walk(typ.Elem())
		case typ.Kind() == reflect.Struct:
			for field := range typ.Fields() {
				if name := typ.Name() + "." + field.Name; field.IsExported() && field.Tag.Get("json") != "-" {
					walk(field.Type)
				} else if !slices.Contains(harmless, name) {
					t.Errorf("%s is in no cache key", name)
				}
			}
		}
	}
	for _, keyed := range []any{Setup{}, Solution{}, Case{}} {
		walk(reflect.TypeOf(keyed))
	}
}
