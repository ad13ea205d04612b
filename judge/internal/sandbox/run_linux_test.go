package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestRunStreams(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		text := strings.Repeat("é\xff\x00", 100_000)
		for _, in := range []Content{{Data: []byte(text)}, {Path: openFile(r, r.TempDir(), "input", text)}} {
			for _, c := range []Command{r.command("echo"), r.command("read", "/dev/stdin")} {
				c.Stdin = in
				o := r.run(c)
				r.expect(o.OK() && o.stdout == text, "the input back", o)
			}
		}
		o := r.probe("write", "/dev/stdout")
		r.expect(o.stdout == "written", "stdout by its path", o)
		for _, path := range []string{"/dev/fd/3", "/proc/self/fd/3"} {
			var result bytes.Buffer
			c := r.command("write", path)
			c.Result = &result
			o = r.run(c)
			r.expect(result.String() == "written", "a result by "+path, o)
		}
		o = r.probe("write", "/dev/null")
		r.expect(o.OK(), "/dev/null", o)
	})
}

func TestRunEnvironment(t *testing.T) {
	t.Setenv("LC_ALL", "de_DE")
	each(t, coldVariants, func(r *rig) {
		c := r.command("environ")
		c.Env = []string{"PATH=/opt", "CACHE=$SCRATCH/cache"}
		o := r.run(c)
		_, home, _ := strings.Cut(o.stdout, "HOME=")
		home, _, _ = strings.Cut(home, "\n")
		want := fmt.Sprintf("PATH=/opt\nLANG=C.UTF-8\nLC_ALL=C.UTF-8\nHOME=%[1]s\nTMPDIR=%[1]s\nUSER=nobody\nLOGNAME=nobody\nCACHE=%[1]s/cache", home)
		r.expect(o.stdout == want, want, o)
		o = r.probe("write", home+"/file")
		r.expect(o.OK(), "to write at home", o)
	})
}

func TestRunFilesAndKeep(t *testing.T) {
	outside := openDir(t)
	openFile(t, outside, "answers.toml", "42")
	each(t, coldVariants, func(r *rig) {
		keep := func(from string) (names []string, dir string) {
			dir = r.TempDir()
			c := r.command("make-tree", outside)
			c.Args[0], c.Readable = "bin/probe", nil
			c.Files = []File{{Name: "bin/probe", Content: Content{Path: probe}, Executable: true}, {Name: "out/sub/given"}}
			c.Keep = &Keep{From: from, To: dir}
			o := r.run(c)
			r.expect(o.OK(), "a tree", o)
			must(r, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
				names = append(names, name)
				return err
			}))
			return names[1:], dir
		}
		names, dir := keep("out")
		if want := []string{"program", "sub", "sub/file", "sub/given"}; !slices.Equal(names, want) {
			r.Fatalf("kept %v, want %v", names, want)
		}
		if info, _ := os.Stat(dir + "/program"); info.Mode() != 0o755 || readText(dir+"/sub/file") != "written" {
			r.Errorf("kept a program of mode %v, and %q", info.Mode(), readText(dir+"/sub/file"))
		}
		for _, from := range []string{"escape", "missing"} {
			if names, _ := keep(from); len(names) > 0 {
				r.Errorf("kept %v from %s", names, from)
			}
		}
	})
}

func TestRunSeesReplacedFolder(t *testing.T) {
	each(t, coldVariants, func(r *rig) {
		dir := openDir(r)
		for _, text := range []string{"old", "new", "newer"} {
			must(r, os.RemoveAll(dir+"/build"))
			c := r.command("read", openFile(r, dir, "build/program", text))
			c.Readable = append(c.Readable, dir+"/build")
			o := r.run(c)
			r.expect(o.stdout == text, text, o)
		}
	})
}

func TestRunPipes(t *testing.T) {
	each(t, coldVariants, func(r *rig) {
		aIn, bOut, err := os.Pipe()
		must(r, err)
		bIn, aOut, err := os.Pipe()
		must(r, err)
		var heard [2]bytes.Buffer
		var group sync.WaitGroup
		for i, pipes := range []*Pipes{{aIn, aOut}, {bIn, bOut}} {
			c := r.command("interact", i)
			c.Pipes, c.Stderr, c.Limits.Output = pipes, &heard[i], 1
			group.Go(func() {
				if o, err := r.sandbox.NewSlot().Run(r.Context(), c); err != nil || !o.OK() {
					r.Errorf("got %+v, %v", o, err)
				}
			})
		}
		group.Wait()
		must(r, errors.Join(aIn.Close(), aOut.Close(), bOut.Close()))
		if _, err := bIn.Read(make([]byte, 1)); err == nil || heard[0].String() != "101" || heard[1].String() != "010" {
			r.Errorf("heard %q and %q, then %v", &heard[0], &heard[1], err)
		}
		must(r, bIn.Close())
	})
}

func TestRunFaultsAreErrors(t *testing.T) {
	each(t, coldVariants, func(r *rig) {
		full := errors.New("the disk is full")
		for want, spoil := range map[string]func(*Command){
			"execute /missing: no such file": func(c *Command) { c.Args[0] = "/missing" },
			"/no/input: no such file":        func(c *Command) { c.Stdin.Path = "/no/input" },
			"not a regular file":             func(c *Command) { c.Stdin.Path = "/" },
			"outside the scratch folder":     func(c *Command) { c.Files = []File{{Name: "../file"}} },
			"must be positive":               func(c *Command) { c.Limits.Wall = 0 },
			"must be absolute":               func(c *Command) { c.Readable = []string{"lib"} },
			"NUL":                            func(c *Command) { c.Env = []string{"A=\x00"} },
			full.Error():                     func(c *Command) { c.Stdout = writerFunc(func([]byte) error { return full }) },
			"not a directory": func(c *Command) {
				c.Files = []File{{Name: "a"}, {Name: "a/b", Content: Content{Data: make([]byte, mebibyte)}}}
			},
		} {
			c := r.command("print", 1, 10)
			spoil(&c)
			if o, err := r.Slot.Run(r.Context(), c); err == nil || !strings.Contains(err.Error(), want) {
				r.Errorf("want an error with %q, got %+v, %v", want, o, err)
			}
			o := r.probe()
			r.expect(o.OK(), "the next run to work", o)
		}
	})
}

func TestRunCancel(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		duration := sleeper()
		ctx, cancel := context.WithCancel(r.Context())
		result := r.background(ctx, r.command("sleep", duration))
		eventually(r, "it sleeps", func() bool { return len(sleeping(duration)) == 1 })
		cancel()
		if err := <-result; !errors.Is(err, context.Canceled) || len(sleeping(duration)) > 0 {
			r.Errorf("got %v, with %v left", err, sleeping(duration))
		}
		// A cancellation that crosses the end of a run must not hit the next.
		for range 10 {
			ctx, cancel := context.WithCancel(r.Context())
			c := r.command("print", 1, 1)
			c.Stdout = writerFunc(func([]byte) error { cancel(); return nil })
			r.Slot.Run(ctx, c)
			o := r.probe()
			r.expect(o.OK(), "the next run to work", o)
		}
	})
}

func (r *rig) background(ctx context.Context, c Command) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, err := r.Slot.Run(ctx, c)
		result <- err
	}()
	return result
}
