package toolchain

import (
	"context"
	"debug/elf"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain/host"
)

// inspectLinker asks for a static link where the libraries allow it, since such a
// program starts in half the time, and for gold, which links in a third of it.
func inspectLinker(ctx context.Context, in *host.Install) {
	if runtime.GOOS != "linux" {
		return
	}
	has := func(flag string) bool {
		found, err := in.Ask(ctx, in.Program, flag)
		if err == nil && !filepath.IsAbs(found) && strings.HasPrefix(flag, "-print-prog-name") {
			found = filepath.Join("/usr/bin", found)
		}
		if err != nil || !filepath.IsAbs(found) {
			return false
		}
		in.Watched = append(in.Watched, found)
		return files.Exists(found)
	}
	in.Link = []string{"-s"}
	cpp := strings.Contains(filepath.Base(in.Program), "++")
	if has("-print-file-name=libc.a") && (!cpp || has("-print-file-name=libstdc++.a")) {
		in.Link = append(in.Link, "-static")
	}
	if runtime.GOARCH == "amd64" && has("-print-prog-name=ld.gold") {
		// A compiler from elsewhere, such as conda's, may pass options that the system's gold lacks.
		if _, err := in.Ask(ctx, in.Program, "-fuse-ld=gold", "-Wl,--version"); err == nil {
			in.Link = append(in.Link, "-fuse-ld=gold")
		}
	}
}

func compileC(ctx context.Context, j *job) error {
	// GCC 14 refuses the old-style C that earlier versions only warned of.
	if j.install.AtLeast("14") && !j.isClang() {
		j.flags = append([]string{"-fpermissive"}, j.flags...)
	}
	err := j.compileAndLink(ctx, j.compileCommand())
	if refusal, ok := errors.AsType[*CompileError](err); ok && j.foldBounds(refusal.Message) {
		return j.compileAndLink(ctx, j.compileCommand())
	}
	return err
}

func (j *job) isClang() bool {
	return strings.Contains(j.install.Banner, "clang")
}

// compileAndLink tries again where static arrays pass the 2 GiB that the usual
// code model reaches, so that memory is judged by the run and not by the linker.
func (j *job) compileAndLink(ctx context.Context, cmd sandbox.Command) error {
	err := j.runCompiler(ctx, cmd)
	refusal, refused := errors.AsType[*CompileError](err)
	if !refused || j.lang.OwnCompile || runtime.GOARCH != "amd64" ||
		!compiled(`relocation (?:overflow|truncated to fit)`).MatchString(refusal.Message) {
		return err
	}
	// The static C library is built for the usual model.
	cmd.Args = slices.DeleteFunc(withOptions(cmd.Args, "-mcmodel=medium"), func(arg string) bool { return arg == "-static" })
	if err := j.runCompiler(ctx, cmd); err != nil {
		return err
	}
	program, err := elf.Open(filepath.Join(j.out, "solution"))
	if err != nil {
		return err
	}
	defer program.Close()
	for _, segment := range program.Progs {
		j.HugeArrays = max(j.HugeArrays, int64(segment.Memsz))
	}
	return nil
}
