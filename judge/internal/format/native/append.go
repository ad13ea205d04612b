package native

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// maxAppended is the size of the largest input or answer that Append writes
// into problem.toml, which people edit and every command parses.
const maxAppended = 16 << 10

// CanAppend returns the error that Append would give for any case of that name.
func (s store) CanAppend(name string) error {
	_, err := appended(s.p, "[[case]]\nname = "+quote(name)+"\n"+"input_file = "+quote(filepath.Base(s.p.File))+"\n", name)
	return cmp.Or(err, s.CanSave())
}

// Append adds a case to the end of problem.toml, in the file's own encoding
// and line ends, and leaves every byte before it alone. A large input goes in a
// file beside it and a large answer with the stored ones, so that the problem can
// be graded at once.
func (s store) Append(c spec.NewCase) (err error) {
	if err := s.CanAppend(c.Name); err != nil {
		return err
	}
	entry := fmt.Sprintf("[[case]]\nname = %s\nnote = %s\n", quote(c.Name), quote(strings.ToValidUTF8(c.Note, "?")))
	p, task := s.p, s.task
	digest := sha256.Sum256(c.Input)
	if lines, ok := inlineInput(task, c.Input); ok {
		entry += lines
	} else {
		name := fmt.Sprintf("stress-%x.in", digest[:6])
		path := filepath.Join(p.Dir, name)
		if _, statErr := os.Stat(path); statErr != nil {
			defer func() {
				if err != nil {
					os.Remove(path)
				}
			}()
		}
		if err := os.WriteFile(path, c.Input, 0o666); err != nil {
			return err
		}
		entry += "input_file = " + quote(name) + "\n"
	}
	// An expect has no prompts, where the reference's answer may.
	lines, whole := inlineAnswer(task, c, !p.Custom[0].Settings.Check.AnswerPrompts || p.Task.Signature != nil)
	if entry += s.groupLines(c.Group) + s.runLines(p.Custom[0]) + lines; !whole {
		// This comes first, since an answer for a case that is not there does no harm.
		stored := spec.StoredAnswer{Case: c.Name, Answer: *c.Answer}
		stored.InputHash = cmp.Or(stored.InputHash, fmt.Sprintf("%x", digest))
		if err := addStored(p, stored); err != nil {
			return err
		}
	}
	return appendEntry(p, entry, c.Name)
}

func addStored(p *spec.Problem, answer spec.StoredAnswer) error {
	if p.StoredFault != nil {
		return p.StoredFault
	}
	answers, err := p.Store.Answers()
	if err != nil {
		return err
	}
	answers = slices.DeleteFunc(answers, func(a spec.StoredAnswer) bool { return a.Case == answer.Case })
	_, err = saveAnswers(p, p.ReferenceHash, append(answers, answer), true)
	return err
}

func appendEntry(p *spec.Problem, entry, name string) error {
	unlock, err := lockFolder(p.Dir)
	if err != nil {
		return err
	}
	defer unlock()
	content, err := appended(p, entry, name)
	if err != nil {
		return err
	}
	path, err := filepath.EvalSymlinks(filepath.Join(p.Dir, filepath.Base(p.File)))
	if err != nil {
		return err
	}
	return replaceFile(path, bytes.NewReader(content))
}

// appended returns the bytes of problem.toml, as it is now, with the entry at its
// end. It makes sure that they load.
func appended(p *spec.Problem, entry, name string) ([]byte, error) {
	refuse := func(what, hint string) error {
		return &spec.Fault{Where: p.File, What: fmt.Sprintf("cannot add the case %s: %s", value.Quote(name), what), Hint: hint}
	}
	switch {
	case filepath.Ext(p.File) != ".toml":
		return nil, refuse("only a problem.toml takes new cases", "copy the input into the package's data folder")
	case strings.TrimSpace(name) == "" || !utf8.ValidString(name):
		return nil, refuse("that is no name", "choose another")
	case slices.ContainsFunc(p.Cases, func(c spec.Case) bool { return c.Name == name }):
		return nil, refuse("the problem already has one of that name", "choose another")
	}
	path := filepath.Join(p.Dir, filepath.Base(p.File))
	old, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content := append(old, inStyleOf(old, entry)...)
	if _, err := loadText(path, text.Clean(content)); err != nil || len(content) > maxProblemSize {
		what := (&sizeError{maxProblemSize}).Error()
		if fault, ok := errors.AsType[*spec.Fault](err); ok {
			what = fault.What
		}
		return nil, refuse(what, "the file must load with one more [[case]] at its end, which it cannot after case = [...]")
	}
	return content, nil
}

// inStyleOf returns the bytes that add the entry to a file, after a blank line.
func inStyleOf(file []byte, entry string) []byte {
	encode := func(s string) []byte { return []byte(s) }
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(file, []byte(mark)) {
			encode = func(s string) []byte {
				b, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(s)) // s is valid
				return b
			}
		}
	}
	if entry = "\n" + entry; !bytes.HasSuffix(file, encode("\n")) {
		entry = "\n" + entry
	}
	if bytes.Contains(file, encode("\r\n")) {
		entry = strings.ReplaceAll(entry, "\n", "\r\n")
	}
	return encode(entry)
}

func fitsInline(s string) bool { return len(s) <= maxAppended && utf8.ValidString(s) }

func inlineInput(task task, input []byte) (string, bool) {
	if !fitsInline(string(input)) {
		return "", false
	}
	return task.inputLines(input)
}

// inlineAnswer returns the keys for the answer, and whether they hold all of it.
func inlineAnswer(task task, c spec.NewCase, may bool) (lines string, whole bool) {
	if c.Answer == nil {
		return "", true
	}
	return task.answerLines(c.Input, c.Answer, may && fitsInline(c.Answer.Text+strings.Join(c.Answer.Parts, " ")))
}

// literal writes a value as TOML, and with rowPerLine set a list one element a line.
func literal(v problem.Value, rowPerLine bool) string {
	switch v := v.(type) {
	case string:
		return quote(v)
	case float64:
		return value.TOMLFloat(v)
	case []problem.Value:
		items := each.Map(v, func(item problem.Value) string { return literal(item, false) })
		if rowPerLine && len(v) > 1 {
			return "[\n  " + strings.Join(items, ",\n  ") + ",\n]"
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(v)
}
