package course

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/gavel/gavel/internal/lazy"
)

// monthNames has a line for each month, with its names as they stand in a date.
//
//go:embed months.txt
var monthNames string

var (
	// clock is a time of day at the end of a text, with its zone.
	clock = lazy.Regexp(`(?:^|[\s,t])(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:(z|utc|gmt)?(?:([-+]\d\d):?(\d\d)?)?)$`)
	// numericDate has the year first or last.
	numericDate = lazy.Regexp(`^(\d{4}|\d\d?)([-./]) ?(\d\d?)[-./] ?(\d{4}|\d\d?),?$`)
	digits      = lazy.Regexp(`\d+`)

	errTime      = errors.New("it is not a time such as 2026-11-05 23:59 or 2026-11-05T23:59+01:00")
	errAmbiguous = errors.New("either number could be the month: write it as year-month-day, such as 2026-11-05 23:59")
)

// ParseTime reads a time as ISO 8601, a spreadsheet or Moodle writes it. One without a
// zone is in the given one, and a date alone means the end of that day.
func ParseTime(text string, zone *time.Location) (time.Time, error) {
	return parseTimeOr(text, zone, 23, 59, 59)
}

// parseTimeOr gives a date alone that time of day.
func parseTimeOr(text string, zone *time.Location, hour, minute, second int) (time.Time, error) {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if m := clock().FindStringSubmatch(text); m != nil {
		text = strings.TrimSpace(strings.TrimSuffix(text, m[0]))
		hour, minute, second = atoi(m[1]), atoi(m[2]), atoi(m[3])
		if half := m[4]; half != "" && hour <= 12 {
			hour = hour%12 + 12*strings.Count(half, "p")
		}
		if m[5]+m[6] != "" {
			sign := cmp.Or(m[6], "+")[:1]
			zone = time.FixedZone("", atoi(m[6])*3600+atoi(sign+m[7])*60)
		}
	}
	year, month, day, err := parseDate(text)
	if err != nil {
		return time.Time{}, err
	}
	// time.Date would take 31 November for 1 December.
	if _, err := time.Parse(time.DateTime, fmt.Sprintf("%d-%02d-%02d %02d:%02d:%02d", year, month, day, hour, minute, second)); err != nil {
		return time.Time{}, errTime
	}
	return time.Date(year, time.Month(month), day, hour, minute, second, 0, zone), nil
}

func parseDate(text string) (year, month, day int, err error) {
	if m := numericDate().FindStringSubmatch(text); m != nil {
		first, second, last := atoi(m[1]), atoi(m[3]), atoi(m[4])
		switch {
		case len(m[1]) == 4:
			return first, second, last, nil
		case len(m[4]) < 4:
			return 0, 0, 0, errAmbiguous
		case m[2] == "." || first > 12 || first == second:
			return last, second, first, nil
		case second > 12:
			return last, first, second, nil
		}
		return 0, 0, 0, errAmbiguous
	}
	// Other words are a weekday, or such as "de".
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	for i, line := range strings.Split(monthNames, "\n") {
		if slices.ContainsFunc(strings.Fields(line), func(name string) bool { return slices.Contains(words, name) }) {
			if month != 0 {
				return 0, 0, 0, errTime
			}
			month = i + 1
		}
	}
	numbers := digits().FindAllString(text, -1)
	if month == 0 || len(numbers) != 2 {
		return 0, 0, 0, errTime
	}
	return max(atoi(numbers[0]), atoi(numbers[1])), month, min(atoi(numbers[0]), atoi(numbers[1])), nil
}

// atoi gives 0 for what a pattern left empty.
func atoi(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
