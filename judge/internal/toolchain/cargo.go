package toolchain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/judge/internal/sandbox"
)

const cargoFile = "Cargo.toml"

// cargoManifest is what a build without dependencies takes from Cargo.toml.
type cargoManifest struct {
	Package, Lib cargoTable
	Bin          []cargoTable
	Workspace    struct{ Package cargoTable }
	Dependencies map[string]any
}

type cargoTable struct {
	Name, Path string
	// Each is a string, or a table where it is the workspace's.
	Edition, Version any
}

func (y *layout) cargo() (m cargoManifest, err error) {
	if err := toml.Unmarshal(y.files[cargoFile], &m); err != nil {
		return m, &CompileError{cargoFile + ": " + strings.TrimPrefix(err.Error(), "toml: ")}
	}
	return m, nil
}

// stageCargo starts the program where Cargo would, if the manifest says where.
func stageCargo(j *job) error {
	m, err := j.cargo()
	if len(m.Bin) == 1 && j.request.Entry == "" && slices.Contains(j.sources(), path.Clean(m.Bin[0].Path)) {
		j.entry = path.Clean(m.Bin[0].Path)
	}
	return err
}

// compileRust follows a Cargo.toml: its edition, its variables, and its library.
func compileRust(ctx context.Context, j *job) error {
	m, err := j.cargo()
	if err != nil {
		return err
	}
	if edition := ownOr(m.Package.Edition, m.Workspace.Package.Edition); edition != "" {
		j.flags = append(withoutEdition(j.flags), "--edition="+edition)
	}
	cmd := j.compileCommand()
	if m.Package.Name != "" {
		cmd.Env = append(cmd.Env, "CARGO_MANIFEST_DIR=.", "CARGO_PKG_NAME="+m.Package.Name,
			"CARGO_PKG_VERSION="+cmp.Or(ownOr(m.Package.Version, m.Workspace.Package.Version), "0.0.0"))
	}
	err = j.compileCrates(ctx, cmd, m)
	if refusal, ok := errors.AsType[*CompileError](err); ok && len(m.Dependencies) > 0 {
		refusal.Message += fmt.Sprintf("\n\nOnly the standard library can be used, and %s asks for: %s",
			cargoFile, strings.Join(slices.Sorted(maps.Keys(m.Dependencies)), ", "))
	}
	return err
}

// ownOr returns a key of the package, or the workspace's where it is inherited.
func ownOr(own, workspace any) string {
	if _, inherited := own.(map[string]any); inherited {
		own = workspace
	}
	text, _ := own.(string)
	return text
}

func withoutEdition(flags []string) []string {
	if i := slices.Index(flags, "--edition"); i >= 0 {
		return slices.Concat(flags[:i], flags[min(i+2, len(flags)):])
	}
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return strings.HasPrefix(flag, "--edition=") })
}

// compileCrates first compiles the package's library, if the program names it.
func (j *job) compileCrates(ctx context.Context, program sandbox.Command, m cargoManifest) error {
	root := path.Clean(cmp.Or(m.Lib.Path, "src/lib.rs"))
	name := cmp.Or(m.Lib.Name, strings.ReplaceAll(m.Package.Name, "-", "_"))
	namesIt := func(source string) bool {
		return slices.Contains(compiled(`\w+`).FindAllString(string(j.code(source)), -1), name)
	}
	if sources := j.sources(); root == j.entry || !slices.Contains(sources, root) || !slices.ContainsFunc(sources, namesIt) {
		return j.runCompiler(ctx, program)
	}
	work, err := j.workFolder()
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	library := program
	library.Args = slices.Concat([]string{j.install.Program}, j.flags,
		[]string{"--crate-type=rlib", "--crate-name", name, "-Cmetadata=library", "-o", outFolder + "/library.rlib", operand(root)})
	if err := j.runStep(ctx, work, library); err != nil {
		return err
	}
	program.Args = withOptions(program.Args, "--extern", name+"="+filepath.Join(work, "library.rlib"))
	program.Readable = []string{work}
	return j.runCompiler(ctx, program)
}
