package runner

import (
	"fmt"
	"sync"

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

	// stdin is what a program reads, and shown is what a person does. Most calls
	// need neither.
	stdin func() (blob.Blob, error)
	shown func() []Field
}

// NewCase returns a case that has no answer yet.
func NewCase(task Task, store *blob.Store, c *spec.Case, input blob.Blob, files []File) *Case {
	made := &Case{Name: c.Name, Sample: c.Sample, Input: input, Files: files, Settings: c.Settings}
	made.stdin = sync.OnceValues(func() (blob.Blob, error) { return task.stdin(store, input) })
	made.shown = sync.OnceValue(func() []Field { return task.ShowInput(input, made.size()) })
	return made
}

// Shown returns the input for a person.
func (c *Case) Shown() []Field { return c.shown() }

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
	stored := spec.Answer{Text: string(a.Text.Data), File: a.Text.Path}
	for _, part := range a.Parts {
		stored.Parts = append(stored.Parts, part.Text)
	}
	return stored
}
