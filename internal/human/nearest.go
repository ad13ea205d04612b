package human

import (
	"strings"

	"github.com/hbollon/go-edlib"
)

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
