package toolchain

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/sandbox"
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

// precompiled are the headers that are worth compiling once.
var precompiled = []string{"bits/stdc++.h", "iostream"}

// firstHeader returns the precompiled header that every unit starts with. Where
// nothing but comments stands before an #include, reading that header first
// cannot change what the source means.
func (j *job) firstHeader() string {
	var headers []string
	for _, unit := range j.units {
		match := compiled(`\A(?:\s|//[^\n\\]*\n|/\*(?:[^*\\]|\*+[^*/\\])*\*+/)*#[ \t]*include[ \t]*[<"]([^>"\n]+)[>"]`).FindSubmatch(j.files[unit])
		if match == nil {
			return ""
		}
		headers = append(headers, string(match[1]))
	}
	if len(slices.Compact(headers)) > 1 || !slices.Contains(precompiled, headers[0]) || j.shadowsLibrary() {
		return ""
	}
	return headers[0]
}

// shadowsLibrary says that a file of the submission's could stand in for a header of the library's.
func (y *layout) shadowsLibrary() bool {
	return slices.ContainsFunc(y.names(), func(name string) bool {
		name = compiled(`^(?:.*/)?(?:include|inc)/`).ReplaceAllString(name, "")
		return path.Ext(name) == "" || path.Ext(name) == ".h" && (strings.HasPrefix(name, "bits/") || files.Exists(filepath.Join("/usr/include", name)))
	})
}

func compileCpp(ctx context.Context, j *job) error { return j.compileCppAfter(ctx, j.firstHeader()) }

// compileCppAfter first reads the precompiled form of a header, if one is named.
func (j *job) compileCppAfter(ctx context.Context, header string) error {
	cmd := j.compileCommand()
	if j.lang.OwnCompile || j.isClang() {
		return j.compileAndLink(ctx, cmd)
	}
	// Collecting garbage walks the whole precompiled header, so put it off.
	cmd.Args = withOptions(cmd.Args, "--param=ggc-min-heapsize=524288")
	if header != "" {
		precompiled, err := j.precompile(ctx, header)
		if err != nil {
			return err
		}
		if precompiled != "" {
			cmd.Args = withOptions(cmd.Args, "-include", strings.TrimSuffix(precompiled, ".gch"))
			cmd.Readable = []string{filepath.Dir(precompiled)}
		}
	}
	return j.compileAndLink(ctx, cmd)
}

// precompile returns GCC's precompiled form of first.h, which includes the header.
// GCC reads the first.h beside it if it cannot use that.
func (j *job) precompile(ctx context.Context, header string) (string, error) {
	const first = outFolder + "/first.h"
	return j.prepareOptional(ctx, "the precompiled header <"+header+">", "first.h.gch", func(dir string) error {
		source := []byte("#include <" + header + ">\n")
		return j.runPreparation(ctx, sandbox.Command{
			Args:  slices.Concat([]string{j.install.Program}, j.lang.Flags, []string{"-x", "c++-header", "first.h", "-o", first + ".gch"}),
			Files: []sandbox.File{dataFile("first.h", source), dataFile(first, source)},
		}, dir)
	}, j.lang.Flags)
}
