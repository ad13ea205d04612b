package value

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
)

// FromTOML turns what the TOML library decoded into a value of the type.
func (t Type) FromTOML(v any) (Value, error) { return t.bind(site{}).read(tomlSource{v}) }

// tomlSource takes {} for null, and JSON in a string for any value that is not text.
type tomlSource struct{ v any }

// json returns the reader of a string that starts with one of the characters.
func (s tomlSource) json(starts string) *jsonReader {
	text, _ := s.v.(string)
	if text = strings.TrimSpace(text); text != "" && strings.IndexByte(starts, text[0]) >= 0 {
		return &jsonReader{text}
	}
	return nil
}

func (s tomlSource) null(t *Type) bool {
	if text, ok := s.v.(string); ok {
		return !t.IsText() && strings.TrimSpace(text) == "null"
	}
	table, ok := s.v.(map[string]any)
	return ok && len(table) == 0
}

func (s tomlSource) scalar(t *Type) (Value, error) {
	if n, ok := WholeNumber(s.v); ok && (t.isInteger() || t.is(BigIntShape)) {
		v, _ := t.fit(n)
		return v, t.checkWidth(n)
	}
	if v, ok := t.fit(s.v); ok {
		return v, nil
	}
	if text, ok := s.v.(string); ok && !t.IsText() {
		if v, err := t.DecodeJSON([]byte(text)); err == nil {
			return v, nil
		}
	}
	return nil, &mismatch{DescribeTOML(s.v), t.Article()}
}

func (s tomlSource) list(t *Type, item func(int, source) (Value, error)) (_ []Value, err error) {
	if r := s.json("["); r != nil {
		items, err := r.list(t, item)
		return items, cmp.Or(err, r.end())
	}
	given, ok := s.v.([]any)
	if tables, isTables := s.v.([]map[string]any); isTables {
		given, ok = each.Map(tables, func(table map[string]any) any { return table }), true
	}
	if !ok {
		wanted := t.Article()
		if held := t.def.shape.Elem; held != nil {
			wanted += fmt.Sprintf(", which is a list of %ss", held.Kind)
		}
		return nil, &mismatch{DescribeTOML(s.v), wanted}
	}
	items := make([]Value, len(given))
	for i := 0; i < len(given) && err == nil; i++ {
		items[i], err = item(i, tomlSource{given[i]})
	}
	return items, err
}

func (s tomlSource) table(t *Type, member func(string, source) error) error {
	if r := s.json("{"); r != nil {
		return cmp.Or(r.table(t, member), r.end())
	}
	table, ok := s.v.(map[string]any)
	if !ok {
		return &mismatch{DescribeTOML(s.v), t.Article() + ", which is a table"}
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if err := member(key, tomlSource{table[key]}); err != nil {
			return err
		}
	}
	return nil
}

// DescribeTOML names a TOML value for a message.
func DescribeTOML(v any) string {
	switch v := v.(type) {
	case string:
		return "the text " + Quote(v)
	case int64:
		return fmt.Sprintf("the number %d", v)
	case float64:
		return "the number " + TOMLFloat(v)
	case bool:
		return strconv.FormatBool(v)
	case time.Time:
		return "a date or time"
	case []any:
		return fmt.Sprintf("a list of %d", len(v))
	case []map[string]any:
		return "a table in [[double brackets]]"
	}
	return "a table"
}

// TOMLFloat writes f so that TOML reads it as a float.
func TOMLFloat(f float64) string {
	s := strings.ToLower(strconv.FormatFloat(f, 'g', -1, 64))
	if !strings.ContainsAny(s, ".en") {
		s += ".0"
	}
	return s
}

// WholeNumber reads a TOML integer, or a float, such as 1e9, that is exactly an integer.
func WholeNumber(v any) (int64, bool) {
	if f, ok := v.(float64); ok && f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		// Above 2^53 only a short decimal, such as 1e18, is sure to be what was typed.
		short, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'e', 2, 64), 64)
		return int64(f), math.Abs(f) < 1<<53 || short == f
	}
	n, ok := v.(int64)
	return n, ok
}
