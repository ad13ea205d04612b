package toolchain

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Language is one row of the table. docs/languages.md describes the keys.
type Language struct {
	ID       string `toml:"-"`
	Like     string `toml:"like"`
	Name     string `toml:"name"`
	Family   string `toml:"family"`
	Unlisted bool   `toml:"unlisted"`
	Rank     int    `toml:"rank"`

	Extensions []string `toml:"extensions"`
	Companions []string `toml:"companions"`
	Comment    string   `toml:"comment"`
	Main       pattern  `toml:"main"`
	Imports    pattern  `toml:"imports"`
	Embeds     pattern  `toml:"embeds"`
	OwnName    []string `toml:"own_name"`
	Detect     pattern  `toml:"detect"`

	Programs     []string `toml:"programs"`
	Alternatives []string `toml:"alternatives"`
	Locate       []string `toml:"locate"`
	Needs        []string `toml:"needs"`
	Version      []string `toml:"version"`
	MinVersion   string   `toml:"min_version"`
	Install      string   `toml:"install"`

	Compile        []string `toml:"compile"`
	Flags          []string `toml:"flags"`
	CompileEnv     []string `toml:"compile_env"`
	CompileSeconds float64  `toml:"compile_seconds"`
	CompileMiB     int64    `toml:"compile_mib"`
	Interpreted    bool     `toml:"interpreted"`

	Run        []string `toml:"run"`
	Env        []string `toml:"env"`
	SmallStack bool     `toml:"small_stack"`

	OutOfMemory   pattern `toml:"out_of_memory"`
	SyntaxError   pattern `toml:"syntax_error"`
	Failure       pattern `toml:"failure"`
	Exception     pattern `toml:"exception"`
	Place         pattern `toml:"place"`
	InnermostLast bool    `toml:"innermost_last"`
	StackOverflow pattern `toml:"stack_overflow"`
	VoidMain      pattern `toml:"void_main"`
	Warning       pattern `toml:"warning"`
	Noise         pattern `toml:"noise"`
	EndOfInput    pattern `toml:"end_of_input"`

	SelfTestSource string `toml:"self_test"`
	StarterSource  string `toml:"starter"`
	// StarterFile is the embedded template, which "like" brings along.
	StarterFile string `toml:"-"`

	// OwnCompile says that the workspace chose the compiler's command, which then
	// runs as written, without the family's shortcuts.
	OwnCompile bool `toml:"-"`
}

// SelfTest returns a tiny program and what it prints. The source has no files
// where the row gives none.
func (l *Language) SelfTest() (source Source, wantOutput string) {
	source.Language = l.ID
	if l.SelfTestSource != "" {
		source.Files = []spec.File{{Name: l.loneName(), Data: []byte(l.SelfTestSource)}}
	}
	return source, "42\n"
}

// loneName is what a submission's only file is usually called in its build.
func (l *Language) loneName() string { return "solution" + l.Extensions[0] }

var (
	validID     = lazy.Regexp(`^[a-z][a-z0-9_+-]*$`)
	placeholder = lazy.Regexp(`\{[a-z_]+\}`)

	findingVars = []string{"{program}", "{bin}", "{root}"}
	buildVars   = append([]string{"{flags}", "{link}", "{out}", "{entry}", "{sources}", "{package}", "{folders}"}, findingVars...)
	runVars     = append([]string{"{class}", "{memory_mib}", "{heap_mib}", "{young_mib}", "{stack_kib}"}, buildVars...)
)

// check reports all that is wrong with a row.
func (l *Language) check(file string) error {
	var faults []error
	fault := func(what, hint string) {
		faults = append(faults, &spec.Fault{Where: fmt.Sprintf("%s: [%s]", file, l.ID), What: what, Hint: hint})
	}
	if !validID().MatchString(l.ID) {
		fault("this cannot be a language's ID", "use lower-case letters and digits, such as [ruby]")
	}
	if len(l.Extensions) == 0 {
		fault(`"extensions" is missing`, `add a line such as extensions = [".rb"]`)
	}
	for _, extension := range slices.Concat(l.Extensions, l.Companions) {
		if len(extension) < 2 || strings.LastIndexAny(extension, "./") != 0 || extension[0] != '.' {
			fault(fmt.Sprintf("%q is not an extension", extension), `write one dot and then the ending, such as ".rb"`)
		}
	}
	if len(l.Programs) == 0 {
		fault(`"programs" is missing`, `name the compiler or interpreter, such as programs = ["ruby"]`)
	}
	if len(l.Run) == 0 {
		fault(`"run" is missing`, `add a line such as run = ["{program}", "{entry}"]`)
	}
	if families[l.Family] == nil && !l.HasDriver() {
		fault(fmt.Sprintf("unknown family %q", l.Family), `leave it out, or start from a built-in row with like = "cpp"`)
	}
	if _, known := syntaxes[l.Comment]; !known && l.Comment != "" {
		fault(fmt.Sprintf("unknown comment style %q", l.Comment), `write "//" or "#", or leave it out`)
	}
	if !(l.CompileSeconds > 0 && l.CompileSeconds <= 3600) || l.CompileMiB <= 0 || l.CompileMiB > 1<<20 {
		fault("a compile limit is out of range", `"compile_seconds" goes up to 3600 and "compile_mib" up to 1048576; both are positive`)
	}
	for _, command := range []struct {
		key        string
		args, vars []string
	}{
		{"locate", l.Locate, findingVars[:1]}, {"version", l.Version, findingVars}, {"flags", l.Flags, nil},
		{"compile", l.Compile, buildVars}, {"compile_env", l.CompileEnv, buildVars},
		{"run", l.Run, runVars}, {"env", l.Env, runVars},
	} {
		for _, name := range placeholder().FindAllString(strings.Join(command.args, " "), -1) {
			if !slices.Contains(command.vars, name) {
				fault(fmt.Sprintf("%q cannot use %s", command.key, name), fmt.Sprintf("its placeholders are %v", command.vars))
			}
		}
	}
	for _, p := range []pattern{
		l.Main, l.Imports, l.Place, l.Embeds, l.Detect, l.OutOfMemory, l.SyntaxError, l.Failure, l.Exception, l.StackOverflow, l.VoidMain, l.Warning, l.Noise, l.EndOfInput,
	} {
		if _, err := regexp.Compile(string(p)); err != nil {
			fault(err.Error(), "patterns have RE2's syntax, and are best written in 'single quotes'")
		}
	}
	return errors.Join(faults...)
}

// pattern is a regular expression in a row. The empty one matches nothing.
type pattern string

func (p pattern) regexp() *regexp.Regexp {
	if p == "" {
		return compiled(`[^\s\S]`)
	}
	return compiled(string(p))
}
