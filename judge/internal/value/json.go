package value

import (
	"encoding/json"
	"errors"
	"fmt"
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

// parseObject reads a JSON object with one member for each parameter. It passes over
// the member named spare, which is a string.
func (s *Schema) parseObject(data []byte, spare string) ([]Value, error) {
	r := &jsonReader{string(data)}
	args, given := make([]Value, len(s.params)), make([]bool, len(s.params))
	err := r.object("a JSON object of the arguments", "a parameter's name", func(name string, _ source) (err error) {
		i := s.index(name)
		switch {
		case name == spare && spare != "":
			_, err = r.text("a string")
			return err
		case i < 0:
			return fmt.Errorf("there is no parameter %s", Quote(name))
		case given[i]:
			return fmt.Errorf("the parameter %q is given twice", name)
		}
		args[i], err = s.params[i].kind.read(r)
		given[i] = true
		return Named(name, err)
	})
	if err != nil {
		return nil, err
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
	if r.skipSpace(); t.is(CharShape) || t.is(BigIntShape) && strings.HasPrefix(r.rest, `"`) {
		word, err := r.text(t.Article())
		if err != nil {
			return nil, err
		}
		return t.parseWord(word)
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

func (r *jsonReader) null(*Type) (taken bool) {
	r.skipSpace()
	r.rest, taken = strings.CutPrefix(r.rest, "null")
	return taken
}

func (r *jsonReader) list(t *Type, item func(int, source) (Value, error)) ([]Value, error) {
	if !r.take('[') {
		return nil, r.unexpected(t.Article())
	}
	room := len(t.args)
	if room == 1 && (t.args[0].isInteger() || t.args[0].is(FloatShape)) {
		numbers, _, _ := strings.Cut(r.rest, "]")
		room = strings.Count(numbers, ",") + 1
	}
	items := make([]Value, 0, room)
	for !r.take(']') {
		if len(items) > 0 && !r.take(',') {
			return nil, r.unexpected(`"," or "]"`)
		}
		v, err := item(len(items), r)
		if err != nil {
			return nil, err
		}
		items = append(items, v)
	}
	return items, nil
}

func (r *jsonReader) table(t *Type, member func(string, source) error) error {
	if r.skipSpace(); !strings.HasPrefix(r.rest, "{") {
		return r.unexpected(t.Article() + ", which is an object")
	}
	return r.object("", "a key", member)
}

func (r *jsonReader) object(wanted, key string, member func(string, source) error) error {
	if !r.take('{') {
		return r.unexpected(wanted)
	}
	key += " in double quotes"
	for first := true; !r.take('}'); first = false {
		if !first && !r.take(',') {
			return r.unexpected(`"," or "}"`)
		}
		name, err := r.text(key)
		if err != nil {
			return err
		} else if !r.take(':') {
			return r.unexpected(`":"`)
		} else if err := member(name, r); err != nil {
			return err
		}
	}
	return nil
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
