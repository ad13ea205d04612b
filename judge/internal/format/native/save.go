package native

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/spec"
)

const (
	// maxInline is the size of the largest answer that stands in answers.toml.
	maxInline = 1024
	// tempPrefix starts the name of a file that is not yet in its place.
	tempPrefix = ".gavel-tmp-"
	// attributesName keeps git from changing the line ends of large answers.
	attributesName = ".gitattributes"
	attributes     = "* -text\n"
)

// saveAnswers replaces the stored answers, in the order given, and reports
// whether those on disk were different. With write false it only compares. An
// answer with File set may be of any size. No answers means no answers.toml.
//
// The rename of answers.toml is the one step that changes what a reader sees, so
// after any failure the old answers are intact.
func saveAnswers(p *spec.Problem, referenceHash string, answers []spec.StoredAnswer, write bool) (differs bool, err error) {
	if write {
		unlock, err := lockFolder(p.Dir)
		if err != nil {
			return false, err
		}
		defer unlock()
	}
	if old := readAnswers(p.Dir, p.File); old.newer {
		return false, old.fault
	}
	index, large, err := renderAnswers(p, referenceHash, answers)
	if err != nil {
		return false, err
	}
	path := filepath.Join(p.Dir, answersName)
	old, err := readText(path, maxAnswersSize)
	indexDiffers := err != nil || !bytes.Equal(old, index)
	if len(answers) == 0 {
		indexDiffers = !errors.Is(err, fs.ErrNotExist)
	}
	absent := map[string]spec.Answer{}
	for name, answer := range large {
		if !hasContent(filepath.Join(p.Dir, largeFolder, name)) {
			absent[name] = answer
		}
	}
	if differs = indexDiffers || len(absent) > 0; !write {
		return differs, nil
	}
	err = writeLarge(filepath.Join(p.Dir, largeFolder), absent)
	switch {
	case err != nil || !indexDiffers:
	case len(answers) == 0:
		err = os.Remove(path)
	default:
		err = replaceFile(path, bytes.NewReader(index))
	}
	if err != nil {
		return differs, fmt.Errorf("cannot save the answers, so the old ones stay: %w", err)
	}
	removeUnused(p.Dir, large)
	return differs, nil
}

func canSave(p *spec.Problem) error {
	for _, folder := range []string{".", largeFolder} {
		if err := unix.Access(filepath.Join(p.Dir, folder), unix.W_OK); err != nil && err != unix.ENOENT && err != unix.ENOTDIR {
			return &spec.Fault{Where: filepath.Join(filepath.Dir(p.File), folder), What: "cannot write to the folder: " + err.Error(), Hint: "make it writable, or work on a copy"}
		}
	}
	return nil
}

// lockFolder keeps one gavel from removing what another is about to commit.
func lockFolder(dir string) (unlock func(), err error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	}
	return func() { lock.Close() }, nil
}

func renderAnswers(p *spec.Problem, referenceHash string, answers []spec.StoredAnswer) ([]byte, map[string]spec.Answer, error) {
	draws := map[string]int{}
	for _, c := range p.Cases {
		if c.Input.Random != nil {
			draws[c.Name] = c.Input.Random.Version
		}
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "# Written by `gavel regen`. Do not edit.\nformat = %d\nreference = %s\n", answersFormat, quote(referenceHash))
	large := map[string]spec.Answer{}
	for _, a := range answers {
		fmt.Fprintf(&b, "\n[[answer]]\ncase = %s\ninput = %s\n", quote(a.Case), quote(a.InputHash))
		if version, ok := draws[a.Case]; ok {
			fmt.Fprintf(&b, "draw = %d\n", version)
		}
		if len(a.Parts) > 0 {
			fmt.Fprintf(&b, "parts = %s\n", renderParts(a.Parts))
			continue
		}
		head, name, size, err := digest(a.Answer)
		if err != nil {
			return nil, nil, fmt.Errorf("read the answer of case %q: %w", a.Case, err)
		}
		if size <= maxInline && isPlain(head) {
			fmt.Fprintf(&b, "text = %s\n", quoteLines(head))
			continue
		}
		large[name] = a.Answer
		fmt.Fprintf(&b, "file = \"%s/%s\"\nsize = %d\n", largeFolder, name, size)
	}
	if b.Len() > maxAnswersSize {
		return nil, nil, &spec.Fault{Where: p.File, What: answersName + ": " + (&sizeError{maxAnswersSize}).Error(), Hint: "use fewer cases"}
	}
	return b.Bytes(), large, nil
}

func renderParts(parts []string) string {
	items := make([]string, len(parts))
	for i, part := range parts {
		if items[i] = quote(part); !isPlain(part) {
			items[i] = fmt.Sprintf(`{ hex = "%x" }`, part)
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func openAnswer(a spec.Answer) (io.ReadCloser, error) {
	if a.File != "" {
		return os.Open(a.File)
	}
	return io.NopCloser(strings.NewReader(a.Text)), nil
}

// digest returns as much of an answer as could be inlined, the name of its file
// in answers/, and its size.
func digest(a spec.Answer) (head, name string, size int64, err error) {
	r, err := openAnswer(a)
	if err != nil {
		return "", "", 0, err
	}
	defer r.Close()
	hash := sha256.New()
	start, err := io.ReadAll(io.TeeReader(io.LimitReader(r, maxInline+1), hash))
	if err == nil && len(start) > maxInline {
		size, err = io.Copy(hash, r)
	}
	return string(start), nameFor(hash.Sum(nil)), size + int64(len(start)), err
}

// hasContent reports whether a file in answers/ has the content that its name says,
// perhaps with CRLF for LF.
func hasContent(path string) bool {
	_, name, _, err := digest(spec.Answer{File: path})
	return err == nil && (name == filepath.Base(path) || cleanCopy(path) != nil)
}

func writeLarge(dir string, answers map[string]spec.Answer) error {
	if len(answers) == 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(dir, attributesName)); err != nil {
		answers[attributesName] = spec.Answer{Text: attributes}
	}
	// The attributes come last, so that a failed save does not leave them behind alone.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(answers))) {
		r, err := openAnswer(answers[name])
		if err != nil {
			return err
		}
		err = replaceFile(filepath.Join(dir, name), r)
		r.Close()
		if err != nil {
			return err
		}
	}
	// The new names must be on disk before the file that refers to them.
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}

// replaceFile gives path its new content in one step, and keeps its permissions.
// The folder is locked, so the temporary name is free or left over.
func replaceFile(path string, content io.Reader) error {
	temp := filepath.Join(filepath.Dir(path), tempPrefix+filepath.Base(path))
	os.Remove(temp)
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	if old, statErr := os.Stat(path); statErr == nil {
		err = f.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = io.Copy(f, content)
	}
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// removeUnused removes the large answers that are no longer wanted and what an
// interrupted save left behind, and never a file of the author's. What it cannot
// remove does no harm.
func removeUnused(dir string, wanted map[string]spec.Answer) {
	folder := filepath.Join(dir, largeFolder)
	for _, d := range []string{dir, folder} {
		entries, _ := os.ReadDir(d)
		for _, entry := range entries {
			name := entry.Name()
			if _, keep := wanted[name]; strings.HasPrefix(name, tempPrefix) || d == folder && largeName().MatchString(name) && !keep {
				os.Remove(filepath.Join(d, name))
			}
		}
	}
	if left, _ := os.ReadDir(folder); len(left) == 1 && left[0].Name() == attributesName {
		os.Remove(filepath.Join(folder, attributesName))
		os.Remove(folder)
	}
}
