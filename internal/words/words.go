// Package words turns a command line into its words, and back.
package words

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// Split splits a line by a shell's rules of quoting. It refuses what else a shell would obey.
func Split(line string) ([]string, error) {
	var (
		words           []string
		word            []rune
		quote           rune
		inWord, escaped bool
	)
	for _, c := range line + " " {
		switch {
		case c == 0:
			return nil, errors.New("holds a NUL")
		case escaped:
			if quote == '"' && c != '"' && c != '\\' {
				word = append(word, '\\')
			}
			word, escaped = append(word, c), false
		case c == '\\' && quote != '\'':
			escaped, inWord = true, true
		case c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '\'' || c == '"':
			quote, inWord = c, true
		case strings.ContainsRune("“”„‘’", c):
			return nil, fmt.Errorf("has the curly quote %c where a straight one belongs", c)
		case !inWord && strings.ContainsRune("|<>&;", c):
			return nil, fmt.Errorf("has %q, which only a shell would understand", c)
		case !unicode.IsSpace(c):
			word, inWord = append(word, c), true
		case inWord:
			words, word, inWord = append(words, string(word)), word[:0], false
		}
	}
	if inWord {
		return nil, errors.New("ends inside quotes, or with a backslash")
	}
	return words, nil
}

// Join is the reverse of Split. A shell reads the line in the same way.
func Join(words []string) string {
	special := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("%+,-./:=@_", c)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.ContainsFunc(word, special) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
