package course

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lazy"
)

// Penalty is the share of a mark that late work loses.
type Penalty struct {
	Percent float64
	// Daily takes it for each day begun, and not once.
	Daily bool
}

var penaltySyntax = lazy.Regexp(`(?i)^([\d.,]+) ?% ?(/ ?d(?:ay)?|per day)?$`)

// ParsePenalty reads "10%" or "10%/day".
func ParsePenalty(text string) (Penalty, error) {
	if m := penaltySyntax().FindStringSubmatch(strings.TrimSpace(text)); m != nil && parseNumber(m[1]) > 0 && parseNumber(m[1]) <= 100 {
		return Penalty{parseNumber(m[1]), m[2] != ""}, nil
	}
	return Penalty{}, errors.New("must be a share such as 10% or 10%/day, above 0 and up to 100")
}

// Lateness is how a submission stands to its deadline.
type Lateness struct {
	// Due is the student's own where Extended is set. Either time is zero where it is not known.
	Submitted, Due time.Time
	Extended       bool
	// Days counts those begun since the deadline. It is 1 for work that is only flagged as late.
	Days int
	// Percent is the share of the mark that this costs.
	Percent float64
}

// lateness judges a submission, given the student's own deadline and time from the roster.
func (rules Rules) lateness(w *Work, own Lateness) Lateness {
	if !w.Time.IsZero() {
		own.Submitted = w.Time
	}
	switch {
	case own.timed():
		own.Days = daysBegun(own.Due, own.Submitted)
	case w.Late && !own.Extended:
		own.Days = 1
	}
	if own.Percent = rules.Late.Percent * float64(min(own.Days, 1)); rules.Late.Daily {
		own.Percent = min(100, rules.Late.Percent*float64(own.Days))
	}
	return own
}

// daysBegun goes by the clock in the deadline's zone, where a day may have 23 or 25 hours.
func daysBegun(due, submitted time.Time) int {
	if !submitted.After(due) {
		return 0
	}
	_, before := due.Zone()
	_, after := submitted.In(due.Location()).Zone()
	late := submitted.Add(time.Duration(after-before) * time.Second).Sub(due)
	return max(1, int(math.Ceil(late.Hours()/24)))
}

func (l Lateness) timed() bool { return !l.Submitted.IsZero() && !l.Due.IsZero() }

// granted ends a status in Moodle: "Extension granted until: Monday, 9 November 2026, 11:59 PM".
var granted = lazy.Regexp(`^.*\D[:：]\s*(.*\d{4}.*?)[\s-]*$`)

// deadline reads a student's own deadline and time of submission. The column Extension
// outranks an extension in Moodle, and that an override there.
func (r *Roster) deadline(s *Student, due time.Time) (l Lateness, err error) {
	if l.Due = due; r == nil {
		return l, nil
	}
	row := r.rows[s.row]
	read := func(column int, text string) (when time.Time, ok bool) {
		if strings.Trim(text, "-–") == "" || err != nil {
			return when, false
		}
		if r.roles[column] == submitted { // a date alone is no reason for a penalty
			when, err = parseTimeOr(text, due.Location(), 0, 0, 0)
		} else {
			when, err = ParseTime(text, due.Location())
		}
		if err != nil {
			err = fmt.Errorf("line %d: %s is %q: %w", s.line, r.heading(column), text, err)
		}
		return when, err == nil
	}
	if r.System == Moodle {
		if when, ok := read(r.override, row.cell(r.override)); ok && when.After(due) && !due.IsZero() {
			l.Due, l.Extended = when, true
		}
		for column := range r.grade {
			if m := granted().FindStringSubmatch(row.cell(column)); m != nil && timeOfDay().MatchString(m[1]) {
				l.Due, l.Extended = read(column, m[1])
			}
		}
	}
	if column := slices.Index(r.roles, extension); strings.Trim(row.cell(column), "-–") != "" {
		l.Due, l.Extended = read(column, row.cell(column))
	}
	if column := slices.Index(r.roles, submitted); !due.IsZero() {
		l.Submitted, _ = read(column, row.cell(column))
	}
	return l, err
}

// explain words the lateness, or returns "" where there is nothing to say.
func (l Lateness) explain(penalty Penalty) string {
	var text string
	switch {
	case l.timed():
		text = fmt.Sprintf("handed in %s, due %s", showTime(l.Submitted.In(l.Due.Location())), showTime(l.Due))
		if l.Extended {
			text += " by your extension"
		}
		if l.Days == 0 {
			return text + ": on time"
		}
		text += ": " + human.Count(l.Days, "day") + " begun"
	case l.Days == 0:
		return ""
	case penalty.Daily:
		text = "marked as late, which counts as 1 day"
	default:
		text = "marked as late"
	}
	switch sum := penalty.Percent * float64(l.Days); {
	case l.Percent == 0:
		return text + ", with no penalty"
	case !penalty.Daily:
		return fmt.Sprintf("%s, which costs %s%%", text, Decimal(l.Percent))
	case sum > l.Percent:
		return fmt.Sprintf("%s × %s%% is more than 100%%", text, Decimal(penalty.Percent))
	}
	return fmt.Sprintf("%s × %s%% = %s%%", text, Decimal(penalty.Percent), Decimal(l.Percent))
}

func showTime(t time.Time) string { return strings.TrimSuffix(t.Format(time.DateTime), ":00") }
