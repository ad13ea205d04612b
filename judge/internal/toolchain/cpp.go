package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"regexp"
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

// stageCppFunction also finds the expression that names the function.
func stageCppFunction(j *job) error {
	code := j.code(j.entry)
	j.unedited = j.files[j.entry]
	class := compiled(`\b(class|struct)\s+Solution\b[^;{]*\{`).FindSubmatchIndex(code)
	for _, name := range j.signature.Names {
		declaration := regexp.MustCompile(wordPattern(name) + `\s*[(=]`)
		if class != nil && outermost(block(code, class[1]), declaration) != nil {
			// A forgotten "public:" is harmless.
			j.files[j.entry] = splice(j.files[j.entry], class[2], class[3], "struct")
			// On the heap and zeroed, for those who keep large arrays in it.
			j.signature.Call = "(new Solution())->" + name
			return stageC(j)
		}
		if outermost(code, declaration) != nil {
			j.signature.Call = "::" + name
			return stageC(j)
		}
	}
	return j.signature.notFound()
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
	if len(slices.Compact(headers)) > 1 || !slices.Contains(precompiled, headers[0]) {
		return ""
	}
	// A file of the submission's could stand in for a header of the library's.
	if slices.ContainsFunc(j.names(), func(name string) bool { return path.Ext(name) == "" || shadowsLibrary(name) }) {
		return ""
	}
	return headers[0]
}

func shadowsLibrary(name string) bool {
	name = compiled(`^(?:.*/)?(?:include|inc)/`).ReplaceAllString(name, "")
	return path.Ext(name) == ".h" && (strings.HasPrefix(name, "bits/") || files.Exists(filepath.Join("/usr/include", name)))
}

// compileCppFunction reports an error from the source as its author wrote it, since
// the edits for the driver would show in the lines that the compiler quotes.
func compileCppFunction(ctx context.Context, j *job) error {
	err := compileCpp(ctx, j)
	refusal, refused := errors.AsType[*CompileError](err)
	if !refused || !compiled(`struct\s+Solution|main_`).MatchString(j.explain(refusal.Message)) || bytes.Equal(j.unedited, j.files[j.entry]) {
		return err
	}
	j.files[j.entry] = j.unedited
	return cmp.Or(compileCpp(ctx, j), err)
}

func compileCpp(ctx context.Context, j *job) error {
	cmd := j.compileCommand()
	if j.lang.OwnCompile || j.isClang() {
		return j.compileAndLink(ctx, cmd)
	}
	// Collecting garbage walks the whole precompiled header, so put it off.
	cmd.Args = withOptions(cmd.Args, "--param=ggc-min-heapsize=524288")
	if header := j.firstHeader(); header != "" {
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
