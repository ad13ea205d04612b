package toolchain

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

const wholeLibrary = "bits/stdc++.h"

// precompiled are the headers that are worth compiling once.
var precompiled = []string{wholeLibrary, "iostream"}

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
	if header == "" {
		return j.compileAndLink(ctx, cmd)
	}
	if header == wholeLibrary {
		// A refusal may be for what the common headers lack, so only the whole library's counts.
		if err := j.compileWithCommonHeaders(ctx, cmd); !errors.Is(err, errNeedsWholeLibrary) {
			return err
		}
	}
	first, err := j.precompile(ctx, "<"+header+">", []byte("#include <"+header+">\n"))
	if err != nil {
		return err
	}
	return j.compileAndLink(ctx, withHeader(cmd, first))
}

// withHeader has the compiler read a header first, unless that is "".
func withHeader(cmd sandbox.Command, header string) sandbox.Command {
	if header != "" {
		cmd.Args, cmd.Readable = withOptions(cmd.Args, "-include", header), append(slices.Clip(cmd.Readable), filepath.Dir(header))
	}
	return cmd
}

// precompile returns a header with that source, whose precompiled form lies beside it,
// or "" where GCC cannot make one.
func (j *job) precompile(ctx context.Context, what string, source []byte) (string, error) {
	const first = outFolder + "/first.h"
	compiled, err := j.prepareOptional(ctx, "the precompiled header "+what, "first.h.gch", func(dir string) error {
		return j.runPreparation(ctx, sandbox.Command{
			Args:  slices.Concat([]string{j.install.Program}, j.lang.Flags, []string{"-x", "c++-header", "first.h", "-o", first + ".gch"}),
			Files: []sandbox.File{dataFile("first.h", source), dataFile(first, source)},
		}, dir)
	}, j.lang.Flags, source)
	return strings.TrimSuffix(compiled, ".gch"), err
}
