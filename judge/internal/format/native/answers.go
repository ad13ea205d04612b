package native

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

const (
	answersFormat = 1
	answersName   = "answers.toml"
	// largeFolder holds the answers that are not in answers.toml, each named by
	// its content, so that writing new ones never disturbs the old.
	largeFolder = "answers"
)

var largeName = lazy.Regexp(`^[0-9a-f]{32}\.txt$`)

func nameFor(digest []byte) string { return hex.EncodeToString(digest[:16]) + ".txt" }

// store writes to problem.toml and answers.toml.
type store struct {
	p    *spec.Problem
	task task
	// settings are those of a case that has none of its own.
	settings spec.Settings
	// autoGroups says that a new case which names no group must ask for those that it suits.
	autoGroups bool
}

func (s store) CanSave() error { return canSave(s.p) }

func (s store) SaveAnswers(referenceHash string, answers []spec.StoredAnswer, write bool) (bool, error) {
	return saveAnswers(s.p, referenceHash, answers, write)
}

// Answers returns the answers in answers.toml, also those of cases that are
// gone. It leaves out what is damaged, and fails only where a newer gavel wrote
// the file, which then must not be replaced.
func (s store) Answers() ([]spec.StoredAnswer, error) {
	file := readAnswers(s.p.Dir, s.p.File)
	if file.newer {
		return nil, file.fault
	}
	var answers []spec.StoredAnswer
	for _, e := range file.entries {
		if e.fault == nil {
			answers = append(answers, e.StoredAnswer)
		}
	}
	return answers, nil
}

type answerFile struct {
	// name is the path as the user would type it.
	name      string
	reference string
	entries   []answerEntry
	// fault says why none of it could be read, and newer that this is no damage.
	fault error
	newer bool
}

type answerEntry struct {
	spec.StoredAnswer
	draw int
	// fault says what is wrong with the answer's file in answers/.
	fault error
}

func (f answerFile) attach(p *spec.Problem) {
	p.ReferenceHash, p.StoredFault = f.reference, f.fault
	byCase := make(map[string]*answerEntry, len(f.entries))
	for i := range f.entries {
		byCase[f.entries[i].Case] = &f.entries[i]
	}
	for i := range p.Cases {
		c := &p.Cases[i]
		e := byCase[c.Name]
		if e == nil {
			continue
		}
		if c.Input.Random != nil && e.draw > 0 {
			c.Input.Random.Version = e.draw
		}
		// An answer with another number of parts is for the problem as it once was.
		if e.fault == nil && len(e.Parts) == len(p.Parts) {
			c.Stored = &e.Answer
		}
		if e.fault != nil && p.StoredFault == nil && c.Expect == nil {
			p.StoredFault = f.damaged(fmt.Sprintf("case %q: %v", c.Name, e.fault))
		}
	}
}

func (f answerFile) damaged(what string) error {
	return &spec.Fault{Where: f.name, What: what, Hint: "run `gavel regen` to write the answers again"}
}

var (
	// formatLine finds the version even where the rest is beyond this parser.
	formatLine    = lazy.Regexp(`\A(?:[^\[\n].*\n|\n)*?format *= *(\d{1,9})\b`)
	conflictStart = []byte("\n<<<<<<< ")
)

func readAnswers(dir, problemFile string) answerFile {
	f := answerFile{name: filepath.Join(filepath.Dir(problemFile), answersName)}
	data, err := readText(filepath.Join(dir, answersName), maxAnswersSize)
	if errors.Is(err, fs.ErrNotExist) {
		return f
	}
	if err == nil {
		err = f.parse(dir, data)
	}
	switch {
	case f.newer:
		return answerFile{name: f.name, newer: true, fault: &spec.Fault{Where: f.name, What: err.Error(), Hint: "upgrade gavel"}}
	case err != nil:
		return answerFile{name: f.name, fault: f.damaged("the file is damaged: " + cause(err))}
	}
	return f
}

func (f *answerFile) parse(dir string, data []byte) error {
	format := 0
	if match := formatLine().FindSubmatch(data); match != nil {
		fmt.Sscan(string(match[1]), &format)
	}
	if f.newer = format > answersFormat; f.newer {
		return fmt.Errorf("the file has format %d, which is newer than this gavel reads (%d)", format, answersFormat)
	}
	doc, fault := parseTOML("", data)
	switch {
	case fault != nil && bytes.Contains(append([]byte("\n"), data...), conflictStart):
		return errors.New("it has the markers of a merge conflict")
	case fault != nil:
		return errors.New(fault.Where[len(": "):] + ": " + fault.What)
	case format != answersFormat:
		return errors.New("it names no known format")
	}
	f.reference, _ = doc.values["reference"].(string)
	tables, _ := doc.values["answer"].([]map[string]any)
	f.entries = make([]answerEntry, len(tables))
	taken := make(map[string]bool, len(tables))
	for i, values := range tables {
		e := &f.entries[i]
		if !e.read(dir, values) {
			return fmt.Errorf("answer number %d is incomplete", i+1)
		}
		if f.newer = e.draw > value.DrawVersion; f.newer {
			return fmt.Errorf("case %q was drawn by version %d, which is newer than this gavel has (%d)", e.Case, e.draw, value.DrawVersion)
		}
		if taken[e.Case] {
			return fmt.Errorf("case %q has two answers", e.Case)
		}
		taken[e.Case] = true
	}
	return nil
}

// read reports whether the table is an answer.
func (e *answerEntry) read(dir string, values map[string]any) bool {
	name, _ := values["case"].(string)
	e.Case = caseNamer(name)("") // the first release stored long names whole
	e.InputHash, _ = values["input"].(string)
	draw, _ := values["draw"].(int64)
	e.draw = int(draw)
	if e.Case == "" || e.InputHash == "" {
		return false
	}
	if name, ok := values["file"].(string); ok {
		size, ok := values["size"].(int64)
		if !ok || name != largeFolder+"/"+filepath.Base(name) || !largeName().MatchString(filepath.Base(name)) {
			return false
		}
		if err := e.locate(filepath.Join(dir, name), size); err != nil {
			e.fault = fmt.Errorf("%s: %s", name, cause(err))
		}
		return true
	}
	parts, _ := values["parts"].([]any)
	for _, part := range parts {
		text, ok := part.(string)
		if table, isTable := part.(map[string]any); isTable {
			digits, _ := table["hex"].(string)
			raw, err := hex.DecodeString(digits)
			text, ok = string(raw), err == nil && len(raw) > 0
		}
		if !ok {
			return false
		}
		e.Parts = append(e.Parts, text)
	}
	text, ok := values["text"].(string)
	e.Text = text
	return ok != (len(parts) > 0)
}

// locate finds a large answer. It trusts a file of the right size, so that no
// load has to read gigabytes; regen compares the content.
func (e *answerEntry) locate(path string, size int64) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size() == size && info.Mode().IsRegular() {
		e.File = path
		return nil
	}
	if data := cleanCopy(path); data != nil {
		e.Text = string(data)
		return nil
	}
	return errors.New("the file is not what regen wrote")
}

// cleanCopy returns the answer in a file whose line ends were turned into CRLF on
// the way here, and nil for a file that differs from its name in any other way.
func cleanCopy(path string) []byte {
	data, err := readText(path, maxAnswersSize)
	if digest := sha256.Sum256(data); err != nil || nameFor(digest[:]) != filepath.Base(path) {
		return nil
	}
	return data
}
