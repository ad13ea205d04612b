package judge

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// Unpack calls use with the problem that Pack gave the hash for. It can be graded
// by this judge, until use returns. Only pieces that are not in the cache are taken
// from the shelf, and errors of the shelf are passed on.
func (j *Judge) Unpack(ctx context.Context, hash string, shelf Shelf, use func(*Problem) error) error {
	defer j.cache.Hold()()
	u := &unpacker{ctx: ctx, shelf: shelf, store: &blob.Store{Cache: j.cache}}
	data := u.bytes(hash)
	if u.err != nil {
		return u.err
	}
	var m manifest
	if err := json.Unmarshal(data, &m); m.Format != packFormat {
		return fmt.Errorf("the problem was packed in format %d, and gavel %s reads format %d", m.Format, Version(), packFormat)
	} else if err != nil {
		return err
	}
	u.inline, m.Problem.Inputs = m.Inline, &value.Schema{}
	if p := &m.Problem; p.Function != nil {
		if p.Signature, u.err = value.NewSignature(p.Function, p.Params); u.err == nil {
			p.Inputs = p.Signature.Params
		}
	}
	for i := range m.Problem.Cases {
		u.unpackCase(&m.Problem.Cases[i])
	}
	if u.err != nil {
		return u.err
	}
	return use(newProblem(&m.Problem))
}

// unpacker keeps its first error, and does nothing after it.
type unpacker struct {
	ctx    context.Context
	shelf  Shelf
	store  *blob.Store
	inline map[string][]byte
	err    error
}

func (u *unpacker) unpackCase(c *spec.Case) {
	input, answer := u.piece(c.Input.File), u.piece(c.Expect.File)
	c.Input.File, c.Input.Text = input.Path, string(input.Data)
	c.Expect.File, c.Expect.Text = answer.Path, string(answer.Data)
	for i, part := range c.Expect.Parts {
		c.Expect.Parts[i] = string(u.bytes(part))
	}
	for i, file := range c.Package.Files {
		c.Package.Files[i].Path = u.file(file.Path)
	}
}

func (u *unpacker) piece(hash string) (b blob.Blob) {
	if data, ok := u.inline[hash]; ok {
		return blob.Of(data)
	}
	if u.err == nil {
		b, u.err = u.store.Fetch(u.ctx, hash, func(to io.Writer) error { return u.shelf.Get(u.ctx, hash, to) })
	}
	return b
}

func (u *unpacker) bytes(hash string) (data []byte) {
	if b := u.piece(hash); u.err == nil {
		data, u.err = b.Bytes()
	}
	return data
}

func (u *unpacker) file(hash string) (path string) {
	if b := u.piece(hash); u.err == nil {
		path, u.err = u.store.Path(u.ctx, b)
	}
	return path
}
