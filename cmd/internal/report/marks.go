package report

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// Mark gives each problem its Book. The roster may be nil. onePart says that only one
// part of each puzzle was graded, and is all that counts.
func (r *Report) Mark(roster *course.Roster, rules course.Rules, onePart bool) (err error) {
	if r.marks = map[int][]*course.Mark{}; roster != nil {
		r.system = roster.System
	}
	for i := range r.Problems {
		p, works := &r.Problems[i], []course.Work(nil)
		rules.Title, rules.MaxScore = cmp.Or(p.Title, p.Slug), 0
		parts := len(p.Parts)
		if onePart {
			parts = 1
		}
		for j, end := r.rangeOf(p.Slug); j < end; j++ {
			if result := &r.Results[j]; result.Score != nil {
				rules.MaxScore = max(rules.MaxScore, course.MaxScore(result.MaxScore, len(result.Parts), parts))
			}
			if r.Results[j].Folder == "" { // those in verdict folders are the author's
				works = append(works, r.work(j, rules.Due.Location()))
			}
		}
		if p.Book, err = course.NewBook(roster, works, rules); err != nil {
			return err
		}
		for _, m := range p.Book.Marks {
			for _, w := range m.Works {
				r.marks[w.Index] = append(r.marks[w.Index], m)
			}
		}
	}
	return nil
}

func (r *Report) work(i int, zone *time.Location) course.Work {
	result, o := &r.Results[i], r.Origins[i]
	w := course.Work{Index: i, Name: result.Submission, Submitter: result.Submitter, Score: result.Score, Parts: result.Parts,
		Layout: o.Layout, ID: o.ID, Late: o.Late, Login: o.Layout == "blackboard"}
	if t := o.Time; !t.IsZero() {
		w.Time = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
	}
	return w
}

// Books returns each problem's, after Mark.
func (r *Report) Books() []*course.Book {
	return each.Map(r.Problems, func(p Problem) *course.Book { return p.Book })
}

// student names the student whose result is at index i, if any, or the members of a group.
func (r *Report) student(i int) string {
	return strings.Join(each.Map(r.marks[i], func(m *course.Mark) string { return m.Name }), "; ")
}

// ownMark returns that of the student whose result is at index i. It is nil for a group's.
func (r *Report) ownMark(i int) *course.Mark {
	if r.marks[i] == nil || slices.ContainsFunc(r.marks[i][0].Works, func(w *course.Work) bool { return w.Group }) {
		return nil
	}
	return r.marks[i][0]
}

// book is a course.Book as reports show it.
type book struct {
	Problem   string        `json:"problem"`
	Column    string        `json:"column,omitempty"`
	OutOf     float64       `json:"out_of"`
	Students  []studentMark `json:"students"`
	Missing   []string      `json:"missing"`
	Unmatched []unmatched   `json:"unmatched"`
	Warnings  []string      `json:"warnings,omitempty"`
}

type unmatched struct {
	Submission string `json:"submission"`
	Reason     string `json:"reason"`
}

// studentMark is a course.Mark as reports show it.
type studentMark struct {
	Student    string   `json:"student"`
	ID         string   `json:"id,omitempty"`
	Submission string   `json:"submission,omitempty"`
	Score      *float64 `json:"score"`
	Mark       *float64 `json:"mark"`
	DaysLate   int      `json:"days_late,omitempty"`
	Penalty    float64  `json:"penalty,omitempty"`
	Note       string   `json:"note,omitempty"`
	Remark     string   `json:"-"`
}

func studentMarkOf(m *course.Mark) studentMark {
	shown := studentMark{Student: m.Name, ID: m.ID, Score: m.Score, Mark: m.Value, DaysLate: m.Days, Penalty: m.Percent, Note: m.Note, Remark: m.Remark()}
	if m.Counted != nil {
		shown.Submission = m.Counted.Name
	}
	return shown
}

// markColumns are the names of the cells.
var markColumns = []string{"student", "student_id", "mark", "days_late", "penalty", "note"}

func (m studentMark) cells() []string {
	cells := []string{m.Student, m.ID, "", "", "", m.Note}
	if m.Mark != nil {
		cells[2] = course.Decimal(*m.Mark)
	}
	if m.DaysLate > 0 {
		cells[3], cells[4] = strconv.Itoa(m.DaysLate), course.Decimal(m.Penalty)
	}
	return cells
}

// book returns nil for a problem without marks.
func (p Problem) book() *book {
	if p.Book == nil {
		return nil
	}
	b := &book{Problem: p.Slug, Column: p.Book.Column, OutOf: p.Book.OutOf, Warnings: p.Book.Warnings,
		Students: append([]studentMark{}, each.Map(p.Book.Marks, studentMarkOf)...), Missing: p.Book.Absent(), Unmatched: []unmatched{}}
	for _, u := range p.Book.Unmatched {
		b.Unmatched = append(b.Unmatched, unmatched{u.Name, u.Reason})
	}
	return b
}

func (r *Report) books() []*book {
	if r.marks == nil {
		return nil
	}
	return each.Map(r.Problems, Problem.book)
}

// entry is a row of a report that is one table.
type entry struct {
	result *judge.Result
	origin origin
	mark   studentMark
}

// entries has one for each result. With marks it has one for each student, and then one for
// each result that is no student's.
func (r *Report) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, p := range r.Problems {
			reasons := map[int]string{}
			if p.Book != nil {
				for _, m := range p.Book.Marks {
					if !yield(r.entryOf(p, m)) {
						return
					}
				}
				for _, u := range p.Book.Unmatched {
					reasons[u.Index] = "unmatched: " + u.Reason
				}
			}
			for i, end := r.rangeOf(p.Slug); i < end; i++ {
				if r.marks[i] == nil && !yield(entry{&r.Results[i], r.origin(i), studentMark{Note: reasons[i]}}) {
					return
				}
			}
		}
	}
}

func (r *Report) entryOf(p Problem, m *course.Mark) entry {
	e := entry{result: &judge.Result{Problem: p.Slug, Submitter: m.Name, Verdict: judge.SKIP, MaxScore: p.Book.MaxScore, Message: m.Note}, mark: studentMarkOf(m)}
	if m.Counted != nil {
		e.result, e.origin = &r.Results[m.Counted.Index], r.origin(m.Counted.Index)
	}
	if r.system != course.Plain {
		e.origin.ID = cmp.Or(e.origin.ID, m.ID)
	}
	return e
}
