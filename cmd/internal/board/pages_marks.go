package board

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/human"
)

// A form may have a new roster, and the last one in base64.
const (
	maxRoster  = 2 << 20
	rosterBody = 3 * maxRoster
)

// marksView is the form for a gradebook, and the marks that it gave.
type marksView struct {
	Problems []*catalog.Entry
	Form     url.Values
	// Kept is the roster in base64, so that it is chosen only once. The board stores none.
	Kept, FileName string
	Books          []*course.Book
}

func (b *Board) marksPage(r *request) error {
	return b.page(r, "marks", "Marks", marksView{Problems: b.catalog.Released()})
}

// marksForm shows the marks, and who did not match, before it offers them for download.
func (b *Board) marksForm(r *request) error {
	view := marksView{Problems: b.catalog.Released(), Form: r.PostForm}
	gradebook, err := b.gradebook(r, &view)
	if err == nil && r.PostFormValue("download") != "" {
		return r.sendCSV("marks.csv", gradebook)
	} else if err != nil {
		view.Books = nil
	}
	return b.render(r, "marks", "Marks", view, err)
}

func (b *Board) gradebook(r *request, view *marksView) ([]byte, error) {
	roster, err := view.readRoster(r)
	if err != nil {
		return nil, err
	}
	rules, err := rulesIn(r.PostForm)
	if err != nil {
		return nil, err
	}
	members, err := b.store.Members()
	if err != nil {
		return nil, err
	}
	slug := r.PostFormValue("problem")
	for _, entry := range view.Problems {
		if slug != "" && slug != entry.Slug {
			continue
		}
		scores, err := b.scoresOn(entry)
		if err != nil {
			return nil, err
		}
		book, err := markScores(roster, members, scores, entry, rules)
		if err != nil {
			return nil, mistakeIn(view.FileName, err)
		}
		view.Books = append(view.Books, book)
	}
	if view.Books == nil {
		return nil, errNoProblem
	}
	file, err := roster.Gradebook(view.Books...)
	return file, mistakeIn(view.FileName, err)
}

// mistakeIn makes a refusal of an error of package course.
func mistakeIn(where string, err error) error {
	if err == nil {
		return nil
	}
	return refuse(http.StatusBadRequest, "in %s, %s", where, strings.Replace(err.Error(), "\n  hint:", ":", 1))
}

func (v *marksView) readRoster(r *request) (*course.Roster, error) {
	data, _ := base64.StdEncoding.DecodeString(r.PostFormValue("kept"))
	v.FileName = r.PostFormValue("kept_name")
	if file, header, err := r.FormFile("roster"); err == nil {
		defer file.Close()
		data, _ = io.ReadAll(file) // it is in memory
		v.FileName = header.Filename
	}
	switch {
	case v.FileName == "":
		return nil, refuse(http.StatusBadRequest, "choose a roster")
	case len(data) > maxRoster:
		return nil, refuse(http.StatusRequestEntityTooLarge, "the roster is larger than %s", human.Bytes(maxRoster))
	}
	roster, err := course.ReadRoster(bytes.NewReader(data))
	if err == nil {
		v.Kept = base64.StdEncoding.EncodeToString(data)
	}
	return roster, mistakeIn(v.FileName, err)
}

func rulesIn(form url.Values) (rules course.Rules, err error) {
	rules.Column = form.Get("column")
	for _, field := range []struct {
		name, label string
		read        func(string)
	}{
		{"out_of", "Out of", func(text string) { rules.OutOf, err = course.ParseMark(text) }},
		{"missing", "Mark for no submission", func(text string) {
			rules.Missing = new(0.0)
			*rules.Missing, err = course.ParseMark(text)
		}},
		{"due", "Deadline", func(text string) { rules.Due, err = course.ParseTime(text, time.UTC) }},
		{"late", "Late penalty", func(text string) { rules.Late, err = course.ParsePenalty(text) }},
	} {
		if text := strings.TrimSpace(form.Get(field.name)); text != "" {
			if field.read(text); err != nil {
				return rules, refuse(http.StatusBadRequest, "%s: %v", field.label, err)
			}
		}
	}
	return rules, nil
}

// markScores marks one problem. An imported account claims its row even with no submission,
// so that nobody gets at a student's mark by registering under their name.
func markScores(roster *course.Roster, members []store.Member, scores []store.Score, entry *catalog.Entry, rules course.Rules) (*course.Book, error) {
	var works []course.Work
	accounts := map[int64]course.Work{}
	for i, m := range members {
		accounts[m.ID] = course.Work{Index: i, Name: m.User, Submitter: cmp.Or(m.Key, m.User), Login: m.Key != "", Account: m.ID}
		if claim := accounts[m.ID]; m.Key != "" {
			claim.Empty = true
			works = append(works, claim)
		}
	}
	pending, scales := 0, map[float64]bool{}
	for _, s := range scores {
		w, isMember := accounts[s.User]
		if !isMember {
			continue
		}
		w.Time, w.Score, w.Parts = s.At.Truncate(time.Second), s.Score, s.Parts
		if works = append(works, w); s.Pending {
			pending++
		}
		full := course.MaxScore(s.MaxScore, len(s.Parts), len(entry.Parts))
		if rules.MaxScore = max(rules.MaxScore, full); !s.Pending && s.Score != nil && *s.Score > 0 {
			scales[full] = true
		}
	}
	rules.Title = entry.Name()
	book, err := course.NewBook(roster, works, rules)
	if err != nil {
		return nil, err
	}
	book.Unmatched = slices.CompactFunc(book.Unmatched, func(a, b course.Unmatched) bool { return a.Account == b.Account })
	if pending > 0 {
		book.Warnings = append(book.Warnings, fmt.Sprintf("the marks may change, with %s still to be judged", human.Count(pending, "submission")))
	}
	if len(scales) > 1 {
		book.Warnings = append(book.Warnings, "the problem’s points changed between submissions: rejudge it first")
	}
	return book, nil
}
