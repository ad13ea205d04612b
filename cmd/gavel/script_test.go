package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/gavel/gavel/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gavel": main})
}

// TestScript runs testdata/script/*.txtar, which have two commands besides
// those of testscript:
//
//	exits CODE PROGRAM ARG...   like exec, for a program that must exit with CODE
//	need PROGRAM...             like testenv.Need
func TestScript(t *testing.T) {
	cache := testenv.Cache(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "need": need},
		Setup: func(env *testscript.Env) error {
			env.Values[testingKey{}] = env.T()
			env.Setenv("GAVEL_CACHE", cache)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			// Version managers find their toolchains through these.
			for _, name := range []string{"HOME", "RUSTUP_HOME", "CARGO_HOME", "PYENV_ROOT", "JAVA_HOME", "GAVEL_SANDBOX"} {
				if value, ok := os.LookupEnv(name); ok {
					env.Setenv(name, value)
				}
			}
			return nil
		},
	})
}

type testingKey struct{}

func need(ts *testscript.TestScript, _ bool, programs []string) {
	testenv.Need(ts.Value(testingKey{}).(testing.TB), programs...)
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code is %d, want %s", got, args[0])
	}
}
