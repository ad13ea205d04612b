package course

import (
	"slices"
	"strings"
)

// Row is a row of a CSV file, with the line that it starts on.
type Row struct {
	Line  int
	Cells []string
}

// ReadRows reads a CSV file that may have no headings, and leaves out its empty rows. The
// separator is the one that splits most rows.
func ReadRows(data []byte) (rows []Row, _ error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	var best sheet
	most := -1
	for _, separator := range []byte("\t;,") {
		s, failure := parseSheet(text, separator)
		split := len(slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool { return len(r.cells) < 2 }))
		if split > most || most == 0 {
			best, most, err = s, split, failure
		}
	}
	for _, r := range best.rows {
		if strings.Join(r.cells, "") != "" {
			rows = append(rows, Row{r.line, r.cells})
		}
	}
	return rows, err
}
