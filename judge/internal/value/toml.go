package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// FromTOML turns what the TOML library decoded into a value of the type.
func (t Type) FromTOML(v any) (Value, error) { return t.bind(site{}).read(tomlSource{v}) }

type tomlSource struct{ v any }

func (s tomlSource) scalar(t *Type) (Value, error) {
	if n, ok := WholeNumber(s.v); ok && t.isInteger() {
		return n, t.checkWidth(n)
	}
	if v, ok := t.fit(s.v); ok {
		return v, nil
	}
	return nil, fmt.Errorf("expected %s, found %s", t.Article(), DescribeTOML(s.v))
}

func (s tomlSource) list(t *Type, elem kind) (Value, error) {
	if items, ok := s.v.([]any); ok {
		return convertItems(items, func(item any) (Value, error) { return elem.read(tomlSource{item}) })
	}
	wanted := t.Article()
	if held := t.def.shape.Elem; held != nil {
		wanted += fmt.Sprintf(", which is a list of %ss", held.Kind)
	}
	return nil, fmt.Errorf("expected %s, found %s", wanted, DescribeTOML(s.v))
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
