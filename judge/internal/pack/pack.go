// Package pack puts a suite in a store of pieces, for a judge on another machine, and
// takes it out again.
package pack

import (
	"context"
	"io"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/flow"
	"github.com/gavel/gavel/judge/internal/format/packed"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// inlineSize is the most that a piece takes where it travels inside the manifest.
const inlineSize = 1 << 10

// Store keeps pieces under the SHA-256, in hex, of their content.
type Store interface {
	Put(ctx context.Context, hash string, content io.Reader) error
	Get(ctx context.Context, hash string, to io.Writer) error
}

// packer keeps its first error, and does nothing after it.
type packer struct {
	ctx       context.Context
	preparer  *suite.Preparer
	store     Store
	inline    map[string][]byte
	languages []string
	err       error
}

// Pack returns the hash of the manifest, and the languages of the author's programs that
// grading runs.
func Pack(ctx context.Context, env *runner.Env, problem *spec.Problem, store Store, request flow.Request) (hash string, languages []string, _ error) {
	preparer, s, err := flow.Prepare(ctx, env, problem, request)
	if err != nil {
		return "", nil, err
	}
	defer preparer.Close()
	k := &packer{ctx: ctx, preparer: preparer, store: store, inline: map[string][]byte{}}
	p := new(*s.Problem)
	p.Cases, p.Task.Checkers = each.Map(s.Cases, k.packCase), slices.Clone(p.Task.Checkers)
	if p.Task.Interactor != nil {
		p.Task.Interactor = new(*p.Task.Interactor)
	}
	for _, checker := range p.Task.Programs() {
		checker.Program = k.program(suite.CheckerRole, &checker.Program)
	}
	if p.Scoring.Grader != nil {
		p.Scoring.Grader = new(k.program(suite.GraderRole, p.Scoring.Grader))
	}
	data, err := packed.Encode(p, k.inline)
	if err != nil {
		return "", nil, err
	}
	hash = k.put(blob.Of(data))
	return hash, k.languages, k.err
}

func (k *packer) packCase(c *suite.Case) spec.Case {
	return spec.Case{
		Case: c.Spec.Case, Hint: c.Spec.Hint, Settings: c.Settings, Input: spec.Input{File: k.piece(c.Input)},
		Expect: &spec.Answer{
			File:  k.piece(c.Answer.Text),
			Parts: each.Map(c.Answer.Parts, func(part check.PartAnswer) string { return k.piece(blob.Of([]byte(part.Text))) }),
		},
		Files: each.Map(c.Files, k.file), Display: each.Map(c.Display, k.file),
	}
}

func (k *packer) file(f runner.File) spec.CaseFile {
	return spec.CaseFile{Name: f.Name, Path: k.piece(f.Content)}
}

func (k *packer) program(role suite.Role, program *spec.Program) spec.Program {
	var read *runner.AuthorProgram
	if k.err == nil {
		read, k.err = k.preparer.Program(k.ctx, role, program)
	}
	if k.err != nil {
		return spec.Program{}
	}
	source := read.Request.Source
	if _, listed := k.preparer.Env.Languages.Lookup(source.Language); listed && !slices.Contains(k.languages, source.Language) {
		k.languages = append(k.languages, source.Language)
	}
	return spec.Program{Path: program.Path, Args: program.Args, Files: source.Files, Language: source.Language, Entry: source.Entry}
}

func (k *packer) piece(b blob.Blob) string {
	if b.Size > inlineSize {
		return k.put(b)
	}
	data, err := b.Bytes()
	if err != nil {
		k.err = err
	}
	hash := blob.Of(data).Hash
	k.inline[hash] = data
	return hash
}

func (k *packer) put(b blob.Blob) string {
	if k.err == nil {
		k.err = b.Read(func(content *io.SectionReader) error { return k.store.Put(k.ctx, b.Hash, content) })
	}
	return b.Hash
}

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
	for _, files := range [][]spec.CaseFile{c.Files, c.Display} {
		for i, file := range files {
			files[i].Path = u.file(file.Path)
		}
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
