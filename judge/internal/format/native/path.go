package native

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

func hasControl(s string) bool { return strings.ContainsFunc(s, unicode.IsControl) }

func (l *loader) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.p.Dir, path)
}

// path reads a path as it was typed, and reports whether there is a usable one.
func (t table) path(key string) (string, bool) {
	s := t.text(key)
	if _, ok := t.values[key].(string); !ok {
		return "", false
	}
	return s, t.portable(key, s)
}

var driveLetter = lazy.Regexp(`^[A-Za-z]:/`)

func (t table) portable(key, path string) bool {
	switch {
	case strings.TrimSpace(path) == "":
		t.fail(key, "give a path relative to problem.toml", "is empty")
	// TOML has read the \t of "data\test.in" as a tab.
	case strings.Contains(path, `\`) || hasControl(path) || driveLetter().MatchString(path):
		t.fail(key, "write it with forward slashes, not backslashes, and relative to problem.toml", "%s looks like a Windows path", value.Quote(path))
	default:
		return true
	}
	return false
}

func (l *loader) stat(path string) error {
	err, known := l.exists[path]
	if !known {
		_, err = os.Stat(l.resolve(path))
		l.exists[path] = err
	}
	return err
}

func (t table) missing(key, path string, err error) {
	hint := "paths are relative to problem.toml"
	if errors.Is(err, fs.ErrNotExist) && !t.full() {
		entries, _ := os.ReadDir(filepath.Dir(t.resolve(path)))
		names := each.Map(entries[:min(len(entries), 1000)], fs.DirEntry.Name)
		if name, ok := human.Nearest(filepath.Base(path), names); ok {
			hint = fmt.Sprintf("did you mean %q?", filepath.Join(filepath.Dir(path), name))
		}
	}
	t.fail(key, hint, "%.200q: %s", path, cause(err))
}

var interpreters = []string{"python", "python3", "pypy3", "py", "node", "go", "java", "sh", "bash"}

// command reads a program of the author's with its arguments, or returns nil.
func (t table) command(key string) *spec.Program {
	line := t.text(key)
	if _, ok := t.values[key].(string); !ok {
		return nil
	}
	first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	if !t.portable(key, first) {
		return nil
	}
	parts, err := words.Split(line)
	if (err != nil || t.stat(parts[0]) != nil) && t.stat(line) == nil {
		parts, err = []string{line}, nil // a path with spaces, and no arguments
	}
	if err != nil {
		t.fail(key, "words are split as in a shell, with '...' or \"...\" around one that has spaces, but no shell runs", "%v", err)
		return nil
	}
	if !t.portable(key, parts[0]) {
		return nil
	}
	switch err := t.stat(parts[0]); {
	case err == nil:
		return &spec.Program{Path: t.resolve(parts[0]), Args: parts[1:]}
	case slices.Contains(interpreters, parts[0]):
		t.fail(key, "start with the source file: gavel builds and runs it by its extension", "%q is not a file of the problem", parts[0])
	default:
		t.missing(key, parts[0], err)
	}
	return nil
}

const globCharacters = "*?["

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// glob returns the files that match, as absolute paths in natural order. Like a
// shell it passes over hidden files, such as those that editors and macOS leave.
func (l *loader) glob(pattern string) ([]string, error) {
	hidden := strings.HasPrefix(filepath.Base(pattern), ".")
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(globEscaper.Replace(l.p.Dir), pattern)
	}
	matches, err := filepath.Glob(pattern)
	matches = slices.DeleteFunc(matches, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.Mode().IsRegular() || !hidden && strings.HasPrefix(filepath.Base(path), ".")
	})
	keys := make(map[string]string, len(matches))
	for _, path := range matches {
		keys[path] = digits().ReplaceAllStringFunc(path, withLength)
	}
	slices.SortStableFunc(matches, func(a, b string) int { return cmp.Compare(keys[a], keys[b]) })
	return matches, err
}

var digits = lazy.Regexp(`\d+`)

// withLength puts its length before a number, so that as text 2 comes before 10.
func withLength(number string) string {
	number = strings.TrimLeft(number, "0")
	return fmt.Sprintf("%03d%s", len(number), number)
}
