package runner

import (
	"bytes"
	"fmt"
	"sync"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Case is a case with its content at hand.
type Case struct {
	Name     string `json:"-"`
	Sample   bool
	Input    blob.Blob
	Answer   Answer
	Files    []File
	Settings spec.Settings
	// Unchecked accepts any output, for a case that has no answer.
	Unchecked bool `json:",omitempty"`
	// Display has what is shown in place of the input or the answer.
	Display []File

	// stdin is what a program reads, and shown is what a person does. Most calls
	// need neither.
	stdin func() (blob.Blob, error)
	shown func() []Field
}

// NewCase returns a case that has no answer yet.
func NewCase(task Task, store *blob.Store, c *spec.Case, input blob.Blob, files, display []File) *Case {
	made := &Case{Name: c.Name, Sample: c.Sample, Input: input, Files: files, Display: display, Settings: c.Settings}
	made.stdin = sync.OnceValues(func() (blob.Blob, error) { return task.stdin(store, input) })
	made.shown = sync.OnceValue(func() []Field { return made.Show(task, made.size()) })
	return made
}

func (c *Case) Shown() []Field { return c.shown() }

// maxShownFiles keeps a folder of data from burying the rest of a case.
const maxShownFiles = 8

// Show returns the arguments, the files and the input, each cut to a size.
func (c *Case) Show(task Task, size clip.Size) (fields []Field) {
	if len(c.Settings.Args) > 0 {
		fields = append(fields, Field{"arguments", size.Text(words.Join(c.Settings.Args))})
	}
	for i, file := range c.Files {
		if i == maxShownFiles {
			fields = append(fields, Field{"files", fmt.Sprintf("and %d more", len(c.Files)-i)})
			break
		}
		text, _ := showText(file.Content, size) // as for ShowInput
		fields = append(fields, Field{"file " + file.Name, text})
	}
	if input := c.Displayed(spec.DisplayInput, c.Input); input.Size > 0 || fields == nil {
		fields = append(fields, task.ShowInput(input, size)...)
	}
	return fields
}

// showText only measures what is not text.
func showText(b blob.Blob, size clip.Size) (string, error) {
	if head, _ := b.Head(hintedBytes); bytes.IndexByte(head, 0) >= 0 {
		return "(" + human.Bytes(b.Size) + " that are not text)", nil
	}
	return size.Blob(b)
}

// InputHash names all that the reference's answer depends on. For a case that has
// nothing but its input, it is the hash of that.
func (c *Case) InputHash() string {
	s := c.Settings
	if len(s.Args) == 0 && len(c.Files) == 0 && s.OutputFile == "" && s.Exit == 0 {
		return c.Input.Hash
	}
	// Stored answers hold this, so its form must not change.
	text := fmt.Appendf(nil, "%s\x00%d\x00%s\x00%d", c.Input.Hash, s.Exit, s.OutputFile, len(s.Args))
	for _, arg := range s.Args {
		text = fmt.Appendf(text, "\x00%s", arg)
	}
	for _, file := range c.Files {
		text = fmt.Appendf(text, "\x00%s\x00%s", file.Name, file.Content.Hash)
	}
	return blob.Of(text).Hash
}

// ShownAnswer returns the answer for a person.
func (c *Case) ShownAnswer(task Task, part int) (string, error) {
	return task.ShowAnswer(Answer{c.Displayed(spec.DisplayAnswer, c.Answer.Text), c.Answer.Parts}, part, c.size())
}

// Displayed returns the file of that name in Display, or else usual.
func (c *Case) Displayed(name string, usual blob.Blob) blob.Blob {
	for _, file := range c.Display {
		if file.Name == name {
			return file.Content
		}
	}
	return usual
}

// size shows samples in full, since they are written to be read.
func (c *Case) size() clip.Size {
	if c.Sample {
		return clip.Full
	}
	return clip.Brief
}

// Answer is what a solution gave, or should give: Parts for a puzzle in parts, and
// otherwise Text, which for a function is JSON.
type Answer struct {
	Text  blob.Blob
	Parts []check.PartAnswer
}

// MarshalText makes every byte of the answer its part of a cache key.
func (a Answer) MarshalText() ([]byte, error) {
	if a.Parts != nil {
		return blob.Of(fmt.Appendf(nil, "%q", a.Parts)).MarshalText()
	}
	return a.Text.MarshalText()
}

// Stored returns the answer as a problem keeps it. Its File lasts as long as the blob.
func (a Answer) Stored() spec.Answer {
	return spec.Answer{Text: string(a.Text.Data), File: a.Text.Path, Parts: each.Map(a.Parts, func(part check.PartAnswer) string { return part.Text })}
}

// Outcome is what a solution got on one case. Its JSON form is what is cached, so it
// has nothing that identical solutions or identical cases do not share.
type Outcome struct {
	Verdict               spec.Verdict
	CPUMillis, WallMillis float64
	MemoryKiB             int64
	Message               string `json:",omitempty"`
	// TeamMessage, where set, is what a contestant is told in place of Message.
	TeamMessage string  `json:",omitempty"`
	Detail      *Detail `json:",omitempty"`
	// Parts has the verdict of each part, where the run got as far as being checked.
	Parts []spec.Verdict `json:",omitempty"`
	// Credit is the share of the case that a checker gave to an answer short of AC.
	Credit   float64       `json:",omitempty"`
	Feedback spec.Feedback `json:",omitzero"`
	// Mistake is equal for equal failures.
	Mistake string `json:",omitempty"`
	// Uncacheable says that another run might end otherwise.
	Uncacheable bool `json:"-"`

	// nearMiss says that the run ended by itself, a little over the time limit.
	nearMiss bool
	// suspectCompileError says that the program may never have started.
	suspectCompileError bool
}

// Detail shows a run to a person. Package judge documents it.
type Detail struct {
	Input                                      []Field `json:"-"`
	Expected, Got, Printed, Stderr, Transcript string  `json:",omitempty"`
	Parsed                                     bool    `json:",omitempty"`
}

type Field struct{ Name, Text string }

// For returns the outcome with what is particular to the solution and the case: its
// own file names, and the input.
func (o Outcome) For(s *Solution, c *Case) Outcome {
	if o.Verdict == spec.RE {
		o.Message = s.OwnNames(o.Message)
	}
	if o.Detail != nil {
		o.Detail = new(*o.Detail)
		o.Detail.Input, o.Detail.Stderr = c.Shown(), s.OwnNames(o.Detail.Stderr)
	}
	return o
}

// Millis returns milliseconds with two decimals.
func Millis(d time.Duration) float64 { return float64(d.Microseconds()/10) / 100 }

// Duration is the reverse of Millis.
func Duration(millis float64) time.Duration { return time.Duration(millis * float64(time.Millisecond)) }
