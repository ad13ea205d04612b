package tree

import (
	"bytes"
	"path"
	"slices"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

var includeLine = lazy.Regexp(`^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)`)

// Includes finds the files that C and C++ sources include.
type Includes struct {
	// Dirs are searched after the folder of the file that includes.
	Dirs []string
	// Read returns nil where there is no such file, which is then the compiler's to find.
	Read func(name string) ([]byte, error)
}

// With returns the sources, followed by all that they include.
func (in Includes) With(sources ...spec.File) ([]spec.File, error) {
	for i := 0; i < len(sources); i++ {
		included, err := in.direct(sources[i])
		if err != nil {
			return nil, err
		}
		for _, f := range included {
			if !slices.ContainsFunc(sources, func(have spec.File) bool { return have.Name == f.Name }) {
				sources = append(sources, f)
			}
		}
	}
	return sources, nil
}

func (in Includes) direct(source spec.File) (included []spec.File, _ error) {
	for line := range bytes.Lines(text.Clean(source.Data)) {
		// Few lines of a large header are worth the pattern's time.
		if !bytes.Contains(line, []byte("include")) {
			continue
		}
		match := includeLine().FindSubmatch(line)
		if match == nil {
			continue
		}
		for _, dir := range append([]string{path.Dir(source.Name)}, in.Dirs...) {
			name := path.Join(dir, string(match[1]))
			data, err := in.Read(name)
			if err != nil {
				return nil, err
			}
			if data != nil {
				included = append(included, spec.File{Name: name, Data: data})
				break
			}
		}
	}
	return included, nil
}
