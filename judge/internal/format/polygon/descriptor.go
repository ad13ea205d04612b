package polygon

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/gavel/gavel/judge/internal/text"
)

// descriptor is what gavel reads of problem.xml.
type descriptor struct {
	XMLName xml.Name `xml:"problem"`
	Names   []struct {
		Language string `xml:"language,attr"`
		Value    string `xml:"value,attr"`
	} `xml:"names>name"`
	Statements []statement `xml:"statements>statement"`
	Judging    struct {
		InputFile  string    `xml:"input-file,attr"`
		OutputFile string    `xml:"output-file,attr"`
		RunCount   int       `xml:"run-count,attr"`
		Percent    bool      `xml:"treat-points-from-checker-as-percent,attr"`
		Testsets   []testset `xml:"testset"`
	} `xml:"judging"`
	Resources   []resource `xml:"files>resources>file"`
	Executables []source   `xml:"files>executables>executable>source"`
	Checker     *asset     `xml:"assets>checker"`
	Interactor  *asset     `xml:"assets>interactor"`
	Validators  []asset    `xml:"assets>validators>validator"`
	// OnlyValidator is where older packages have theirs.
	OnlyValidator []asset    `xml:"assets>validator"`
	Solutions     []solution `xml:"assets>solutions>solution"`
	Materials     []struct {
		Path    filePath `xml:"path,attr"`
		Publish string   `xml:"publish,attr"`
	} `xml:"materials>material"`
	Tags []struct {
		Value string `xml:"value,attr"`
	} `xml:"tags>tag"`
}

// filePath may have been written with Windows' separators.
type filePath string

func (p *filePath) UnmarshalText(text []byte) error {
	*p = filePath(strings.ReplaceAll(strings.TrimSpace(string(text)), `\`, "/"))
	return nil
}

func (p filePath) base() string { return path.Base(string(p)) }

type statement struct {
	Language string   `xml:"language,attr"`
	Charset  string   `xml:"charset,attr"`
	Path     filePath `xml:"path,attr"`
	Type     string   `xml:"type,attr"`
}

// testset has the tests of solutions, of a validator or of a checker.
type testset struct {
	Name        string   `xml:"name,attr"`
	TimeLimit   int64    `xml:"time-limit"`
	MemoryLimit int64    `xml:"memory-limit"`
	Count       *int     `xml:"test-count"`
	Inputs      filePath `xml:"input-path-pattern"`
	Outputs     filePath `xml:"output-path-pattern"`
	Answers     filePath `xml:"answer-path-pattern"`
	Tests       []test   `xml:"tests>test"`
	Groups      []group  `xml:"groups>group"`
}

type test struct {
	Command     string  `xml:"cmd,attr"`
	FromFile    string  `xml:"from-file,attr"`
	Sample      bool    `xml:"sample,attr"`
	Description string  `xml:"description,attr"`
	Group       string  `xml:"group,attr"`
	Points      float64 `xml:"points,attr"`
	// Verdict and Testset are for the tests of validators and checkers.
	Verdict string `xml:"verdict,attr"`
	Testset string `xml:"testset,attr"`
}

type group struct {
	Name         string   `xml:"name,attr"`
	Points       *float64 `xml:"points,attr"`
	Policy       string   `xml:"points-policy,attr"`
	Dependencies []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`
}

type source struct {
	Path filePath `xml:"path,attr"`
	Type string   `xml:"type,attr"`
}

type named struct {
	Name string `xml:"name,attr"`
}

type resource struct {
	source
	Stages []named `xml:"stages>stage"`
	Assets []named `xml:"assets>asset"`
}

type asset struct {
	Type    string  `xml:"type,attr"`
	Source  source  `xml:"source"`
	Testset testset `xml:"testset"`
}

type solution struct {
	Tag       string `xml:"tag,attr"`
	Source    source `xml:"source"`
	ExtraTags []struct {
		Tag     string `xml:"tag,attr"`
		Group   string `xml:"group,attr"`
		Testset string `xml:"testset,attr"`
	} `xml:"extra-tags>extra-tag"`
}

func (l *loader) readDescriptor() error {
	data, err := l.Bytes(DescriptorFile)
	if err != nil {
		return err
	}
	data = text.Clean(data)
	decoder := xml.NewDecoder(bytes.NewReader(data))
	// An editor that saves in another encoding leaves the declaration as it was.
	decoder.CharsetReader = func(charset string, r io.Reader) (io.Reader, error) {
		if utf8.Valid(data) {
			return r, nil
		}
		return decoded(charset, r), nil
	}
	if err = decoder.Decode(&l.xml); errors.Is(err, io.EOF) {
		return l.fault(downloadAgain, "there is no <problem> in it")
	} else if number, ok := errors.AsType[*strconv.NumError](err); ok {
		line, _ := decoder.InputPos()
		return l.fault(downloadAgain, "line %d: %.40q is not %s", line, number.Num, map[string]string{"ParseBool": "true or false", "ParseInt": "a whole number", "ParseFloat": "a number"}[number.Func])
	} else if err != nil {
		return l.fault(downloadAgain, "%v", err)
	}
	return nil
}

// decoded leaves text as it is where the charset is unknown.
func decoded(charset string, r io.Reader) io.Reader {
	if encoding, _ := ianaindex.IANA.Encoding(charset); encoding != nil {
		return encoding.NewDecoder().Reader(r)
	}
	return r
}
