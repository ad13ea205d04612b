package toolchain

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// commonGoPackages are prepared together. Any other is prepared when a source
// first imports it: the whole library would take several times as long.
var commonGoPackages = strings.Fields(`bufio bytes cmp container/heap container/list encoding/binary errors fmt
	io log maps math math/big math/bits math/rand os reflect regexp runtime slices sort strconv strings sync syscall
	time unicode unicode/utf8 unsafe`)

// goTarget decides which files of a package are built.
func goTarget() build.Context {
	target := build.Default
	target.GOOS, target.GOARCH, target.CgoEnabled = runtime.GOOS, runtime.GOARCH, false
	return target
}

// isStandard says that a package of the standard library may be imported by this path.
func (j *job) isStandard(imported string) bool {
	if !compiled(`^[a-z0-9]+(?:/[a-z0-9]+)*$`).MatchString(imported) || compiled(`\b(?:internal|vendor|testdata)\b|^(?:cmd|builtin)\b`).MatchString(imported) {
		return false
	}
	if slices.Contains(commonGoPackages, imported) {
		return true
	}
	target := goTarget()
	_, err := target.ImportDir(filepath.Join(j.install.Root, "src", imported), 0)
	return err == nil && imported != "runtime/cgo"
}

// goLibraries returns folders with the compiled packages and all that they
// import, and the lines that tell the compiler where each is.
func (j *job) goLibraries(ctx context.Context, imports []string) (folders []string, config []byte, err error) {
	have := map[string]bool{"unsafe": true}
	add := func(what string, packages ...string) error {
		dir, err := j.prepare(ctx, what, func(dir string) error { return j.exportGo(ctx, dir, packages) }, packages)
		if err != nil {
			return err
		}
		list, err := os.ReadFile(filepath.Join(dir, "packages"))
		for i, name := range strings.Fields(string(list)) {
			if !have[name] {
				have[name] = true
				config = fmt.Appendf(config, "packagefile %s=%s/%d.a\n", name, dir, i)
			}
		}
		folders = append(folders, dir)
		return err
	}
	if err := add("Go's standard library", commonGoPackages...); err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Sorted(slices.Values(imports)) {
		if !have[name] {
			if err := add("Go's package "+name, name); err != nil {
				return nil, nil, err
			}
		}
	}
	return folders, config, nil
}

// exportGo copies compiled packages of the standard library to dir. The go
// command runs on the host, where it sees no submission, so that it can take them
// from the user's own build cache, which mostly has them already.
func (j *job) exportGo(ctx context.Context, dir string, packages []string) error {
	scratch, err := os.MkdirTemp(j.builder.cache.TempDir(), "gocache")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	list := func(env ...string) ([]byte, error) {
		args := []string{"list", "-deps", "-export", "-f", "{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}"}
		cmd := exec.CommandContext(ctx, j.install.Program, append(args, packages...)...)
		cmd.Dir = scratch
		cmd.Env = append(env, "GOROOT="+j.install.Root, "GOTMPDIR="+scratch, "GOPATH="+filepath.Join(scratch, "path"),
			"GOENV=off", "GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=off", "CGO_ENABLED=0")
		out, err := cmd.Output()
		if failed, ok := errors.AsType[*exec.ExitError](err); ok {
			return nil, fmt.Errorf("go list: %w: %s", err, failed.Stderr)
		}
		return out, err
	}
	out, err := list("HOME="+os.Getenv("HOME"), "XDG_CACHE_HOME="+os.Getenv("XDG_CACHE_HOME"), "GOCACHE="+os.Getenv("GOCACHE"))
	if err != nil { // The user may have no build cache.
		if out, err = list("GOCACHE=" + filepath.Join(scratch, "cache")); err != nil {
			return err
		}
	}
	var names []string
	for line := range strings.Lines(string(out)) {
		name, archive, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		data, err := os.ReadFile(archive)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d.a", len(names))), data, 0o644)
		}
		if err != nil {
			return err
		}
		names = append(names, name)
	}
	return os.WriteFile(filepath.Join(dir, "packages"), []byte(strings.Join(names, "\n")), 0o644)
}
