package pack

import (
	"context"
	"io"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/format/packed"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Unpack calls use with the problem whose manifest has that hash. It lasts until use
// returns. Only pieces that are not in the cache are taken from the store.
func Unpack(ctx context.Context, c *cache.Cache, hash string, pieces Store, use func(*spec.Problem) error) error {
	defer c.Hold()()
	u := &unpacker{ctx: ctx, pieces: pieces, store: &blob.Store{Cache: c}}
	data := u.bytes(hash)
	if u.err != nil {
		return u.err
	}
	p, inline, err := packed.Decode(data)
	if err != nil {
		return err
	}
	u.inline = inline
	for i := range p.Cases {
		u.unpackCase(&p.Cases[i])
	}
	if u.err != nil {
		return u.err
	}
	return use(p)
}

// unpacker keeps its first error, and does nothing after it.
type unpacker struct {
	ctx    context.Context
	pieces Store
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
	for i, file := range c.Files {
		c.Files[i].Path = u.file(file.Path)
	}
}

func (u *unpacker) piece(hash string) (b blob.Blob) {
	if data, ok := u.inline[hash]; ok {
		return blob.Of(data)
	}
	if u.err == nil {
		b, u.err = u.store.Fetch(u.ctx, hash, func(to io.Writer) error { return u.pieces.Get(u.ctx, hash, to) })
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
