package toolchain

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/sandbox"
)

// Even from a precompiled header, GCC instantiates anew every template that the header's
// inline functions use. For <bits/stdc++.h> that is half of a small build. So a source
// that could not notice is built with the common headers in its place.

var errNeedsWholeLibrary = errors.New("the common headers are not enough")

const identifier = `[A-Za-z_]\w*`

func (j *job) compileWithCommonHeaders(ctx context.Context, cmd sandbox.Command) error {
	common := embedded("cpp/support/common.h")
	list, err := j.listOmittedNames(ctx, common)
	if err != nil {
		return err
	}
	omitted, err := os.ReadFile(list)
	if err != nil || j.mentionsAny(strings.Fields(string(omitted))) {
		return errNeedsWholeLibrary
	}
	first, err := j.precompile(ctx, "of the common library", common)
	if err != nil {
		return err
	}
	// The source's own #include finds an empty file beside the list.
	cmd.Args, cmd.Readable = withOptions(cmd.Args, "-I"+filepath.Dir(list)), []string{filepath.Dir(list)}
	err = j.compileAndLink(ctx, withHeader(cmd, first))
	if refusal, refused := errors.AsType[*CompileError](err); refused && !refusal.stopped() {
		return errNeedsWholeLibrary
	}
	return err
}

// mentionsAny takes sorted names. A macro that pastes tokens could make any of them.
func (y *layout) mentionsAny(names []string) bool {
	return slices.ContainsFunc(y.names(), func(file string) bool {
		return y.lang.isText(file) && slices.ContainsFunc(compiled(identifier+"|##").FindAll(y.code(file), -1), func(word []byte) bool {
			_, found := slices.BinarySearch(names, string(word))
			return found || word[0] == '#'
		})
	})
}

// listOmittedNames returns a file with the names that only the whole library declares.
// A source may need one, or clash with one, and must then get its error.
func (j *job) listOmittedNames(ctx context.Context, common []byte) (string, error) {
	const list, divider = "omitted.txt", "gavel_whole_library"
	return j.prepareOptional(ctx, "the names of the C++ library", list, func(dir string) error {
		err := j.runPreparation(ctx, sandbox.Command{
			Args: slices.Concat([]string{j.install.Program}, j.lang.Flags, []string{"-E", "-P", "-dD", "both.cpp", "-o", outFolder + "/" + list}),
			Files: []sandbox.File{
				dataFile("both.cpp", slices.Concat(common, []byte(divider+"\n#include <"+wholeLibrary+">\n"))), dataFile(outFolder+"/"+wholeLibrary, nil),
			},
		}, dir)
		if err != nil {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, list))
		if err != nil {
			return err
		}
		before, after, _ := bytes.Cut(text, []byte(divider))
		known := j.lang.visibleNames(before)
		omitted := slices.DeleteFunc(j.lang.visibleNames(after), func(name string) bool {
			_, found := slices.BinarySearch(known, name)
			return found
		})
		return os.WriteFile(filepath.Join(dir, list), []byte(strings.Join(omitted, "\n")), 0o644)
	}, j.lang.Flags, common)
}

// visibleNames returns, sorted, the macros of preprocessed headers, and the names that stand
// directly in the global namespace or in std. It may return more than are declared there.
func (l *Language) visibleNames(headers []byte) (names []string) {
	directive := compiled(`(?m)^#(?:define (\w+))?.*`)
	for _, match := range directive.FindAllSubmatch(headers, -1) {
		names = append(names, string(match[1]))
	}
	// hidden counts the open brackets, from the first one whose names do not show outside it.
	hidden, statement := 0, ""
	for _, token := range compiled(`(?:::\s*)?`+identifier+`|[{}();]`).FindAllString(string(l.code(directive.ReplaceAll(headers, nil))), -1) {
		switch {
		case token == "(" || token == "{" && (hidden > 0 || !compiled(openScope).MatchString(statement)):
			hidden++
		case hidden > 0 && (token == ")" || token == "}"):
			hidden--
		case hidden > 0 || token[0] == ':':
		case strings.Contains("{};", token):
			statement = ""
		default:
			names, statement = append(names, token), statement+token+" "
		}
		if token == "}" && hidden == 0 {
			statement = ""
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// openScope matches the words before a brace whose names show to a program that uses std.
const openScope = `^(?:namespace (?:std|__cxx11) |inline namespace |extern $|(?:typedef )?enum (?:\w+ )?$)`
