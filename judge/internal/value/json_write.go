package value

import (
	"fmt"
	"math"
	"strconv"
)

// EncodeJSON writes v as compact JSON. A float has the shortest digits that read back
// as it, or is the string "NaN", "Infinity" or "-Infinity". Bytes that are not
// UTF-8 stay as they are, so that DecodeJSON always gives v back.
func (t Type) EncodeJSON(v Value) []byte { return appendJSON(nil, v, t.Shape(), false) }

// EncodeJSON is the method of that name for a value that holds no map or record.
func EncodeJSON(v Value) []byte { return appendJSON(nil, v, nil, false) }

// appendObject writes the values of the parameters as one JSON object.
func (s *Schema) appendObject(args []Value) []byte {
	b := []byte{'{'}
	for i, p := range s.params {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendJSON(append(appendString(b, p.Name), ':'), args[i], p.shape, false)
	}
	return append(b, '}')
}

// appendJSON writes for people where spaced is set.
func appendJSON(b []byte, v Value, s *Shape, spaced bool) []byte {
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
		case v != 0 && (math.Abs(v) < 1e-9 || math.Abs(v) >= 1e18):
			return strconv.AppendFloat(b, v, 'e', -1, 64)
		}
		return strconv.AppendFloat(b, v, 'f', -1, 64)
	case bool:
		return strconv.AppendBool(b, v)
	case string:
		return appendString(b, v)
	case BigInt:
		return append(b, v...)
	case *Function:
		return appendString(b, v.Name)
	case Raised:
		return append(appendJSON(append(b, raisesStart...), ifElse[Value](v.Name == "", true, v.Name), nil, false), '}')
	case []Value:
		return appendItems(b, v, s.Present(), spaced)
	}
	return append(b, "null"...)
}

func appendItems(b []byte, items []Value, s *Shape, spaced bool) []byte {
	isTable, space := s.is(MapShape) || s.is(RecordShape), ifElse(spaced, " ", "")
	b = append(b, ifElse[byte](isTable, '{', '['))
	for i, item := range items {
		if i > 0 {
			b = append(append(b, ','), space...)
		}
		shape := s.Item(i)
		if f, isCall := items[0].(*Function); isCall && i > 0 {
			shape = f.Params.params[i-1].shape
		} else if s.is(MapShape) {
			b, item = append(appendKey(b, item.([]Value)[0], i == 0 && !spaced), space...), item.([]Value)[1]
		} else if isTable {
			b = append(appendKey(b, s.Fields[i].Name, i == 0 && !spaced), space...)
		}
		b = appendJSON(b, item, shape, spaced)
	}
	return append(b, ifElse[byte](isTable, '}', ']'))
}

// appendKey escapes a first key that would make a table look like a part of an answer.
func appendKey(b []byte, key Value, first bool) []byte {
	word, isText := key.(string)
	if first && (word == raisesKey || word == printsKey) {
		return fmt.Appendf(b, `"\u%04x%s":`, word[0], word[1:])
	} else if !isText {
		word = string(EncodeJSON(key))
	}
	return append(appendString(b, word), ':')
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
