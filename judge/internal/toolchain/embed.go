package toolchain

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Puzzle solutions often have the compiler read their input, as with go:embed.
// Such a program is first built on an empty input, so that its compile errors
// cannot quote a hidden case, and then once for each case.

// embedInput makes the input the content of each embedded file that the request's
// InputAs names, and of each missing one if it is told to. It returns their paths.
func (j *job) embedInput(input []byte, missing bool) (embedded []string) {
	if !j.request.MayEmbed || j.lang.Embeds == "" {
		return nil
	}
	own := j.names()
	for _, source := range j.sources() {
		for _, match := range slices.Backward(j.lang.Embeds.regexp().FindAllSubmatchIndex(j.files[source], -1)) {
			if len(match) < 4 || match[2] < 0 {
				continue
			}
			written := string(j.files[source][match[2]:match[3]])
			name := path.Join(path.Dir(source), written)
			exists := slices.ContainsFunc(own, func(file string) bool { return strings.HasPrefix(file+"/", name+"/") })
			named := slices.ContainsFunc(j.request.InputAs, func(as string) bool { return path.Base(as) == path.Base(name) })
			if !named && (exists || !missing) {
				continue
			}
			if !fs.ValidPath(name) || path.IsAbs(written) { // It lies outside the submission.
				j.files[source] = splice(j.files[source], match[2], match[3], "gavel_input")
				name = path.Join(path.Dir(source), "gavel_input")
			}
			j.files[name], embedded = input, append(embedded, name)
		}
	}
	return embedded
}

// EmbedsInput says that the program must be built for each input, by ForInput.
func (p *Program) EmbedsInput() bool { return p.forInput != nil }

// ForInput builds a program that embeds its input. The message of a *CompileError
// may then quote the input.
func (p *Program) ForInput(ctx context.Context, runner Runner, input []byte) (*Program, error) {
	return p.forInput(ctx, runner, input)
}
