package host

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/cache"
)

// UnusableError is a toolchain that is absent or broken, as opposed to a fault of
// the cache.
type UnusableError struct{ error }

// Find is Resolve, then inspect, remembered in the cache. When nothing has
// changed it starts no process.
func Find(ctx context.Context, c *cache.Cache, q Query, inspect func(context.Context, *Install)) (*Install, error) {
	path, err := exec.LookPath(q.Program)
	if err != nil {
		return nil, UnusableError{fmt.Errorf("%s is not on PATH", q.Program)}
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	target, _ := filepath.EvalSymlinks(path)
	key := cache.NewKey(q, path, target, stamps([]string{path}), selection())
	for {
		in, _, err := cache.Record(ctx, c, "installs", key, func(string) (*Install, error) {
			in, err := Resolve(ctx, q, path)
			if err != nil {
				return nil, UnusableError{err}
			}
			if inspect != nil {
				inspect(ctx, in)
			}
			in.Stamps = stamps(in.Watched)
			return in, ctx.Err()
		})
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		now := stamps(in.Watched)
		if slices.Equal(now, in.Stamps) {
			return in, nil
		}
		// Entries never change, so what holds now is kept under a further key.
		key = cache.NewKey(key, now)
	}
}

func stamps(paths []string) []string {
	all := make([]string, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			all[i] = fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
	}
	return all
}

// selectors are the files by which version managers choose a version, and the
// folders that gain an entry when they install one. Each is a path below the
// folder that a variable names, or below the default for it in the home folder.
var selectors = []struct{ variable, fallback, paths string }{
	{"HOME", "", ".tool-versions .mise.toml mise.toml .asdfrc"},
	{"PYENV_ROOT", ".pyenv", "version versions"},
	{"RBENV_ROOT", ".rbenv", "version versions"},
	{"GOENV_ROOT", ".goenv", "version versions"},
	{"NODENV_ROOT", ".nodenv", "version versions"},
	{"JENV_ROOT", ".jenv", "version versions"},
	{"RUSTUP_HOME", ".rustup", "settings.toml"},
	{"VOLTA_HOME", ".volta", "tools/user/platform.json"},
	{"XDG_CONFIG_HOME", ".config", "mise/config.toml mise/conf.d/* go/env"},
	{"MISE_CONFIG_DIR", ".config/mise", "config.toml"},
	{"MISE_DATA_DIR", ".local/share/mise", "installs/*"},
}

// selection describes all that can make a shim start another program.
func selection() []string {
	state := each.Filter(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"PATH", "HOME", "GOROOT", "JAVA_HOME", "DEVELOPER_DIR"}, name) || strings.HasSuffix(name, "_VERSION") ||
			slices.ContainsFunc([]string{"RUSTUP_", "ASDF_", "MISE_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	slices.Sort(state)
	var paths []string
	for _, s := range selectors {
		folder := cmp.Or(os.Getenv(s.variable), filepath.Join(os.Getenv("HOME"), s.fallback))
		for path := range strings.FieldsSeq(s.paths) {
			matches, _ := filepath.Glob(filepath.Join(folder, path))
			paths = append(paths, matches...)
		}
	}
	return slices.Concat(state, paths, stamps(paths))
}
