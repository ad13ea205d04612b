package toolchain

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// This file has the steps of the families that need only a few lines.

// addSupport puts the files of the family's support folder beside the sources.
func addSupport(j *job) error {
	folder := j.lang.familyFile("support")
	entries, err := fs.ReadDir(folders, "languages/"+folder)
	for _, entry := range entries {
		j.files[entry.Name()] = embedded(folder + "/" + entry.Name())
	}
	return err
}

// renameD gives each file a name that can be its module's.
func renameD(y *layout) { y.renameOdd(`^[A-Za-z_]\w*\.d$`) }

func stageD(j *job) error {
	j.dropOtherMains()
	return nil
}

// stageHaskell lets main be in a module of any name.
func stageHaskell(j *job) error {
	source := compiled(`(?s)\{-.*?-\}`).ReplaceAll(j.files[j.entry], nil)
	if module := compiled(`(?m)^module\s+([\w.']+)`).FindSubmatch(source); module != nil {
		j.flags = append(slices.Clip(j.flags), "-main-is", string(module[1])+".main")
	}
	return nil
}

// renameOCaml puts all modules in one folder, as they share one namespace.
func renameOCaml(y *layout) {
	y.renameOdd(`^[A-Za-z]\w*\.ml$`)
	for _, name := range y.names() {
		if y.lang.isText(name) && !isAuxiliary(y.given(name)) {
			y.rename(name, path.Base(name))
		}
	}
}

// stageOCaml keeps only the modules that the entry leads to, since each one that is linked runs.
func stageOCaml(j *job) error {
	j.rename(j.entry, path.Base(j.entry))
	used := map[string]bool{stem(j.entry): true}
	for grown := true; grown; {
		before := len(used)
		for _, name := range j.names() {
			if j.lang.isText(name) && used[stem(name)] {
				for _, word := range j.lang.importedWords(j.files[name]) {
					used[word] = true
				}
			}
		}
		grown = len(used) > before
	}
	for _, name := range j.names() {
		if j.lang.isText(name) && (!used[stem(name)] || strings.Contains(name, "/")) {
			delete(j.files, name)
		}
	}
	return addSupport(j)
}

// stageProlog leaves out other programs, since the driver may load the files beside the entry.
func stageProlog(j *job) error {
	j.dropOtherMains()
	return addSupport(j)
}
