// Package host finds a toolchain on this machine: the real program behind any
// version manager's shim, its version, and the files that it needs.
//
// It runs only programs found on PATH, with arguments from the language table,
// and never on anything that a contestant wrote.
package host

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
)

type Query struct {
	// Program is a name on PATH, or a path.
	Program string
	// Locate, if set, prints the real program, or the folder whose bin holds it.
	Locate []string
	// Version, if set, prints the version.
	Version []string
	// Needs are globs below the root, or absolute ones, that runs must see.
	Needs []string
}

type Install struct {
	// Program is the real program, and Root the folder above its own.
	Program, Root string
	// Banner is the line that it printed of itself, and Version the number in it.
	Banner, Version string
	// Readable is what runs need besides the system's own folders.
	Readable []string
	// Link has the flags with which a C compiler links fastest.
	Link []string
	// Watched are the files whose change makes this a different toolchain, and
	// Stamps their sizes and times.
	Watched, Stamps []string
}

// Expand fills in the placeholders that name the toolchain.
func (in *Install) Expand(arg string) string {
	return strings.NewReplacer("{program}", in.Program, "{bin}", filepath.Dir(in.Program), "{root}", in.Root).Replace(arg)
}

// AtLeast compares the version with a dotted number. An unknown version passes.
func (in *Install) AtLeast(version string) bool {
	return in.Version == "" || slices.Compare(numbers(in.Version), numbers(version)) >= 0
}

func numbers(version string) (all []int) {
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		all = append(all, n)
	}
	return all
}

// Resolve follows the program at path, as PATH gave it, to the real one.
func Resolve(ctx context.Context, q Query, path string) (*Install, error) {
	in := &Install{Program: path}
	if manager := shimManager(path); manager != "" && len(q.Locate) == 0 {
		q.Locate = []string{manager, "which", filepath.Base(path)}
	}
	if len(q.Locate) > 0 {
		located, err := in.Ask(ctx, q.Locate...)
		if err != nil {
			return nil, err
		}
		if files.IsDir(located) {
			located = filepath.Join(located, "bin", filepath.Base(path))
		}
		in.Program = located
	}
	real, err := filepath.EvalSymlinks(in.Program)
	if err != nil {
		return nil, err
	}
	in.Watched = []string{in.Program, real}
	in.Program = invocable(in.Program, real)
	in.Root = filepath.Dir(filepath.Dir(real))
	in.Readable = readable(in, real, q.Needs)
	if len(q.Version) > 0 {
		printed, err := in.output(ctx, q.Version)
		if err != nil {
			return nil, err
		}
		in.Banner, in.Version = versionIn(printed)
	}
	return in, nil
}

// invocable returns the real path, except that clang++ is a link to clang and
// takes its language from its name.
func invocable(named, real string) string {
	if strings.Contains(filepath.Base(named), "++") && !strings.Contains(filepath.Base(real), "++") {
		return filepath.Join(filepath.Dir(real), "clang++")
	}
	return real
}

// versionIn finds the line that has a version. A JVM may warn of something first.
func versionIn(printed string) (banner, version string) {
	// A distribution's own numbers stand in brackets.
	brackets := regexp.MustCompile(`\(.*?\)`)
	for _, number := range []string{`\d+(?:\.\d+)+`, `\b\d+\b`} {
		for line := range strings.Lines(printed) {
			version := regexp.MustCompile(number).FindString(brackets.ReplaceAllString(line, ""))
			if version != "" && !strings.HasPrefix(line, "Picked up ") {
				return strings.TrimSpace(line), version
			}
		}
	}
	return firstLine(printed), ""
}

// shimManager returns the version manager, such as asdf or mise, whose folder of
// shims holds the program. Each answers "which".
func shimManager(path string) string {
	shims := filepath.Dir(path)
	if filepath.Base(shims) != "shims" {
		return ""
	}
	home := filepath.Dir(shims)
	name := strings.TrimPrefix(filepath.Base(home), ".")
	for _, candidate := range []string{filepath.Join(home, "bin", name), name} {
		if manager, err := exec.LookPath(candidate); err == nil {
			return manager
		}
	}
	return ""
}

// readable lists the program and the parts of its installation that it needs.
// A program in a folder such as ~/bin has no installation around it.
func readable(in *Install, real string, needs []string) []string {
	paths := []string{real, in.Program}
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	installed := filepath.Base(filepath.Dir(real)) == "bin" && !slices.Contains([]string{"/", home, filepath.Join(home, ".local")}, in.Root)
	for _, need := range append([]string{"lib", "lib64"}, needs...) {
		if need = in.Expand(need); !filepath.IsAbs(need) {
			if !installed {
				continue
			}
			need = filepath.Join(in.Root, need)
		}
		matches, _ := filepath.Glob(need)
		paths = append(paths, matches...)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return strings.HasPrefix(path, "/usr/") })
}

// Ask runs a command on the host and returns the first line that it printed.
func (in *Install) Ask(ctx context.Context, args ...string) (string, error) {
	printed, err := in.output(ctx, args)
	return firstLine(printed), err
}

// output runs the command in the root folder, so that no file that came with a
// submission, such as a rust-toolchain.toml, can choose the program that a shim starts.
func (in *Install) output(ctx context.Context, args []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	args = each.Map(args, in.Expand)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = "/"
	cmd.Env = append(cmd.Environ(), "LC_ALL=C", "GOTOOLCHAIN=local", "RUSTUP_AUTO_INSTALL=0")
	cmd.WaitDelay = time.Second
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s does not work (%w): %s", args[0], err, firstLine(stderr.String()))
	}
	return stdout.String() + stderr.String(), nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
