package judge

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/spec"
)

// packFormat must change whenever an older gavel would misread a manifest.
const packFormat = 1

// inlineSize is the most that a piece takes where it travels inside the manifest.
const inlineSize = 1 << 10

// manifest is a problem with all that grading needs and nothing else. Where the
// problem would name a file, it has the hash of a piece.
type manifest struct {
	Format  int
	Problem spec.Problem
	Inline  map[string][]byte
}

// Shelf keeps pieces of packed problems under the SHA-256, in hex, of their content.
// It is used concurrently.
type Shelf interface {
	// Put stores a piece. It need not read one that it already has.
	Put(ctx context.Context, hash string, content io.Reader) error
	Get(ctx context.Context, hash string, to io.Writer) error
}

// PackOptions adjust one call of Pack.
type PackOptions struct {
	// Input, where set, takes the place of the problem's cases, as it does in Try
	// and with the same errors.
	Input *string
}

// Packed names a problem on a Shelf.
type Packed struct {
	Hash string
	// Languages lists those of the author's programs that grading runs.
	Languages []string
}

// Pack puts a problem on a shelf, for a judge on another machine: its inputs, its
// answers and its checker. Generators and the reference run here, and stay here.
func (j *Judge) Pack(ctx context.Context, p *Problem, shelf Shelf, options PackOptions) (_ Packed, err error) {
	if options.Input != nil {
		defer func() { err = blameInput(err) }()
	}
	if p, err = j.DeriveTimeLimit(ctx, p); err != nil {
		return Packed{}, err
	}
	e := j.examine(p, examination{afresh: options.Input != nil})
	defer e.close()
	var set *paper
	if options.Input != nil {
		set, err = e.customPaper(ctx, *options.Input)
	} else {
		set, err = e.setPaper(ctx, e.allCases())
	}
	if err != nil {
		return Packed{}, err
	}
	k := &packer{paper: set, ctx: ctx, shelf: shelf, inline: map[string][]byte{}}
	return k.pack()
}

// packer keeps its first error, and does nothing after it.
type packer struct {
	*paper
	ctx    context.Context
	shelf  Shelf
	inline map[string][]byte
	packed Packed
	err    error
}

func (k *packer) pack() (Packed, error) {
	p := spec.Problem{
		Problem: k.Problem.Problem, Dir: k.Dir, File: k.File,
		InputAs: k.InputAs, PartPatterns: k.PartPatterns, Check: k.Check, Groups: k.Groups,
	}
	p.Statement = ""
	p.Check.Program = k.program(checkerRole, k.Check.Program)
	if k.Package != nil {
		p.Package = new(*k.Package)
		p.Package.InputValidators, p.Package.Probes = nil, nil
		p.Package.Scoring.Grader = k.program("grader", k.Package.Scoring.Grader)
	}
	if p.Function == nil {
		// They only check the input, which has been done.
		p.Params = nil
	}
	for _, tc := range k.cases {
		p.Cases = append(p.Cases, k.packCase(tc))
	}
	data, err := json.Marshal(manifest{Format: packFormat, Problem: p, Inline: k.inline})
	if err != nil {
		return Packed{}, err
	}
	k.packed.Hash = k.put(blob.Of(data))
	return k.packed, k.err
}

func (k *packer) packCase(tc *testCase) spec.Case {
	c := spec.Case{
		Case:    tc.Case.Case,
		Input:   spec.Input{File: k.piece(tc.input), Binary: true},
		Expect:  &spec.Answer{File: k.piece(tc.answer.text)},
		Package: tc.Package,
	}
	for _, part := range tc.answer.parts {
		c.Expect.Parts = append(c.Expect.Parts, k.piece(blob.Of([]byte(part.Text))))
	}
	c.Package.Files = nil
	for _, file := range tc.files {
		c.Package.Files = append(c.Package.Files, spec.CaseFile{Name: file.name, Path: k.piece(file.Blob)})
	}
	return c
}

func (k *packer) program(role string, program *spec.Program) *spec.Program {
	if program == nil || k.err != nil {
		return nil
	}
	var a *author
	if a, k.err = k.author(k.ctx, role, program); k.err != nil {
		return nil
	}
	source := a.request.Source
	if _, listed := k.judge.languages.Lookup(source.Language); listed && !slices.Contains(k.packed.Languages, source.Language) {
		k.packed.Languages = append(k.packed.Languages, source.Language)
	}
	return &spec.Program{Path: program.Path, Args: program.Args, Files: source.Files, Language: source.Language, Entry: source.Entry}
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
		k.err = b.Read(func(content *io.SectionReader) error { return k.shelf.Put(k.ctx, b.Hash, content) })
	}
	return b.Hash
}
