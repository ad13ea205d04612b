package intake

import (
	"archive/zip"
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// tree maps names to contents. A name that ends in a slash is an empty folder, and
// on disk a content that starts with "-> " is a link.
type tree map[string]string

// named returns a tree of files that each hold their own name.
func named(names ...string) tree {
	files := tree{}
	for _, name := range names {
		files[name] = name
	}
	return files
}

func (files tree) with(name, content string) tree {
	files[name] = content
	return files
}

func (files tree) zip() string {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		w, _ := z.CreateHeader(&zip.FileHeader{Name: name})
		if !strings.HasSuffix(name, "/") {
			w.Write([]byte(files[name]))
		}
	}
	z.Close()
	return b.String()
}

func (files tree) write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			err = errors.Join(err, os.Symlink(target, path))
		} else if strings.HasSuffix(name, "/") {
			err = errors.Join(err, os.MkdirAll(path, 0o755))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (files tree) writeZip(t testing.TB) string {
	t.Helper()
	return filepath.Join(tree{"class.zip": files.zip()}.write(t), "class.zip")
}

var options = Options{
	IsSource: func(name string) bool { return hasExtension(name, ".py", ".java", ".cpp", ".rb", ".sh") },
	Rank:     func(name string) int { return map[string]int{".rb": 1, ".sh": 3}[filepath.Ext(name)] },
}

// expect reads the paths and compares a line for each submission:
// "name (submitter) [folder]: files", with the reason in place of files, and then
// what was left out.
func expect(t *testing.T, o Options, paths []string, want ...string) Upload {
	t.Helper()
	found, err := Read(paths, o)
	if err != nil {
		t.Fatal(err)
	}
	compare(t, found.Submissions, want...)
	return found
}

func compare(t *testing.T, found []Submission, want ...string) {
	t.Helper()
	var got []string
	for _, s := range found {
		line := s.Name + " (" + s.Submitter + ")"
		if s.Folder != "" {
			line += " [" + s.Folder + "]"
		}
		line += ":"
		for _, f := range s.Files {
			line += " " + f.Name
		}
		line = strings.TrimSpace(line + " " + s.NotGraded)
		for _, name := range slices.Sorted(maps.Keys(s.LeftOut)) {
			if s.NotGraded == "" || !strings.HasPrefix(name, s.Name+"/") {
				line += " | " + name + ": " + s.LeftOut[name]
			}
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
