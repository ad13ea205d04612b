package contest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/lazy"
)

var (
	clockPattern      = lazy.Regexp(`^([-+]?)(\d+):([0-5]?\d)(?::([0-5]?\d(?:\.\d+)?))?$`)
	identifierPattern = lazy.Regexp(`^\w([\w.-]{0,34}[\w-])?$`)
	notInIdentifier   = lazy.Regexp(`\W+`)
)

// ParseDuration reads a length of time as people type it, "1h30m", or as CLICS does, "1:30:00".
func ParseDuration(text string) (time.Duration, error) {
	units := strings.NewReplacer(" ", "", "min", "m").Replace(strings.ToLower(text))
	if parts := clockPattern().FindStringSubmatch(units); parts != nil {
		units = fmt.Sprintf("%s%sh%sm0%ss", parts[1], parts[2], parts[3], parts[4])
	}
	d, err := time.ParseDuration(units)
	if err != nil {
		return 0, fmt.Errorf(`%.40q is not a length of time such as "90m", "1h30m" or "1:30:00"`, text)
	}
	return d, nil
}

// Clock writes a length of time as h:mm:ss.
func Clock(d time.Duration) string {
	sign, seconds := "", int64(d.Abs()/time.Second)
	if d < 0 {
		sign = "-"
	}
	return fmt.Sprintf("%s%d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60)
}

// ParseTime reads a moment in ISO 8601, which must have its offset from UTC.
func ParseTime(text string) (time.Time, error) {
	compact := strings.ReplaceAll(strings.Replace(strings.TrimSpace(text), " ", "T", 1), " ", "")
	for _, clock := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		for _, offset := range []string{"Z07:00", "Z07", "Z0700"} {
			if t, err := time.Parse(clock+offset, compact); err == nil {
				return t, nil
			}
		}
		if t, err := time.Parse(clock, compact); err == nil {
			local := t.Format("2006-01-02T15:04:05")
			return time.Time{}, fmt.Errorf("%s has no offset, so it could be in any time zone: write %sZ for UTC, or such as %s+01:00", local, local, local)
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time with an offset, such as 2026-11-05T18:00:00+01:00", text)
}

// Identifier returns a name as CLICS allows it for an ID: itself where it can be.
func Identifier(name string) string {
	if identifierPattern().MatchString(name) {
		return name
	}
	stem, sum := notInIdentifier().ReplaceAllString(name, "_"), sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.23s-%x", cmp.Or(stem, "_"), sum[:6])
}

// Label returns that of the problem at a place: A to Z, then AA.
func Label(place int) string {
	if place >= 26 {
		return Label(place/26-1) + Label(place%26)
	}
	return string(rune('A' + place))
}
