// Package human words numbers, lists and hints for messages that people read.
package human

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/hbollon/go-edlib"

	"github.com/gavel/gavel/internal/each"
)

// Count puts a number before a noun: "1 case", "2 cases".
func Count(n int, noun string) string {
	// english.Plural would write 1,000.
	return strconv.Itoa(n) + " " + english.PluralWord(n, noun, "")
}

// Article puts "a" or "an" before a noun, by its first letter: "an int".
func Article(noun string) string {
	if strings.IndexAny(noun, "aeiouAEIOU") == 0 {
		return "an " + noun
	}
	return "a " + noun
}

// List joins items with commas and a conjunction: "a, b or c".
func List[S ~string](items []S, conjunction string) string {
	return english.WordSeries(each.Map(items, func(item S) string { return string(item) }), conjunction)
}

// Bytes shows a limit on size in the units that limits are set in: "64 KiB",
// "2048 MiB".
func Bytes(n int64) string {
	if n < 1<<20 {
		return fmt.Sprintf("%.4g KiB", float64(n)/(1<<10))
	}
	return fmt.Sprintf("%.6g MiB", float64(n)/(1<<20))
}

// Seconds shows a time to the millisecond: "1.5 s".
func Seconds(d time.Duration) string {
	return strconv.FormatFloat(float64(d.Milliseconds())/1000, 'f', -1, 64) + " s"
}

// WithHint wraps err, adding a line that says what to do. An empty hint adds
// nothing.
func WithHint(err error, hint string) error {
	if err == nil || hint == "" {
		return err
	}
	return fmt.Errorf("%w\n  hint: %s", err, hint)
}

// maxCompared is how many bytes of a word are compared, since the distance takes
// quadratic time and the word is a user's.
const maxCompared = 64

// Nearest returns the candidate that word most likely stands for, ignoring case:
// one that it misspells, abbreviates, or begins or ends with. Of candidates that
// are equally near, the first wins.
func Nearest(word string, candidates []string) (string, bool) {
	if word == "" {
		return "", false
	}
	word = fold(word)
	maxEdits := len(word)/3 + 1
	best, bestEdits := "", maxEdits+1
	for _, candidate := range candidates {
		name := fold(candidate)
		edits := edlib.OSADamerauLevenshteinDistance(word, name)
		switch {
		case strings.HasPrefix(name, word):
			edits = min(edits, 1)
		case len(name) > 2 && (strings.HasPrefix(word, name) || strings.HasSuffix(word, name)):
			edits = min(edits, maxEdits)
		}
		if edits < bestEdits {
			best, bestEdits = candidate, edits
		}
	}
	return best, best != ""
}

func fold(word string) string { return strings.ToLower(word[:min(len(word), maxCompared)]) }
