package contest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
)

const (
	maxFileSize    = 16 << 20
	maxFaults      = 20
	maxDuration    = 10 * 365 * 24 * time.Hour
	defaultPenalty = 20 * time.Minute
)

// Find returns the paths of a workspace's contests: the TOML files and the folders with a
// contest.yaml under contests, and cases or the workspace itself where that has one.
func Find(workspace string) (paths []string, _ error) {
	dir := filepath.Join(workspace, "contests")
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	candidates := []string{workspace, filepath.Join(workspace, "cases")}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			candidates = append(candidates, filepath.Join(dir, entry.Name()))
		}
	}
	return slices.DeleteFunc(candidates, func(path string) bool { return !Is(path) }), nil
}

// Is reports whether path is a contest's file or folder, by its name and place alone.
func Is(path string) bool {
	if files.IsDir(path) {
		return dataFile(path, "contest") != ""
	}
	return strings.EqualFold(filepath.Ext(path), ".toml") && inContests(path)
}

func inContests(path string) bool {
	path, _ = filepath.Abs(path)
	return filepath.Base(filepath.Dir(path)) == "contests"
}

// Load reads a contest. slugs are those of the problems under cases. The error lists every
// mistake. Even then the contest has its ID and whatever could be read, so that a board
// can keep its problems hidden.
func Load(path string, slugs []string) (*Contest, error) {
	l := &loader{slugs: slugs, Contest: &Contest{Path: path, Rules: Rules{Scoring: ICPC, Penalty: defaultPenalty}}}
	if files.IsDir(path) {
		l.readFolder()
	} else {
		l.readTOML()
	}
	l.Title = cmp.Or(strings.TrimSpace(l.Title), l.ID)
	if Identifier(l.ID) != l.ID {
		l.fail(path, "rename it", "the name of a contest has up to 36 letters, digits, - and _, as it is part of an address")
	}
	if extra := len(l.faults) - maxFaults; extra > 0 {
		l.faults = append(l.faults[:maxFaults], fmt.Errorf("%s: and %d more", path, extra))
	}
	return l.Contest, errors.Join(l.faults...)
}

type loader struct {
	*Contest
	slugs  []string
	faults []error
	// teamPlaces has each team's place in Teams by its ID, and teamsOfUsers by its users' keys.
	teamPlaces, teamsOfUsers map[string]int
}

func (l *loader) fail(where, hint, format string, args ...any) {
	l.faults = append(l.faults, human.WithHint(fmt.Errorf("%s: %s", where, fmt.Sprintf(format, args...)), hint))
}

func didYouMean(word string, candidates []string, otherwise string) string {
	if nearest, ok := human.Nearest(word, candidates); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return otherwise
}

// readFile reports false, and notes why, where it cannot.
func (l *loader) readFile(path string, limit int64) (data []byte, ok bool) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, limit+1))
	}
	if err != nil {
		l.fail(path, "", "%v", cmp.Or(errors.Unwrap(err), err))
	} else if ok = int64(len(data)) <= limit; !ok {
		l.fail(path, "", "the file is larger than the limit of %s", human.Bytes(limit))
	}
	return data, ok
}

func (l *loader) readText(path string, limit int64) ([]byte, bool) {
	data, ok := l.readFile(path, limit)
	if !ok {
		return nil, false
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad UTF-16 becomes U+FFFD
	if !utf8.Valid(text) || slices.Contains(text, 0) {
		l.fail(path, "save it as UTF-8", "the file is not text in UTF-8")
		return nil, false
	}
	return text, true
}

// A setting is a value with the key that its file has for it. It is absent if empty.
type setting struct{ key, value string }

// setTimes reads the times of a contest, whatever its format.
func (l *loader) setTimes(file string, start, duration, freeze, penalty setting) {
	var err error
	if start.value == "" {
		l.fail(file, "give a time with its offset, such as 2026-11-05T18:00:00+01:00", "%s is missing", start.key)
	} else if l.Start, err = ParseTime(start.value); err != nil {
		l.fail(file, "", "%s: %v", start.key, err)
	}
	read := func(s setting, into *time.Duration) bool {
		d, err := ParseDuration(s.value)
		switch {
		case s.value == "":
		case err != nil:
			l.fail(file, "", "%s: %v", s.key, err)
		case d < 0 || d > maxDuration:
			l.fail(file, "", "%s: %s is not between 0 and 10 years", s.key, s.value)
		default:
			*into = d
			return true
		}
		return false
	}
	hasDuration := read(duration, &l.Duration)
	read(freeze, &l.Freeze)
	read(penalty, &l.Penalty)
	switch {
	case duration.value == "":
		l.fail(file, `give the contest's length, such as "5h"`, "%s is missing", duration.key)
	case hasDuration && l.Duration == 0:
		l.fail(file, "", "%s must be longer than 0", duration.key)
	case hasDuration && l.Freeze > l.Duration:
		l.fail(file, "the freeze is counted back from the end", "%s: a freeze of %s is longer than the contest, which lasts %s", freeze.key, freeze.value, duration.value)
	}
	if l.Penalty%time.Minute != 0 {
		l.fail(file, "", "%s: %s is not a whole number of minutes", penalty.key, penalty.value)
	}
}

func (l *loader) addProblem(file string, p Problem) {
	p.Label = cmp.Or(p.Label, Label(len(l.Problems)))
	if p.Path == "" && !slices.Contains(l.slugs, p.ID) {
		l.fail(file, didYouMean(p.ID, l.slugs, "a problem is named by its folder"), "unknown problem %.80q", p.ID)
	}
	for _, earlier := range l.Problems {
		if earlier.ID == p.ID {
			l.fail(file, "", "the problem %.80q is listed twice", p.ID)
			return
		} else if earlier.Label == p.Label {
			l.fail(file, "", "the problems %.80q and %.80q both have the label %.80q", earlier.ID, p.ID, p.Label)
		}
	}
	l.Problems = append(l.Problems, p)
}
