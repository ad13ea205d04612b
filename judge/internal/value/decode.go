package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

// DecodeJSON reads one JSON value of type t. Integers are exact to 64 bits.
func DecodeJSON(t problem.Type, data []byte) (problem.Value, error) {
	d := decoder{rest: string(data)}
	v, err := d.value(t)
	if err != nil {
		return nil, err
	}
	return v, d.end()
}

// decodeArgs reads a JSON object with one member for each parameter.
func decodeArgs(params []problem.Param, data []byte) ([]problem.Value, error) {
	d := decoder{rest: string(data)}
	if !d.take('{') {
		return nil, d.unexpected("a JSON object of the arguments")
	}
	args := make([]problem.Value, len(params))
	for first := true; !d.take('}'); first = false {
		if !first && !d.take(',') {
			return nil, d.unexpected(`"," or "}"`)
		}
		if err := d.member(params, args); err != nil {
			return nil, err
		}
	}
	if i := slices.Index(args, nil); i >= 0 {
		return nil, fmt.Errorf("no value for the parameter %q", params[i].Name)
	}
	return args, d.end()
}

// decoder reads JSON by the type that it expects, which is several times faster
// than encoding/json and lets an error name the element.
type decoder struct{ rest string }

func (d *decoder) member(params []problem.Param, args []problem.Value) error {
	name, err := d.text("a parameter's name in double quotes")
	if err != nil {
		return err
	}
	i := indexOf(params, name)
	switch {
	case i < 0:
		return fmt.Errorf("there is no parameter %s", Quote(name))
	case args[i] != nil:
		return fmt.Errorf("the parameter %q is given twice", name)
	case !d.take(':'):
		return d.unexpected(`":"`)
	}
	if args[i], err = d.value(params[i].Type); err != nil {
		return Named(name, err)
	}
	return nil
}

func indexOf(params []problem.Param, name string) int {
	for i := range params {
		if params[i].Name == name {
			return i
		}
	}
	return -1
}

var unusualFloats = map[string]float64{`"NaN"`: math.NaN(), `"Infinity"`: math.Inf(1), `"-Infinity"`: math.Inf(-1)}

func (d *decoder) value(t problem.Type) (problem.Value, error) {
	if t == problem.String {
		return d.text("a string")
	}
	if elem := t.Elem(); elem != "" {
		return d.list(t, elem)
	}
	word := d.word()
	if word == "" {
		return nil, d.unexpected(Article(t))
	}
	d.rest = d.rest[len(word):]
	if t == problem.Float && word[0] == '"' {
		if f, ok := unusualFloats[word]; ok {
			return f, nil
		}
	}
	return parseWord(t, word)
}

func (d *decoder) list(t, elem problem.Type) (problem.Value, error) {
	if !d.take('[') {
		return nil, d.unexpected(Article(t))
	}
	room := 0
	if elem != problem.String && elem.Elem() == "" {
		numbers, _, _ := strings.Cut(d.rest, "]")
		room = strings.Count(numbers, ",") + 1
	}
	items := make([]problem.Value, 0, room)
	for !d.take(']') {
		if len(items) > 0 && !d.take(',') {
			return nil, d.unexpected(`"," or "]"`)
		}
		item, err := d.value(elem)
		if err != nil {
			return nil, AtIndex(len(items), err)
		}
		items = append(items, item)
	}
	return items, nil
}

func (d *decoder) text(wanted string) (string, error) {
	if d.skipSpace(); !strings.HasPrefix(d.rest, `"`) {
		return "", d.unexpected(wanted)
	}
	escaped := false
	for i := 1; i < len(d.rest) && d.rest[i] >= ' '; i++ {
		switch d.rest[i] {
		case '\\':
			escaped = true
			i++
		case '"':
			body := d.rest[1:i]
			d.rest = d.rest[i+1:]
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

func (d *decoder) skipSpace() {
	for d.rest != "" && isSpace(d.rest[0]) {
		d.rest = d.rest[1:]
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (d *decoder) take(c byte) bool {
	if d.skipSpace(); d.rest == "" || d.rest[0] != c {
		return false
	}
	d.rest = d.rest[1:]
	return true
}

// word returns what stands before the next space or punctuation.
func (d *decoder) word() string {
	d.skipSpace()
	for i := range len(d.rest) {
		if c := d.rest[i]; c == ',' || c == ']' || c == '}' || c == '[' || c == '{' || isSpace(c) {
			return d.rest[:i]
		}
	}
	return d.rest
}

func (d *decoder) end() error {
	if d.skipSpace(); d.rest != "" {
		return d.unexpected("nothing more")
	}
	return nil
}

func (d *decoder) unexpected(wanted string) error {
	if d.skipSpace(); d.rest == "" {
		return fmt.Errorf("expected %s, but the text ends", wanted)
	}
	line, _, _ := strings.Cut(d.rest, "\n")
	return fmt.Errorf("expected %s, found %s%s", wanted, Quote(line), lookalike(line[:min(len(line), 4)]))
}

// parseWord reads a number, a bool or a string that has no quotes around it.
func parseWord(t problem.Type, word string) (problem.Value, error) {
	switch t {
	case problem.String:
		return word, nil
	case problem.Bool:
		if word == "true" || word == "false" {
			return word == "true", nil
		}
		return nil, fmt.Errorf("expected true or false, found %s", Quote(word))
	case problem.Float:
		// ParseFloat also takes words such as "inf", and hexadecimal.
		if f, err := strconv.ParseFloat(word, 64); err == nil && !strings.ContainsAny(word, "nNxX_") {
			return f, nil
		}
	default:
		n, err := strconv.ParseInt(word, 10, 64)
		if err == nil {
			return n, checkWidth(t, n)
		}
		if errors.Is(err, strconv.ErrRange) {
			return nil, fmt.Errorf("%s does not fit in %s", Quote(word), Article(t))
		}
	}
	return nil, fmt.Errorf("expected %s, found %s%s", Article(t), Quote(word), lookalike(word))
}

// lookalike names a character that word processors put in place of a plain one.
func lookalike(s string) string {
	switch {
	case strings.ContainsAny(s, "“”„‘’"):
		return " (a curly quote: type a straight \" instead)"
	case strings.ContainsAny(s, "−–—"):
		return " (a typographic dash: type - instead)"
	case strings.ContainsAny(s, "\u00a0\u202f\u3000"):
		return " (a non-breaking or wide space: type a plain one instead)"
	case strings.ContainsAny(s, "\u200b\ufeff"):
		return " (an invisible character: delete it)"
	case strings.Contains(s, "\r"):
		return " (a line ends with CR alone: save the file with LF or CRLF)"
	case strings.Contains(s, "\x00"):
		return " (a NUL byte, as in UTF-16 without a byte order mark: save the file as UTF-8)"
	}
	return ""
}
