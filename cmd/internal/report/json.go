package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gavel/gavel/judge"
)

// JSONFormat changes only if a field is removed or changes its meaning.
const JSONFormat = 1

// JSON writes the report with one result a line, and never holds more than one
// of them as text.
func JSON(w io.Writer, r *Report) error {
	w = SafeJSON(w)
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(&b, `{"format":%d,"sandbox":%q,"results":[`, JSONFormat, r.Sandbox)
	for i, result := range r.Results {
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteByte('\n')
		if result.Cases == nil {
			result.Cases = []judge.CaseResult{}
		}
		if err := encoder.Encode(&result); err != nil {
			return err
		}
		b.Truncate(b.Len() - len("\n"))
		if _, err := b.WriteTo(w); err != nil {
			return err
		}
	}
	b.WriteString("\n]")
	notes := map[string][]string{}
	for _, p := range r.Problems {
		if len(p.Notes) > 0 {
			notes[p.Slug] = p.Notes
		}
	}
	if len(notes) > 0 {
		b.WriteString(`,"notes":`)
		if err := encoder.Encode(notes); err != nil {
			return err
		}
	}
	b.WriteString("}\n")
	_, err := b.WriteTo(w)
	return err
}

// SafeJSON returns a writer for a json.Encoder that also escapes the characters
// which JSON allows and a terminal would obey. They decode as before.
func SafeJSON(w io.Writer) io.Writer { return safeJSON{w} }

type safeJSON struct{ w io.Writer }

func (s safeJSON) Write(p []byte) (int, error) {
	var escaped []byte
	copied := 0
	for i := 0; i < len(p); i++ {
		if p[i] < 0x7f {
			continue
		}
		r, size := utf8.DecodeRune(p[i:])
		if steers(r) {
			escaped = append(escaped, p[copied:i]...)
			for _, unit := range utf16.AppendRune(nil, r) {
				escaped = fmt.Appendf(escaped, `\u%04x`, unit)
			}
			copied = i + size
		}
		i += size - 1
	}
	rest := p[copied:]
	if escaped != nil {
		rest = append(escaped, rest...)
	}
	if _, err := s.w.Write(rest); err != nil {
		return 0, err
	}
	return len(p), nil
}
