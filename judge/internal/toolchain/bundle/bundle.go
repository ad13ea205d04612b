// Package bundle turns JavaScript and TypeScript into one file for Node.
//
// The bundler is a compiler like any other, and a source can exhaust its stack
// or its memory. So it runs in the sandbox: a program that imports this package
// and is started with Variable set bundles its first argument into the folder
// that its second names, and exits.
package bundle

import (
	_ "embed"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/go-sourcemap/sourcemap"
)

const (
	// Variable is the environment variable that makes the program a bundler.
	Variable = "GAVEL_INTERNAL_BUNDLE"
	// footerFile, where it lies beside the entry, is appended to it.
	footerFile = "gavel_driver.footer"
	// CommonJS is the name of the result, and Module its name where it awaits at
	// the top level. Its source map lies beside it.
	CommonJS = "gavel_bundle.cjs"
	Module   = "gavel_bundle.mjs"
)

func init() {
	if os.Getenv(Variable) != "" && len(os.Args) == 3 {
		if messages := build(os.Args[1], os.Args[2]); len(messages) > 0 {
			fmt.Print(strings.Join(api.FormatMessages(messages, api.FormatMessagesOptions{Kind: api.ErrorMessage}), ""))
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// Each banner gives one kind of module what the other kind has.
var (
	//go:embed banner.cjs
	commonJSBanner string
	//go:embed banner.mjs
	moduleBanner string
	// Both kinds get this.
	//go:embed streams.cjs
	blockingStreams string
)

func build(entry, out string) []api.Message {
	// First without the footer, which would be blamed for an unclosed brace.
	messages := bundle(entry, out, true)
	footer, err := os.ReadFile(filepath.Join(filepath.Dir(entry), footerFile))
	if err != nil || len(messages) > 0 {
		return messages
	}
	source, err := os.ReadFile(entry)
	if err == nil {
		err = os.WriteFile(entry, append(source, footer...), 0o644)
	}
	if err != nil {
		return []api.Message{{Text: err.Error()}}
	}
	return bundle(entry, out, false)
}

// bundle prefers CommonJS, which Node starts faster. isMain is what the entry
// learns when it asks whether it is the program.
func bundle(entry, out string, isMain bool) []api.Message {
	options := api.BuildOptions{
		EntryPoints: []string{entry}, Outfile: filepath.Join(out, CommonJS), Write: true,
		Bundle: true, Packages: api.PackagesExternal, TreeShaking: api.TreeShakingFalse,
		Platform: api.PlatformNode, Format: api.FormatCommonJS, Target: api.ES2022, Charset: api.CharsetUTF8,
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
		TsconfigRaw: `{}`, LogLevel: api.LogLevelSilent,
		Banner: map[string]string{"js": commonJSBanner + blockingStreams},
		Define: map[string]string{
			"import.meta.url": "gavelMeta.url", "import.meta.dirname": "__dirname", "import.meta.filename": "__filename",
			"import.meta.main": fmt.Sprint(isMain),
		},
	}
	if !isMain {
		options.Define["require.main"] = "null"
	}
	messages := api.Build(options).Errors
	if slices.ContainsFunc(messages, func(m api.Message) bool { return strings.HasPrefix(m.Text, "Top-level await") }) {
		options.Format, options.Outfile, options.Banner["js"] = api.FormatESModule, filepath.Join(out, Module), moduleBanner+blockingStreams
		delete(options.Define, "import.meta.url")
		if isMain {
			options.Define["require.main"] = "globalThis.module"
		}
		messages = api.Build(options).Errors
	}
	return messages
}

// Places maps places in a bundle back to its sources. Node could do that itself,
// but only by reading the source map at the start of every run.
type Places struct{ sourceMap *sourcemap.Consumer }

// ReadPlaces reads the source map of a bundle. Without one, nothing is mapped.
func ReadPlaces(bundle string) Places {
	data, _ := os.ReadFile(bundle + ".map")
	sourceMap, err := sourcemap.Parse("", data)
	if err != nil {
		sourceMap = new(sourcemap.Consumer)
	}
	return Places{sourceMap}
}

// Unmap rewrites every place that a stack trace names in the bundle, which ran under the name.
func (p Places) Unmap(trace, name string) string {
	place := regexp.MustCompile(`(?:[^\s(]*/)?` + regexp.QuoteMeta(name) + `:(\d+)(?::(\d+))?`)
	return place.ReplaceAllStringFunc(trace, func(found string) string {
		match := place.FindStringSubmatch(found)
		line, _ := strconv.Atoi(match[1])
		column, noColumn := strconv.Atoi(match[2])
		if noColumn != nil {
			column = math.MaxInt32
		}
		// Node counts columns from 1, and a source map from 0.
		source, _, line, column, ok := p.sourceMap.Source(line, column-1)
		if !ok {
			return "<generated>"
		}
		if plain, err := url.PathUnescape(source); err == nil {
			source = plain
		}
		if source = strings.TrimPrefix(source, "../"); noColumn != nil {
			return fmt.Sprintf("%s:%d", source, line)
		}
		return fmt.Sprintf("%s:%d:%d", source, line, column+1)
	})
}
