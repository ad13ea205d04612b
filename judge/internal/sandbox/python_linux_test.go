package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/internal/testenv"
)

// both runs a command from the fork server and then cold.
func (r *rig) both(c Command) (forked, cold ran) {
	r.Helper()
	forked = r.run(c)
	c.PythonScript = 0
	return forked, r.run(c)
}

func (r *rig) sameBothWays(c Command) ran {
	r.Helper()
	forked, cold := r.both(c)
	if forked.stdout != cold.stdout || forked.stderr != cold.stderr || forked.ExitCode != cold.ExitCode || forked.Signal != cold.Signal || forked.Broke != cold.Broke {
		r.Errorf("forked: %+v\n%s%s\ncold: %+v\n%s%s", forked.Outcome, forked.stdout, forked.stderr, cold.Outcome, cold.stdout, cold.stderr)
	}
	return forked
}

func (r *rig) python(source string) Command {
	c := pythonCommand(r, source)
	c.Stdin.Data = []byte("1 2\nné\nlast")
	return c
}

func TestForkServerMatchesColdStart(t *testing.T) {
	scripts, err := txtar.ParseFile("testdata/python.txtar")
	must(t, err)
	each(t, forkedVariants, func(r *rig) {
		r.warm(r.python(""))
		for _, script := range scripts.Files {
			// The levels differ in how a child is confined, not in how it runs a script.
			if r.level == Namespaces || strings.Contains("plain threads main process stdin-size", script.Name) {
				r.sub(script.Name, func(r *rig) { r.sameBothWays(r.python(string(script.Data))) })
			}
		}
	})
}

// pypy runs a script in PyPy.
func (r *rig) pypy(source string) Command {
	testenv.Need(r, "pypy3")
	program, err := exec.LookPath("pypy3")
	must(r, err)
	program, err = filepath.EvalSymlinks(program)
	must(r, err)
	c := r.python(source)
	c.Args[0], c.Readable = program, []string{filepath.Dir(filepath.Dir(program))}
	return c
}

func TestPyPyForkServerMatchesColdStart(t *testing.T) {
	scripts, err := txtar.ParseFile("testdata/python.txtar")
	must(t, err)
	// PyPy exits by itself. It limits recursion in bytes, so depths may differ by a frame.
	skipped := regexp.MustCompile(`^(exit-[bnlta]|final|unclosed|recursion|endless)`)
	each(t, forkedVariants, func(r *rig) {
		r.warm(r.pypy(""))
		for _, script := range scripts.Files {
			if script.Name == "process" || r.level == Namespaces && !skipped.MatchString(script.Name) {
				r.sub(script.Name, func(r *rig) { r.sameBothWays(r.pypy(string(script.Data))) })
			}
		}
		const source = `import random
def depth():
    try: return 1 + depth()
    except RecursionError: return 1
print(depth(), random.getrandbits(64))`
		forked, cold := r.both(r.pypy(source))
		depth, number, _ := strings.Cut(forked.stdout, " ")
		coldDepth, _, _ := strings.Cut(cold.stdout, " ")
		r.expect(forked.OK() && len(depth) == len(coldDepth) && depth >= coldDepth, "a depth of at least "+coldDepth, forked)
		again := r.run(r.pypy(source))
		r.expect(again.OK() && !strings.HasSuffix(again.stdout, number), "new random numbers", again)
	})
}

func TestForkServerTakesAnyCommand(t *testing.T) {
	each(t, forkedVariants[1:2], func(r *rig) {
		r.warm(r.python(""))
		for _, source := range []string{"# caf\xe9\nprint(1)", "# coding: latin-1\nprint('caf\xe9')", "\xef\xbb\xbfprint(1)\r\n", "print(1)\x00"} {
			r.sameBothWays(r.python(source))
		}
		const show = "import sys\nprint(sys.argv, sys.path, sys.flags, __file__, sys.stdout.write_through)"
		for _, flags := range [][]string{{"-I"}, {"-u", "-X", "utf8"}} {
			c := r.python(show)
			c.Args, c.PythonScript = append(append(c.Args[:1], flags...), "main.py", "é", "", "-c"), 1+len(flags)
			r.warm(c)
			r.sameBothWays(c)
		}
		dir := openDir(r)
		openFile(r, dir, "helper.py", "print('helper')")
		c := r.python("")
		c.Args[1], c.Readable = openFile(r, dir, "driver.py", "import helper\n"+show), append(c.Readable, dir)
		o := r.sameBothWays(c)
		r.expect(o.OK(), "a script outside the scratch folder", o)
	})
}

func TestForkServerYieldsToOwnModules(t *testing.T) {
	each(t, forkedVariants, func(r *rig) {
		r.warm(r.python(""))
		r.forked = false
		for module, forks := range map[string]bool{"heapq": false, "statistics": true, "helper": true} {
			c := r.python("import " + module)
			c.Files = append(c.Files, File{Name: module + ".py", Content: Content{Data: []byte("print(input())")}})
			o := r.sameBothWays(c)
			r.expect(o.stdout == "1 2\n" && o.Forked == forks, "its own "+module, o)
		}
	})
}

func TestForkServerIsShielded(t *testing.T) {
	each(t, forkedVariants, func(r *rig) {
		r.warm(r.python(""))
		const source = `import builtins, math, os, random
print(hasattr(builtins, "trace"), math.pi, len(os.listdir("/proc/self/fd")), random.random())
builtins.trace, math.pi = 1, 3
for attempt in (lambda p: os.kill(p, 9), lambda p: os.killpg(p, 19), lambda p: open(f"/proc/{p}/mem"), lambda p: open(f"/proc/{p}/maps"), lambda p: os.listdir(f"/proc/{p}/fd")):
    try: attempt(os.getppid())
    except OSError: continue
    exit("it reached the server")`
		first, second := r.run(r.python(source)), r.run(r.python(source))
		r.expect(first.OK(), "the server to be out of reach", first)
		r.expect(strings.HasPrefix(second.stdout, "False 3.141592653589793 4 ") && second.stdout != first.stdout, "a clean start and new random numbers", second)
	})
}

func TestForkServerWithPipes(t *testing.T) {
	each(t, forkedVariants, func(r *rig) {
		in, out, err := os.Pipe()
		must(r, err)
		defer in.Close()
		defer out.Close()
		c := r.python("import sys\nprint('hello', flush=True)\nprint(input(), sys.stdin.seekable(), file=sys.stderr)")
		c.Pipes = &Pipes{in, out}
		r.warm(c)
		o := r.sameBothWays(c)
		r.expect(o.stderr == "hello False\n", "its own words back", o)
	})
}

func TestPythonMultiprocessing(t *testing.T) {
	each(t, forkedVariants[:1], func(r *rig) {
		r.warm(r.python(""))
		o := r.sameBothWays(r.python("import multiprocessing\nwith multiprocessing.get_context('fork').Pool(2) as pool: print(pool.map(abs, [-1, -2]))"))
		r.expect(o.stdout == "[1, 2]\n", "a pool to work", o)
	})
}

func TestOtherInterpreterStartsCold(t *testing.T) {
	each(t, coldVariants, func(r *rig) {
		c := r.command("echo")
		c.PythonScript, c.Stdin.Data = 1, []byte("input")
		for range 5 {
			o := r.run(c)
			r.expect(o.stdout == "input" && !o.Forked, "a cold start", o)
		}
	})
}
