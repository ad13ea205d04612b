package toolchain

import (
	"path"
	"slices"
)

// renameCpp makes every source's name fit to stand in an #include.
func renameCpp(y *layout) { y.renameOdd(`^[^"\\[:cntrl:]]+$`) }

// stageC chooses the translation units: every source that no other includes.
func stageC(j *job) error {
	j.units = []string{j.entry}
	if len(j.files) == 1 {
		return nil
	}
	j.dropOtherMains()
	j.flags = slices.Concat(j.flags, includeFlags(j.layout))
	included := map[string]bool{}
	for _, name := range j.names() {
		for _, header := range includes(j.files[name]) {
			included[path.Join(path.Dir(name), header)] = true
		}
	}
	for _, name := range j.names() {
		if (j.lang.isSource(name) || path.Ext(name) == ".c") && name != j.entry && !included[name] {
			j.units = append(j.units, name)
		}
	}
	return nil
}

// includeFlags let an #include find the headers in any of the project's folders. As
// in most projects, a folder named include is searched for <names> too.
func includeFlags(y *layout) (flags []string) {
	for _, name := range y.names() {
		if !hasExtension(name, y.lang.Companions) || isAuxiliary(name) {
			continue
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			flag := "-iquote./" + folder
			if base := path.Base(folder); base == "include" || base == "inc" {
				flag = "-I./" + folder
			}
			if !slices.Contains(flags, flag) {
				flags = append(flags, flag)
			}
		}
	}
	return flags
}

// includes returns the names in a source's #include lines.
func includes(source []byte) (names []string) {
	for _, match := range compiled(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)`).FindAllSubmatch(source, -1) {
		names = append(names, string(match[1]))
	}
	return names
}
