package native

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

const (
	// maxFiles bounds a case's files, and those that are provided.
	maxFiles = 1000
	// maxProvided bounds what is copied into every build and run.
	maxProvided = 32 << 20
)

var forbiddable = lazy.Regexp(`^[\pL_$][\pL\pN_$]*(?:(?:\.|::)[\pL_$][\pL\pN_$]*)*$`)

// readAdmission reads what the problem asks of a submission's source, and adds to it.
func (t table) readAdmission() {
	p := t.p
	if p.Languages = each.Map(t.labels("languages"), strings.ToLower); len(p.Languages) == 0 {
		if p.Languages = nil; t.has("languages") {
			t.fail("languages", "name some, or remove the key to allow all", "allows no language")
		}
	}
	p.Admission.Forbidden = t.labels("forbid")
	for _, name := range p.Admission.Forbidden {
		if !forbiddable().MatchString(name) {
			t.fail("forbid", `write names as code does, such as "sorted" or "Arrays.sort"`, "%s is not a name", value.Quote(name))
		}
	}
	if t.has("provide") || t.has("entry") {
		t.readProvided()
	}
}

func (t table) readProvided() {
	var found []spec.CaseFile
	for _, typed := range t.labels("provide") {
		if !t.portable("provide", typed) {
			continue
		}
		paths := []string{typed}
		if matches, _ := t.glob(typed); t.stat(typed) != nil && len(matches) > 0 {
			paths = matches
		}
		for _, path := range paths {
			found = append(found, t.filesAt("provide", path, filepath.Base(t.resolve(path)))...)
		}
	}
	t.rejectClashes("provide", found)
	provided, room := spec.Provided{Mixed: true}, int64(maxProvided)
	stem := func(name string) string { return strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) }
	if entry, ok := t.path("entry"); ok {
		provided.Module, provided.Entry = stem(entry), stem(entry)
	} else if ref := t.p.Reference; ref != nil {
		provided.Module = stem(ref.Path)
	}
	for _, file := range found {
		if info, err := os.Stat(file.Path); err == nil {
			if room -= info.Size(); room < 0 {
				t.fail("provide", "give large data to the cases that need it, under files", "the files take more than the limit of %d MiB", maxProvided>>20)
				return
			}
		}
		data, err := os.ReadFile(file.Path)
		if err != nil {
			t.missing("provide", file.Path, err)
		}
		provided.Files = append(provided.Files, spec.File{Name: file.Name, Data: data})
		t.p.ProvidedPaths = append(t.p.ProvidedPaths, file.Path)
	}
	t.p.Admission.Provided = map[string]spec.Provided{"": provided}
}

// filesAt gives the file at a path a name, or the files of a folder names below that.
// Like a glob it passes over hidden files.
func (t table) filesAt(key, typed, name string) (files []spec.CaseFile) {
	root := t.resolve(typed)
	if info, err := os.Stat(root); err != nil {
		t.missing(key, typed, err)
		return nil
	} else if info.Mode().IsRegular() {
		return []spec.CaseFile{{Name: t.fileName(key, name), Path: root}}
	}
	err := fs.WalkDir(os.DirFS(root), ".", func(below string, entry fs.DirEntry, err error) error {
		switch hidden := err == nil && below != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__"); {
		case len(files) > maxFiles:
			return fs.SkipAll
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil || hidden || entry.IsDir():
			return err
		}
		info, err := os.Stat(filepath.Join(root, below))
		if err == nil && info.Mode().IsRegular() {
			files = append(files, spec.CaseFile{Name: t.fileName(key, name+"/"+below), Path: filepath.Join(root, below)})
		}
		return err
	})
	if err != nil {
		t.missing(key, typed, err)
	}
	return files
}

// rejectClashes refuses files that cannot all lie in one folder.
func (t table) rejectClashes(key string, files []spec.CaseFile) {
	if len(files) > maxFiles {
		t.fail(key, "join some of them", "there are more files than the limit of %d", maxFiles)
		return
	}
	taken := map[string]bool{}
	for _, file := range files {
		if taken[file.Name] {
			t.fail(key, "rename one of them", "two files are called %s", value.Quote(file.Name))
		}
		taken[file.Name] = true
	}
	for _, file := range files {
		for folder := path.Dir(file.Name); folder != "." && folder != "/"; folder = path.Dir(folder) {
			if taken[folder] {
				t.fail(key, "rename one of them", "%s is both a file and the folder of %s", value.Quote(folder), value.Quote(file.Name))
			}
		}
	}
}
