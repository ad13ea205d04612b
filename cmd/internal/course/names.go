package course

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func isAccent(r rune) bool { return r >= 0x300 && r <= 0x36f }

// words splits a name, and folds its case and Unicode form. Accents stay, as marks of their own.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKD.String(name)), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N)
	})
}

var (
	plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i")
	spelledOut   = strings.NewReplacer("a\u0308", "ae", "o\u0308", "oe", "u\u0308", "ue", "a\u030a", "aa", "ø", "oe")
	joinedWords  = strings.NewReplacer("'", "", "’", "", "-", "")
)

// plainWords is words without accents.
func plainWords(name string) []string {
	return words(strings.Map(func(r rune) rune {
		if isAccent(r) {
			return -1
		}
		return r
	}, plainLetters.Replace(strings.ToLower(norm.NFKD.String(name)))))
}

// squash leaves the letters and digits of a name or a heading.
func squash(name string) string { return strings.Join(plainWords(name), "") }

// unordered is equal for the same words in any order.
func unordered(words []string) string {
	return strings.Join(slices.Sorted(slices.Values(words)), " ")
}

// spellings returns the words of a name in each way that people type it: Müller or Mueller,
// O'Neil or ONeil.
func spellings(name string) (all [][]string) {
	name = strings.ToLower(norm.NFKD.String(name))
	for _, letters := range []string{name, spelledOut.Replace(name)} {
		all = append(all, plainWords(letters), plainWords(joinedWords.Replace(letters)))
	}
	return all
}

// nameKeys returns the keys under which a student's name is found: its words in any order, and
// run together with any of them first, as in Canvas's "exampleada".
func nameKeys(name string) (keys []string) {
	const maxWords = 12
	for _, words := range spellings(name) {
		keys = append(keys, unordered(words))
		for i := range min(len(words), maxWords) {
			keys = append(keys, strings.Join(slices.Concat(words[i:], words[:i]), ""))
		}
	}
	return keys
}

// resembles says that some word of the name is one of the submitter's, or starts or ends their only one.
func resembles(submitter, name string) bool {
	// Older versions of Canvas drop every letter that is not ASCII.
	ascii := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, norm.NFC.String(name))
	typed := plainWords(submitter)
	return slices.ContainsFunc(slices.Concat(append(spellings(name), words(ascii))...), func(word string) bool {
		return slices.Contains(typed, word) || len(typed) == 1 && len(word) > 1 && (strings.HasPrefix(typed[0], word) || strings.HasSuffix(typed[0], word))
	})
}

// groupKey is equal for a group's name in Moodle and that of its folder, which lacks some characters.
func groupKey(name string) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune("&<>\"`|':\\/", r) {
			return -1
		}
		return r
	}, norm.NFC.String(name))
	return strings.Join(strings.Fields(strings.ReplaceAll(name, "_", " ")), " ")
}

// loginKey folds a login, a number or an address. Saving may have turned 007 into 7 or 7.0.
func loginKey(login string) string {
	login = strings.ToLower(norm.NFKC.String(login))
	if number := strings.TrimSuffix(login, ".0"); strings.Trim(number, "0123456789") == "" {
		return strings.TrimLeft(number, "0")
	}
	return login
}
