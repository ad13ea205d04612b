package value

import (
	"fmt"
	"math"
	"strconv"
)

// EncodeJSON writes v as compact JSON. A float that JSON has no number for
// becomes the string "NaN", "Infinity" or "-Infinity", and bytes that are not
// UTF-8 stay as they are, so that DecodeJSON always gives v back.
func EncodeJSON(v Value) []byte { return appendJSON(nil, v, ",") }

// EncodeJSON writes the values of the parameters as one JSON object.
func (s *Schema) EncodeJSON(args []Value) []byte {
	b := []byte{'{'}
	for i, p := range s.params {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendJSON(append(appendString(b, p.Name), ':'), args[i], ",")
	}
	return append(b, '}')
}

func appendJSON(b []byte, v Value, comma string) []byte {
	switch v := v.(type) {
	case int64:
		return strconv.AppendInt(b, v, 10)
	case float64:
		switch {
		case math.IsNaN(v):
			return append(b, `"NaN"`...)
		case math.IsInf(v, 1):
			return append(b, `"Infinity"`...)
		case math.IsInf(v, -1):
			return append(b, `"-Infinity"`...)
		}
		return appendFloat(b, v)
	case bool:
		return strconv.AppendBool(b, v)
	case string:
		return appendString(b, v)
	case []Value:
		b = append(b, '[')
		for i, item := range v {
			if i > 0 {
				b = append(b, comma...)
			}
			b = appendJSON(b, item, comma)
		}
		return append(b, ']')
	}
	return append(b, "null"...)
}

// appendFloat writes the shortest digits that read back as f.
func appendFloat(b []byte, f float64) []byte {
	if size := math.Abs(f); size != 0 && (size < 1e-9 || size >= 1e18) {
		return strconv.AppendFloat(b, f, 'e', -1, 64)
	}
	return strconv.AppendFloat(b, f, 'f', -1, 64)
}

func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c == '\n':
			b = append(b, `\n`...)
		case c == '\t':
			b = append(b, `\t`...)
		case c < ' ' || c == 0x7f:
			b = fmt.Appendf(b, `\u%04x`, c)
		default:
			b = append(b, c)
		}
	}
	return append(b, '"')
}
