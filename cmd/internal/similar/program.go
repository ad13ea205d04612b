package similar

import (
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lex"
	"github.com/gavel/gavel/judge"
)

// A program is a submission as it is compared.
type program struct {
	*Submission
	order int
	// language is the family of its longest file.
	language string
	features []feature
	notes    []string

	// The index replaces the features with their numbers. Of those that are
	// neither given nor wording, size is the count and weight is the total.
	index   *index
	hash    uint64
	numbers []int32
	size    int
	weight  float64
}

// sameAs says that two programs are so long, and so alike, that even their common code counts.
func (p *program) sameAs(other *program) bool { return p.hash == other.hash && p.size >= minSize }

func (p *program) pairsWith(other *program) bool {
	return p != other && (p.Owner == "" || p.Owner != other.Owner) && !(p.Earlier && other.Earlier)
}

// lexerFor takes C for C++, and JavaScript for TypeScript, since code can be pasted from one to the other.
func lexerFor(names ...string) *lex.Lexer {
	lexer := lex.For(names...)
	switch lexer.Language {
	case "C":
		return lex.For("cpp")
	case "JavaScript":
		return lex.For("typescript")
	}
	return lexer
}

func (s *Submission) lexer(file judge.File) *lex.Lexer { return lexerFor(s.Language, file.Name) }

// Tokens splits one of the submission's files as the comparison does. One that is too large has none.
func (s *Submission) Tokens(file judge.File) ([]lex.Token, error) {
	if len(file.Data) > lex.MaxSource {
		return nil, fmt.Errorf("it is larger than %s, and was left out", human.Bytes(lex.MaxSource))
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file.Data)
	return s.lexer(file).Tokens(string(text))
}

// parse returns the statements of each file, and notes on those that were not read well.
func (s *Submission) parse() (files [][]statement, notes []string) {
	for _, file := range s.Files {
		tokens, err := s.Tokens(file)
		if err != nil {
			notes = append(notes, fmt.Sprintf("%s: %s: %v", s.Name, file.Name, err))
		}
		files = append(files, split(s.lexer(file).Language, tokens))
	}
	return files, notes
}

func featuresOf(files [][]statement) (features []feature) {
	for _, statements := range files {
		eachFeature(statements, func(f feature, _ int) { features = append(features, f) })
	}
	return features
}

func read(s *Submission, order int) *program {
	files, notes := s.parse()
	dropDead(files)
	p := &program{Submission: s, order: order, features: distinct(featuresOf(files)), notes: notes}
	most := 0
	for i, statements := range files {
		if len(statements) > most {
			most, p.language = len(statements), s.lexer(s.Files[i]).Language
		}
	}
	return p
}

// givenFeatures returns those of the code that everyone got in a language, with and
// without its unread variables: a submission may or may not have come to use them.
func givenFeatures(given []Submission, language string) (features []feature) {
	for _, s := range given {
		for _, file := range s.Files {
			if s.lexer(file).Language != language {
				continue
			}
			files, _ := (&Submission{Language: s.Language, Files: []judge.File{file}}).parse()
			features = append(features, featuresOf(files)...)
			dropDead(files)
			features = append(features, featuresOf(files)...)
		}
	}
	return features
}
