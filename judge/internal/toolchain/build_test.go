package toolchain

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

// unseen makes a source that no cache has.
func unseen(language, name, text string) Request {
	return Request{Source: tree{name: text + "\n// " + rand.Text()}.source(language)}
}

func TestBuildsAndRefusalsAreCached(t *testing.T) {
	b := benchFor(t, "c")
	for _, text := range []string{"int main() {}", "int main() {"} {
		request := unseen("c", "a.c", text)
		_, first := b.Build(t.Context(), b.slot, request)
		if _, again := b.Build(t.Context(), nil, request); fmt.Sprint(again) != fmt.Sprint(first) {
			t.Errorf("first %v, then %v", first, again)
		}
	}
}

func TestFaultOfTheJudgeIsNoCompileErrorAndIsNotCached(t *testing.T) {
	b := benchFor(t, "c")
	request := unseen("c", "a.c", "int main() {}")
	for name, spoiled := range map[string]runnerFunc{
		"sandbox": func(context.Context, sandbox.Command) (sandbox.Outcome, error) {
			return sandbox.Outcome{}, syscall.ENOSPC
		},
		"killed": func(context.Context, sandbox.Command) (sandbox.Outcome, error) {
			return sandbox.Outcome{Signal: syscall.SIGKILL}, nil
		},
	} {
		if _, err := b.Build(t.Context(), spoiled, request); err == nil || errors.As(err, new(*CompileError)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	stalled := runnerFunc(func(context.Context, sandbox.Command) (sandbox.Outcome, error) {
		return sandbox.Outcome{Broke: sandbox.WallLimit}, nil
	})
	if _, err := b.Build(t.Context(), stalled, request); !errors.As(err, new(*CompileError)) {
		t.Errorf("stalled: got %v", err)
	}
	b.build(request)

	broken := newBench(t, "[c]\nflags = ['-fuse-ld=absent']")
	if _, err := broken.Build(t.Context(), broken.slot, request); errors.As(err, new(*CompileError)) || !strings.Contains(fmt.Sprint(err), "simplest program") {
		t.Errorf("a broken toolchain: got %v", err)
	}
}

func TestFullDiskIsBelievedOnlyWhenItIsFull(t *testing.T) {
	const complaint = "a.c:1: fatal error: No space left on device"
	if dir := t.TempDir(); diskIsFull(dir, complaint, 1<<20) || !diskIsFull(filepath.Join(dir, "unwritable"), complaint, 1<<20) {
		t.Error("the disk was not asked")
	}
}

func TestCompilerAtItsLimits(t *testing.T) {
	b := newBench(t, "[cpp]\ncompile_seconds = 1\n[c]\ncompile_mib = 96\n")
	b.need("cpp")
	endless := "#define A(x) x x x x x x x x x x\n#define B(x) A(A(A(x)))\nvoid f() { B(B(B(;))) }"
	wantText(t, b.refusal(unseen("cpp", "a.cpp", endless)), "stopped at its limit of 1s")
	wantText(t, b.refusal(unseen("c", "a.c", endless)), "stopped at its limit of 96 MiB")
}

func TestSourceCannotCrashTheJudgeThroughTheBundler(t *testing.T) {
	b := newBench(t, "[javascript]\ncompile_mib = 300\n")
	b.need("javascript")
	wantText(t, b.refusal(unseen("javascript", "a.js", strings.Repeat("[", 4<<20))), "stopped at its limit")
}

func TestCompilerCannotReadTheHost(t *testing.T) {
	secret := filepath.Join(writeTree(t, tree{"answer.js": "secret words"}), "answer.js")
	for id, text := range map[string]string{"c": "#include %q", "javascript": "import %q"} {
		t.Run(id, func(t *testing.T) {
			if message := benchFor(t, id).refusal(unseen(id, "a", fmt.Sprintf(text, secret))); strings.Contains(message, "words") {
				t.Error(message)
			}
		})
	}
}

// outcome builds and runs, and notes the commands of the build.
func (b *bench) outcome(request Request) (outcome string, commands []string) {
	p, err := b.Build(b.Context(), runnerFunc(func(ctx context.Context, cmd sandbox.Command) (sandbox.Outcome, error) {
		commands = append(commands, cmd.Args...)
		return b.slot.Run(ctx, cmd)
	}), request)
	if errors.As(err, new(*CompileError)) {
		return "CE: " + err.Error(), commands
	}
	return b.run(must(p, err), nil).stdout, commands
}

func TestPrecompiledHeaderChangesNothing(t *testing.T) {
	tuned := benchFor(t, "cpp")
	l, _ := tuned.table.Lookup("cpp")
	plain := newBench(t, fmt.Sprintf("[cpp]\ncompile = ['%s']", strings.Join(l.Compile, "', '")))
	const main = "\nint main() { std::cout << __LINE__ << __COUNTER__ << __INCLUDE_LEVEL__; }"
	for _, c := range []struct {
		source, want string
		precompiled  bool
	}{
		{"/* a */ // b\n#include <iostream>\n#include <iostream>" + main, "400", true},
		{"#include <bits/stdc++.h>\n#define NDEBUG\nint main() { assert(std::cout << 1); }", "1", true},
		{"#include <iostream>\nstd::regex r;" + main, "CE", true},
		{"#include <bits/stdc++.h>\nusing namespace std;\nint regex;\nint main() { return regex; }", "CE", true},
		{"#include <bits/stdc++.h>\n#define F(a) fu##a\nusing namespace std;\nint F(ture);\nint main() { return F(ture); }", "CE", true},
		{"#include <bits/stdc++.h>\nstd::filesystem::path *p;" + main, "3", true},
		{"#define int long long\n#include <iostream>" + main, "CE", false},
		{"#pragma GCC poison basic_ios\n#include <iostream>" + main, "CE", false},
		{"// \\\n#include <bits/stdc++.h>" + main, "CE", false},
		{"/*\n#include <bits/stdc++.h>\n*/" + main, "CE", false},
		{main, "CE", false},
	} {
		request := unseen("cpp", "a.cpp", c.source)
		got, commands := tuned.outcome(request)
		want, _ := plain.outcome(request)
		if !strings.HasPrefix(got, c.want) || !strings.HasPrefix(want, c.want) || slices.Contains(commands, "-include") != c.precompiled {
			t.Errorf("%s\ngot %q, and %q without the header, by %q", c.source, got, want, commands)
		}
	}
}

func TestOnlySourcesThatNeedItGetTheWholeLibrary(t *testing.T) {
	b := benchFor(t, "cpp")
	for declaration, want := range map[string]bool{"std::map<int, int> path; // future": true, "std::smatch m;": false, "int promise;": false} {
		_, commands := b.outcome(unseen("cpp", "a.cpp", "#include <bits/stdc++.h>\n"+declaration+"\nint main() {}"))
		common := slices.ContainsFunc(commands, func(arg string) bool { return strings.HasPrefix(arg, "-I/") })
		if common != want || each.Count(commands, func(arg string) bool { return arg == "-include" }) != 1 {
			t.Errorf("%s was built by %q", declaration, commands)
		}
	}
}

func TestGoShortcutLeavesTheUnusualToTheGoCommand(t *testing.T) {
	b := benchFor(t, "go")
	for _, c := range []struct {
		files  tree
		want   string
		direct bool
	}{
		{tree{"a.go": "package main\nimport (\"container/ring\"; \"fmt\")\nfunc main() { for i := range 2 { fmt.Print(ring.New(i).Len()) } }"}, "01", true},
		{tree{"a.go": "package main\nimport _ \"embed\"\n//go:embed absent\nvar s string\nfunc main() {}"}, "no matching files", false},
		{tree{"a.go": "package main\nfunc f()\nfunc main() {}"}, "missing function body", true},
		{tree{"a.go": "package main\nimport \"os\"\nfunc main() {}"}, "imported and not used", true},
		{tree{"a.go": "package main\nimport _ \"internal/abi\"\nfunc main() {}"}, "use of internal package", false},
		{tree{"a.go": "package main\nimport _ \"example.org/absent\"\nfunc main() {}"}, "no required module", false},
		{tree{"a.go": "package main\nimport _ \"solution/b\"\nfunc main() {}", "b/b.go": "package b\nimport _ \"solution/b\""}, "import cycle", false},
		{tree{"a.go": "package main\nimport _ \"solution/b/internal/c\"\nfunc main() {}", "b/internal/c/c.go": "package c"}, "use of internal package", false},
	} {
		c.files["a.go"] += "\n// " + rand.Text()
		if got, commands := b.outcome(Request{Source: c.files.source("go")}); !strings.Contains(got, c.want) || slices.Contains(commands, "build") == c.direct {
			t.Errorf("%v\ngot %q by %q", c.files, got, commands)
		}
	}
}

func TestNodeStartsFromASnapshot(t *testing.T) {
	b := benchFor(t, "javascript")
	request := unseen("javascript", "a.js", "const f = n => n && f(n - 1) + 1\nconsole.log(f(200000), require.main === module, process.argv.length)\nnull.x")
	request.Memory = testLimits.Memory
	p := b.build(request)
	if got := b.run(p, nil); got.stdout != "200000 true 2\n" || !strings.Contains(got.Summary, "line 3") || strings.Contains(got.Stderr, "snapshot") {
		t.Errorf("%+v", got)
	}
	other := testLimits
	other.Memory *= 2
	if !slices.Contains(p.Command(testLimits).Args, "--snapshot-blob") || slices.Contains(p.Command(other).Args, "--snapshot-blob") {
		t.Error("the snapshot must serve its own memory limit, and no other")
	}
}

// The toolchain here is a script that says which version it is, behind a shim that
// counts its own starts.
func TestToolchainBehindAShim(t *testing.T) {
	const language = "[toy]\nextensions = ['.toy']\nprograms = ['toy']\nversion = ['{program}']\nmin_version = '2'\ninstall = 'get toy'\nrun = ['{program}']"
	toy := func(version string) string {
		return "#!/bin/sh\necho toy " + version + "\nfor f in ../lib/data ../../../version; do line=; read -r line <\"${0%/*}/$f\"; printf %s \"$line\"; done 2>/dev/null"
	}
	home := must(filepath.EvalSymlinks(writeTree(t, tree{
		".pyenv/shims/toy":          "#!/bin/sh\nexit 1",
		".pyenv/bin/pyenv":          "#!/bin/sh\necho >> $HOME/starts\necho $HOME/.pyenv/versions/${PYENV_VERSION:-$(cat $HOME/.pyenv/version)}/bin/$2",
		".pyenv/version":            "2",
		".pyenv/versions/1/bin/toy": toy("1.9"), ".pyenv/versions/2/bin/toy": toy("2.0"), ".pyenv/versions/10/bin/toy": toy("10.0"),
		".pyenv/versions/2/lib/data": "data",
	})))
	cacheDir := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PYENV_ROOT", "")
	t.Setenv("PYENV_VERSION", "")
	find := func(want string, wantStarts int) {
		t.Helper()
		version, err := newBenchAt(t, cacheDir, language).Find(t.Context(), "toy")
		starts, _ := os.ReadFile(filepath.Join(home, "starts"))
		if got := fmt.Sprint(version, err); !strings.Contains(got, want) || len(starts) != wantStarts {
			t.Errorf("found %s after %d starts, want %s after %d", got, len(starts), want, wantStarts)
		}
	}
	write := func(name, text string) {
		f := must(os.Create(filepath.Join(home, name)))
		defer f.Close()
		must(io.WriteString(f, text))
	}
	find("toy is not on PATH; get toy", 0)
	t.Setenv("PATH", filepath.Join(home, ".pyenv/shims")+":"+os.Getenv("PATH"))
	find("2.0", 1)
	find("2.0", 1)
	newBenchAt(t, cacheDir, language).prints(tree{"a.toy": ""}.source("toy"), "toy 2.0\ndata")
	write(".pyenv/versions/2/bin/toy", toy("2.10"))
	find("2.10", 2)
	find("2.10", 2)
	write(".pyenv/version", "10")
	find("10.0", 3)
	t.Setenv("PYENV_VERSION", "1")
	find("toy is version 1.9, and 2 is needed; get toy", 4)
}
