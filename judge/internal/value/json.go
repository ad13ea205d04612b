package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// DecodeJSON reads one JSON value of the type. Integers are exact to 64 bits.
func (t Type) DecodeJSON(data []byte) (Value, error) {
	r := &jsonReader{string(data)}
	v, err := t.bind(site{}).read(r)
	if err != nil {
		return nil, err
	}
	return v, r.end()
}

// parseObject reads a JSON object with one member for each parameter.
func (s *Schema) parseObject(data []byte) ([]Value, error) {
	r := &jsonReader{string(data)}
	if !r.take('{') {
		return nil, r.unexpected("a JSON object of the arguments")
	}
	args, given := make([]Value, len(s.params)), make([]bool, len(s.params))
	for first := true; !r.take('}'); first = false {
		if !first && !r.take(',') {
			return nil, r.unexpected(`"," or "}"`)
		}
		name, err := r.text("a parameter's name in double quotes")
		i := s.index(name)
		switch {
		case err != nil:
			return nil, err
		case i < 0:
			return nil, fmt.Errorf("there is no parameter %s", Quote(name))
		case given[i]:
			return nil, fmt.Errorf("the parameter %q is given twice", name)
		case !r.take(':'):
			return nil, r.unexpected(`":"`)
		}
		if args[i], err = s.params[i].kind.read(r); err != nil {
			return nil, Named(name, err)
		}
		given[i] = true
	}
	if i := slices.Index(given, false); i >= 0 {
		return nil, fmt.Errorf("no value for the parameter %q", s.params[i].Name)
	}
	return args, r.end()
}

// jsonReader reads JSON by the type that it expects, which is several times faster
// than encoding/json and lets an error name the element.
type jsonReader struct{ rest string }

func (r *jsonReader) scalar(t *Type) (Value, error) {
	if t.is(StringShape) {
		return r.text("a string")
	}
	word := r.word()
	switch {
	case word == "":
		return nil, r.unexpected(t.Article())
	case word[0] == '"' && t.is(FloatShape) && slices.Contains([]string{`"NaN"`, `"Infinity"`, `"-Infinity"`}, word):
		return strconv.ParseFloat(word[1:len(word)-1], 64)
	}
	return t.parseWord(word)
}

func (r *jsonReader) list(t *Type, elem kind) (Value, error) {
	if !r.take('[') {
		return nil, r.unexpected(t.Article())
	}
	room := 0
	if _, flat := elem.(leafKind); flat {
		numbers, _, _ := strings.Cut(r.rest, "]")
		room = strings.Count(numbers, ",") + 1
	}
	items := make([]Value, 0, room)
	for !r.take(']') {
		if len(items) > 0 && !r.take(',') {
			return nil, r.unexpected(`"," or "]"`)
		}
		item, err := elem.read(r)
		if err != nil {
			return nil, atIndex(len(items), err)
		}
		items = append(items, item)
	}
	return items, nil
}

// word takes what stands before the next space or punctuation.
func (r *jsonReader) word() string {
	r.skipSpace()
	word := r.rest
	for i := range len(word) {
		if c := word[i]; c == ',' || c == ']' || c == '}' || c == '[' || c == '{' || isSpace(c) {
			word = word[:i]
			break
		}
	}
	r.rest = r.rest[len(word):]
	return word
}

func (r *jsonReader) text(wanted string) (string, error) {
	if r.skipSpace(); !strings.HasPrefix(r.rest, `"`) {
		return "", r.unexpected(wanted)
	}
	escaped := false
	for i := 1; i < len(r.rest) && r.rest[i] >= ' '; i++ {
		switch r.rest[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			body := r.rest[1:i]
			r.rest = r.rest[i+1:]
			if escaped {
				return unescape(body)
			}
			return body, nil
		}
	}
	return "", errors.New("a string has no closing quote, or holds a raw control character")
}

// unescape hands only the runs of escapes to encoding/json, which would replace
// any bytes between them that are not UTF-8.
func unescape(body string) (string, error) {
	var b strings.Builder
	for {
		start := strings.IndexByte(body, '\\')
		if start < 0 {
			return b.String() + body, nil
		}
		end := start
		for end < len(body) && body[end] < 0x80 {
			end++
		}
		var plain string
		if json.Unmarshal([]byte(`"`+body[start:end]+`"`), &plain) != nil {
			return "", fmt.Errorf("a string has a bad escape in %s", Quote(body[start:end]))
		}
		b.WriteString(body[:start] + plain)
		body = body[end:]
	}
}

func (r *jsonReader) skipSpace() {
	for r.rest != "" && isSpace(r.rest[0]) {
		r.rest = r.rest[1:]
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (r *jsonReader) take(c byte) bool {
	if r.skipSpace(); r.rest == "" || r.rest[0] != c {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

func (r *jsonReader) end() error {
	if r.skipSpace(); r.rest != "" {
		return r.unexpected("nothing more")
	}
	return nil
}

func (r *jsonReader) unexpected(wanted string) error {
	if r.skipSpace(); r.rest == "" {
		return fmt.Errorf("expected %s, but the text ends", wanted)
	}
	line, _, _ := strings.Cut(r.rest, "\n")
	return fmt.Errorf("expected %s, found %s%s", wanted, Quote(line), lookalikeHint(line[:min(len(line), 4)]))
}

// EncodeJSON writes v as compact JSON. A float has the shortest digits that read back
// as it, or is the string "NaN", "Infinity" or "-Infinity". Bytes that are not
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
		case v != 0 && (math.Abs(v) < 1e-9 || math.Abs(v) >= 1e18):
			return strconv.AppendFloat(b, v, 'e', -1, 64)
		}
		return strconv.AppendFloat(b, v, 'f', -1, 64)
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
