package toolchain

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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

// includes returns the names in a source's #include lines.
func includes(source []byte) (names []string) {
	for _, match := range compiled(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)`).FindAllSubmatch(source, -1) {
		names = append(names, string(match[1]))
	}
	return names
}

func addCppDriver(j *job) error {
	call, err := j.findCppFunction()
	if err != nil {
		return err
	}
	j.disarmMain("main_")
	j.files["gavel_driver.hpp"] = driverFile("driver.hpp")
	j.files["gavel_main.cpp"], err = render("drivers/main.cpp.tmpl", j.lang, glue{Entry: j.entry, Call: call, Params: j.request.Params})
	j.units[0] = "gavel_main.cpp"
	return err
}

// findCppFunction returns the expression that names the function.
func (j *job) findCppFunction() (string, error) {
	code := j.code(j.entry)
	class := compiled(`\b(class|struct)\s+Solution\b[^;{]*\{`).FindSubmatchIndex(code)
	for _, name := range spellings(j.request.Function.Name) {
		declaration := regexp.MustCompile(wordPattern(name) + `\s*[(=]`)
		if class != nil && outermost(block(code, class[1]), declaration) != nil {
			// A forgotten "public:" is harmless.
			j.files[j.entry] = splice(j.files[j.entry], class[2], class[3], "struct")
			// On the heap and zeroed, for those who keep large arrays in it.
			return "(new Solution())->" + name, nil
		}
		if outermost(code, declaration) != nil {
			return "::" + name, nil
		}
	}
	return "", j.noFunction()
}

// precompiled are the headers that are worth compiling once.
var precompiled = []string{"bits/stdc++.h", "iostream"}

// firstHeader returns the precompiled header that every unit starts with. Where
// nothing but comments stands before an #include, reading that header first
// cannot change what the source means.
func (j *job) firstHeader() string {
	var headers []string
	for _, unit := range j.units {
		if unit == "gavel_main.cpp" {
			unit = j.entry
		}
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
	if path.Ext(name) != ".h" {
		return false
	}
	_, err := os.Stat(filepath.Join("/usr/include", name))
	return err == nil || strings.HasPrefix(name, "bits/")
}

func compileCpp(ctx context.Context, j *job) error {
	err := compileWithHeader(ctx, j)
	refusal, refused := errors.AsType[*CompileError](err)
	if !refused || j.request.Function == nil {
		return err
	}
	// What the driver's templates make of a mistake only buries it.
	own := compiled(`(?ms)^(?:In file included from )?(?:\./)?gavel_(?:main\.cpp|driver\.hpp):.*`).ReplaceAllString(refusal.Message, "")
	switch {
	case strings.Contains(own, "error"):
		refusal.Message = strings.TrimSpace(own)
	case strings.Contains(refusal.Message, "gavel_wrong_signature"):
		refusal.Message = j.wrongSignature()
	}
	return refusal
}

func compileWithHeader(ctx context.Context, j *job) error {
	cmd := j.compileCommand()
	if j.lang.OwnCompile || strings.Contains(j.install.Banner, "clang") {
		return j.compileAndLink(ctx, cmd)
	}
	// Collecting garbage walks the whole precompiled header, so put it off.
	cmd.Args = withOptions(cmd.Args, "--param=ggc-min-heapsize=524288")
	if header := j.firstHeader(); header != "" {
		dir, err := j.precompile(ctx, header)
		if err != nil {
			return err
		}
		cmd.Args = withOptions(cmd.Args, "-include", filepath.Join(dir, "first.h"))
		cmd.Readable = []string{dir}
	}
	return j.compileAndLink(ctx, cmd)
}

// precompile returns a folder with first.h, which includes the header, and GCC's
// precompiled form of it. GCC reads the former if it cannot use the latter.
func (j *job) precompile(ctx context.Context, header string) (string, error) {
	first := []byte("#include <" + header + ">\n")
	return j.prepare(ctx, "the precompiled header <"+header+">", func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, "first.h"), first, 0o644); err != nil {
			return err
		}
		err := j.runPreparation(ctx, sandbox.Command{
			Args:  slices.Concat([]string{j.install.Program}, j.lang.Flags, []string{"-x", "c++-header", "first.h", "-o", outFolder + "/first.h.gch"}),
			Files: []sandbox.File{{Name: "first.h", Content: sandbox.Content{Data: first}}},
		}, dir)
		return doWithout(filepath.Join(dir, "first.h.gch"), err)
	}, j.lang.Flags)
}
