package sandbox

import (
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/files"
)

var (
	tempFolders = []string{"/tmp", "/var/tmp", "/dev/shm"}
	// tempVariants have private temporary files.
	tempVariants      = slices.Concat(coldVariants[:3], forkedVariants)
	namespaceVariants = slices.Concat(coldVariants[:2], forkedVariants[:1])
)

// needRedirects skips the landlock level where the slot may not read a run's memory.
func (r *rig) needRedirects() {
	if r.level == Landlock && readText("/proc/sys/kernel/yama/ptrace_scope") > "1" {
		r.Skip("Yama keeps the slot from reading a run's paths")
	}
}

func TestTempFilesArePrivate(t *testing.T) {
	each(t, tempVariants, func(r *rig) {
		r.needRedirects()
		for _, dir := range tempFolders {
			name := dir + "/gavel-test-" + rand.Text()
			o := r.probe("write", name)
			r.expect(o.OK() && !files.Exists(name), "to write "+name+", but not the machine's", o)
			r.stopped(r.command("read", name))
			r.stopped(r.command("remove", name))
		}
		hosts, err := os.CreateTemp("/tmp", "gavel-test-")
		must(r, err)
		defer os.Remove(hosts.Name())
		must(r, hosts.Chmod(0o666))
		must(r, hosts.Close())
		before := describe(hosts.Name())
		r.stopped(r.command("read", hosts.Name()))
		r.stopped(r.command("remove", hosts.Name()))
		o := r.probe("write", hosts.Name())
		r.expect(o.OK() && describe(hosts.Name()) == before, "a file of its own by the same name", o)
	})
}

func TestTempFilesShareTheScratchLimit(t *testing.T) {
	each(t, tempVariants[:3], func(r *rig) {
		r.needRedirects()
		o := r.probe("fill-each", 100, "/tmp/a", "/dev/shm/a")
		r.expect(o.OK(), "room for 1.5 MiB", o)
		for _, dir := range tempFolders {
			o = r.probe("fill-each", 20_000, "a", "/tmp/b", dir+"/c")
			r.expect(!o.OK() && o.Note == "the scratch folder is full", "no room for 2.25 MiB", o)
		}
	})
}

func TestTempFoldersKeepNoTraces(t *testing.T) {
	each(t, namespaceVariants, func(r *rig) {
		for _, dir := range tempFolders {
			clean := r.probe("show-traces", dir)
			r.expect(clean.OK() && strings.Contains(clean.stdout, "dtrwxrwxrwx"), "a usual "+dir, clean)
			for _, kind := range []string{"files", "many", "times", "mode"} {
				o := r.probe("leave-traces", dir, kind)
				r.expect(o.OK(), "to leave "+kind, o)
				o = r.probe("show-traces", dir)
				r.expect(o.stdout == clean.stdout, "no "+kind+" left in "+dir, o)
			}
		}
	})
}

// The cache and the workspace may themselves be in a temporary folder.
func TestTempFolderHoldsReadablePaths(t *testing.T) {
	top, err := os.MkdirTemp("/tmp", "gavel-test-")
	must(t, err)
	defer os.RemoveAll(top)
	must(t, os.Chmod(top, 0o777))
	program, answers := openFile(t, top, "cache/build/program", "own"), openFile(t, top, "cache/answers.toml", "42")
	link, file := top+"-link", top+"-file"
	must(t, os.Symlink(top+"/cache/build", link))
	defer os.Remove(link)
	must(t, os.WriteFile(file, []byte("own"), 0o644))
	defer os.Remove(file)

	each(t, tempVariants[:3], func(r *rig) {
		with := func(args ...any) Command {
			c := r.command(args...)
			c.Readable = append(c.Readable, link, file)
			return c
		}
		for _, kind := range []string{"files", "many"} {
			r.run(with("leave-traces", "/tmp", kind))
			for _, name := range []string{top, top + "/cache", link, file} {
				r.stopped(with("move", name))
				r.stopped(with("remove", name))
			}
			r.stopped(with("write", top+"/cache/new"))
			r.stopped(with("read", answers))
			for _, name := range []string{program, link + "/program", file} {
				o := r.run(with("read", name))
				r.expect(o.stdout == "own", "to read "+name, o)
			}
		}
		if o := r.probe("show-traces", "/tmp"); r.level.HasNamespaces() {
			r.expect(o.OK() && !strings.Contains(o.stdout, top[len("/tmp/"):]), "the next run not to see those names", o)
		}
	})
}

func TestOrdinaryPython(t *testing.T) {
	const source = `import getpass, multiprocessing, tempfile
with multiprocessing.get_context("fork").Lock(), tempfile.NamedTemporaryFile(dir="/tmp") as f:
    f.write(b"kept"); f.flush()
    print(open(f.name, "r+").read(), open("/dev/zero", "rb").read(2), getpass.getuser())`
	const accounts = `import grp, os, pwd
user = pwd.getpwuid(os.getuid())
print(user.pw_name, grp.getgrgid(os.getgid()).gr_name, user.pw_dir == os.path.expanduser("~"), len(pwd.getpwall()))`
	each(t, tempVariants, func(r *rig) {
		r.needRedirects()
		if r.forked {
			r.warm(r.python(""))
		}
		o := r.run(r.python(source))
		r.expect(o.OK() && o.stdout == "kept b'\\x00\\x00' nobody\n", "all of it to work", o)
		if r.level.HasNamespaces() {
			o = r.run(r.python(accounts))
			r.expect(o.stdout == "nobody nobody True 1\n", "an account of its own", o)
		}
	})
}
