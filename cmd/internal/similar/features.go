package similar

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lex"
)

const (
	// runLength is the number of tokens in a run.
	runLength = 4
	// reach is the number of tokens on each side of a name that make up its use.
	reach = 2
	// A string is one feature of wording for each of its bytes, up to maxWording.
	maxWording = 20
)

// A feature is the hash of a small fact about a program that a copy keeps. There are three kinds:
//   - a run of tokens within a statement, where a name counts only by where else in the run it stands;
//   - a link: how a name is used, with how it was used last in that function;
//   - the text of a string.
//
// None depends on what stands between two statements, or on the order of functions.
type feature uint32

// wording marks the features of strings. They count only for the pairs that share
// them: a long message is rarely the same by chance, but is easy to reword.
const wording feature = 1

// mix adds a value to a hash.
func mix(hash, value uint64) uint64 {
	hash = (hash ^ value) * 0x9E3779B97F4A7C15
	return hash ^ hash>>32
}

func hashText(text string) (hash uint64) {
	for i := range len(text) {
		hash = mix(hash+1, uint64(text[i]))
	}
	return hash
}

// shape hashes tokens without their names and strings. A name stands for the distance to its last use among them.
func shape(tokens []lex.Token, hashes []uint64) (hash uint64) {
	for i, token := range tokens {
		value := hashes[i]
		if token.Class == lex.String {
			value = 1 << 16
		} else if token.Class == lex.Name {
			value = 1
			for j := max(0, i-8); j < i; j++ {
				if hashes[j] == hashes[i] {
					value = uint64(1 + i - j)
				}
			}
		}
		hash = mix(hash, value)
	}
	return hash
}

func hashTokens(hashes []uint64, tokens []lex.Token) []uint64 {
	for _, token := range tokens {
		hashes = append(hashes, hashText(token.Text))
	}
	return hashes
}

// eachFeature visits the features of a file's statements, with the index of the statement that has it.
func eachFeature(statements []statement, visit func(f feature, statement int)) {
	lastUse := map[uint64]uint64{}
	var hashes []uint64
	for at, s := range statements {
		if s.function {
			clear(lastUse)
		}
		hashes = hashTokens(hashes[:0], s.tokens)
		part := func(from, to int) uint64 {
			from, to = max(from, 0), min(to, len(hashes))
			return shape(s.tokens[from:to], hashes[from:to])
		}
		for i, token := range s.tokens {
			if i == 0 || i+runLength <= len(s.tokens) {
				visit(feature(part(i, i+runLength))&^wording, at)
			}
			switch token.Class {
			case lex.Name:
				use := mix(part(i-reach, i+reach+1), uint64(min(i, reach)))
				if last, ok := lastUse[hashes[i]]; ok {
					visit(feature(mix(mix(1, last), use))&^wording, at)
				}
				lastUse[hashes[i]] = use
			case lex.String:
				text := strings.Trim(token.Text, "\"'`")
				hash := hashText(text)
				for n := range min(len(text), maxWording) {
					visit(feature(mix(hash, uint64(n+1)))|wording, at)
				}
			}
		}
	}
}

// distinct sorts features, and returns each once, in a slice of just that size.
func distinct(features []feature) []feature {
	slices.Sort(features)
	return slices.Clone(slices.Compact(features))
}
