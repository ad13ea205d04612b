package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"
	"unicode/utf16"

	"github.com/gavel/gavel/judge"
)

// JSONFormat changes only if a field is removed or changes its meaning.
const JSONFormat = 1

// JSON writes the report with one result a line, and never holds more than one
// of them as text.
func JSON(w io.Writer, r *Report) error {
	fmt.Fprintf(w, `{"format":%d,"sandbox":%q,"results":[`, JSONFormat, r.Sandbox)
	separator := "\n"
	for i, result := range r.Results {
		if result.Cases == nil {
			result.Cases = []judge.CaseResult{}
		}
		both := struct {
			*judge.Result
			origin
			Student string `json:"student,omitempty"`
		}{&result, r.origin(i), r.student(i)}
		if err := encodeJSON(w, separator, both, ""); err != nil {
			return err
		}
		separator = ",\n"
	}
	io.WriteString(w, "\n]")
	lists := map[string]map[string][]string{"notes": {}, "ignored": {}}
	for _, p := range r.Problems {
		lists["notes"][p.Slug] = p.Notes
		if p.Upload != nil {
			lists["ignored"][p.Slug] = p.Upload.Ignored
		}
	}
	for _, key := range []string{"notes", "ignored"} {
		maps.DeleteFunc(lists[key], func(_ string, list []string) bool { return len(list) == 0 })
		if len(lists[key]) == 0 {
			continue
		}
		if err := encodeJSON(w, `,"`+key+`":`, lists[key], ""); err != nil {
			return err
		}
	}
	if books := r.books(); books != nil {
		if err := encodeJSON(w, ",\n"+`"marks":`, books, ""); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, "}\n")
	return err
}

func WriteJSON(w io.Writer, v any) error {
	defer io.WriteString(w, "\n")
	return encodeJSON(w, "", v, "  ")
}

// encodeJSON writes v after a prefix. It also escapes the control characters that
// JSON allows in a string and a terminal would obey. They decode as before.
func encodeJSON(w io.Writer, prefix string, v any, indent string) error {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	_, err := io.WriteString(w, prefix+escape(strings.TrimSuffix(b.String(), "\n"), "\n", jsonEscape))
	return err
}

func jsonEscape(char string) (escaped string) {
	for _, unit := range utf16.Encode([]rune(char)) {
		escaped += fmt.Sprintf(`\u%04x`, unit)
	}
	return escaped
}
