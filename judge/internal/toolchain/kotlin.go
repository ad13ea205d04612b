package toolchain

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/gavel/gavel/internal/files"
)

// Kotlin is compiled and run on the JDK of the java row.

func compileKotlin(ctx context.Context, j *job) error {
	cmd := j.compileCommand()
	cmd.Env = append(cmd.Env, "JAVA_HOME="+j.install.runtime.Root)
	cmd.Readable = j.install.runtime.Readable
	if err := j.runCompiler(ctx, cmd); err != nil {
		return err
	}
	return j.findMainClass()
}

func finishKotlin(ctx context.Context, j *job, p *Program) error {
	jdk := &job{layout: &layout{lang: j.install.runtime.lang}, builder: j.builder, runner: j.runner, install: j.install.runtime}
	if err := finishJava(ctx, jdk, p); err != nil {
		return err
	}
	p.readable = append(p.readable, jdk.install.Readable...)
	p.vars["{bin}"] = []string{filepath.Dir(jdk.java())}
	for _, lib := range []string{"lib", "libexec/lib", "libexec/kotlin/lib"} {
		if library := filepath.Join(j.install.Root, lib, "kotlin-stdlib.jar"); files.Exists(library) {
			p.vars["{out}"] = []string{j.out + ":" + library}
			return nil
		}
	}
	return errors.New("kotlin-stdlib.jar is not in the lib folder of " + j.install.Root)
}
