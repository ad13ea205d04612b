package course

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
)

// Limits on a roster.
const (
	MaxRosterSize = 16 << 20
	maxRows       = 50_000
	maxColumns    = 2_000
)

// The systems that a roster may come from. They are named as the layouts of their zips are.
const (
	Plain  = "plain"
	Canvas = "canvas"
	Moodle = "moodle"
)

// Roster is the list of a course's students.
type Roster struct {
	System   string
	Students []*Student
	// Warnings name the rows that might have been students.
	Warnings []string

	sheet
	// header is the index of the row of headings, or absent.
	header int
	roles  []role
	// points is the index of Canvas's row Points Possible.
	points int
	// id is the column of the course system's id. The others are Moodle's.
	id, grade, maximum, override, group int
	// byteOrderMark and lineEnd are as in the file.
	byteOrderMark, lineEnd string
}

// Student is a row of a roster.
type Student struct {
	// Name is the login or the address where the roster has no names.
	Name string
	// ID is the course system's, or else the first of the student's numbers.
	ID           string
	Login, Email string

	// row is an index, and line counts from 1.
	row, line int
	// names has each form of the name, and logins every login, number and address.
	names, logins []string
	// group is the one that the student submits with in Moodle, if any.
	group string
}

// Key is the surest thing by which a Work with Login set finds the student in a later roster.
func (s *Student) Key() string { return cmp.Or(s.Login, s.Email, cmp.Or(s.logins...), s.Name) }

// ReadRoster reads a gradebook of Canvas, a grading worksheet of Moodle, or any list of
// names, logins or addresses.
func ReadRoster(file io.Reader) (*Roster, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxRosterSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxRosterSize {
		return nil, fmt.Errorf("it is larger than %s", human.Bytes(MaxRosterSize))
	}
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	r := &Roster{System: Plain, lineEnd: "\n", points: absent, grade: absent, maximum: absent, group: absent}
	for _, mark := range []string{utf8Mark, utf16LEMark, utf16BEMark} {
		if bytes.HasPrefix(data, []byte(mark)) {
			r.byteOrderMark = mark
		}
	}
	if strings.Contains(text, "\r\n") {
		r.lineEnd = "\r\n"
	}
	if err := r.parse(text); err != nil {
		return nil, err
	}
	if err := r.detectCanvas(); err != nil {
		return nil, err
	}
	if r.System == Plain {
		r.detectMoodle()
	}
	for i := r.header + 1; i < len(r.rows); i++ {
		switch s := r.student(i); {
		case s == nil:
		case r.System == Plain && len(r.identifiers(i)) == 1 && isAmong(s.Name, summaries):
			r.Warnings = append(r.Warnings, fmt.Sprintf("line %d, %q, is taken for a summary; if it is a student, add their login or address", s.line, s.Name))
		default:
			r.Students = append(r.Students, s)
		}
	}
	if len(r.Students) == 0 {
		return nil, errors.New("it lists no students")
	}
	return r, nil
}

const utf8Mark, utf16LEMark, utf16BEMark = "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"

// parse takes the separator that gives the most headings, and then one that the rows fit.
func (r *Roster) parse(text string) (err error) {
	best := -1
	for _, separator := range []byte(",;\t|") {
		s, failure := parseSheet(text, separator)
		header, known := findHeader(s.rows)
		if known == 0 && (failure != nil || separator == ';' && !strings.ContainsAny(text, ";\t|@") && !isTable(text)) {
			known = 1 // a list of one column, or a fault that hides the headings
		}
		candidate := Roster{sheet: s, header: header}
		failure = cmp.Or(failure, candidate.checkShape())
		score := 2 * known
		if failure == nil {
			score++
		}
		if known > 0 && score > best {
			best, r.sheet, r.header, err = score, s, header, failure
		}
	}
	switch {
	case best < 0:
		return human.WithHint(errors.New("it has no column of names, logins or e-mail addresses"), "head that column Name, Login or Email")
	case err != nil:
		return err
	}
	r.roles = make([]role, r.width())
	for column := range r.roles {
		r.roles[column] = roleOf(r.heading(column))
		if r.roles[column] == unknown && r.mostly(column, isAddress) && !slices.Contains(r.roles, email) &&
			!slices.ContainsFunc(r.rows[max(r.header, 0)].cells, func(heading string) bool { return roleOf(heading) == email }) {
			r.roles[column] = email
		}
	}
	if r.header == absent && r.width() == 1 && r.roles[0] == unknown {
		r.roles[0] = fullName
	}
	return nil
}

// isTable tells rows of several cells from a list of names such as "Example, Ada".
func isTable(text string) bool { return strings.Count(text, ",") != strings.Count(text, ", ") }

func (r *Roster) width() int {
	if len(r.rows) == 0 {
		return 0
	}
	return len(r.rows[max(r.header, 0)].cells)
}

func (r *Roster) heading(column int) string {
	if r.header == absent {
		return ""
	}
	return r.rows[r.header].cell(column)
}

// checkShape refuses a row whose cells may have slid into other columns.
func (r *Roster) checkShape() error {
	if len(r.rows) > maxRows || r.width() > maxColumns {
		return fmt.Errorf("it has more than %d rows or %d columns", maxRows, maxColumns)
	}
	for _, row := range r.rows[r.header+1:] {
		if extra := row.cells[min(len(row.cells), r.width()):]; strings.Join(extra, "") != "" {
			return human.WithHint(fmt.Errorf("line %d has %d cells, but there are %s", row.line, len(row.cells), human.Count(r.width(), "column")),
				fmt.Sprintf("put quotation marks around a cell that has %q in it", string(r.separator)))
		}
	}
	return nil
}

func (r *Roster) isFiller(row row) bool {
	return !slices.ContainsFunc(row.cells, func(cell string) bool { return cell != "" }) ||
		r.header != absent && slices.Equal(row.cells, r.rows[r.header].cells)
}

// mostly says that most cells of a column pass the test, of those that are not empty.
func (r *Roster) mostly(column int, test func(cell string) bool) bool {
	lead := 0
	for _, row := range r.rows[r.header+1:] {
		switch cell := row.cell(column); {
		case cell == "" || cell == r.heading(column):
		case test(cell):
			lead++
		default:
			lead--
		}
	}
	return lead > 0
}

// cells returns those of a row that have the role and are not empty.
func (r *Roster) cells(row int, want role) (cells []string) {
	for column, role := range r.roles {
		if cell := r.rows[row].cell(column); role == want && cell != "" {
			cells = append(cells, strings.Join(strings.Fields(cell), " "))
		}
	}
	return cells
}

// identifiers returns the cells of a row that say who it is.
func (r *Roster) identifiers(row int) (cells []string) {
	for role := fullName; role.identifies(); role++ {
		cells = append(cells, r.cells(row, role)...)
	}
	return cells
}

// student returns nil for a row that names nobody.
func (r *Roster) student(i int) *Student {
	if i == r.points || r.isFiller(r.rows[i]) {
		return nil
	}
	of := func(want role) []string { return r.cells(i, want) }
	s := &Student{
		row: i, line: r.rows[i].line, group: r.rows[i].cell(r.group), names: of(fullName), logins: slices.Concat(of(login), of(number), of(email)),
		ID: cmp.Or(of(number)...), Login: cmp.Or(of(login)...), Email: cmp.Or(of(email)...),
	}
	switch first, last, other := cmp.Or(of(firstName)...), cmp.Or(of(lastName)...), cmp.Or(s.names...); {
	case first != "" && last != "" || other == "":
		s.names = append(s.names, strings.TrimSpace(first+" "+last))
	case !strings.Contains(other, first+last): // beside "Vorname", "Name" is the last name
		s.names = []string{cmp.Or(first, other) + " " + cmp.Or(last, other)}
	}
	if s.Name = cmp.Or(cmp.Or(s.names...), s.Login, s.Email, cmp.Or(s.logins...)); r.System == Moodle {
		// That is all that an anonymous worksheet has, and what an anonymous zip's names start with.
		identifier := participant().FindStringSubmatch(r.rows[i].cell(r.id))
		if identifier == nil {
			return nil
		}
		s.ID, s.Name, s.names = identifier[1], cmp.Or(s.Name, identifier[0]), append(s.names, identifier[0])
	} else if r.System == Canvas {
		s.ID = r.rows[i].cell(r.id)
	}
	if s.Name == "" {
		return nil
	}
	return s
}

// describe names students for a message.
func describe(students []*Student) string {
	return human.List(each.Map(students, func(s *Student) string { return fmt.Sprintf("%s (line %d)", s.Name, s.line) }), "and")
}
