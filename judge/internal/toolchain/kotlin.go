package toolchain

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// Kotlin is compiled and run on the JDK of the java row.

func (j *job) jdk(ctx context.Context) (*job, error) {
	l, in, err := j.builder.find(ctx, Request{Source: Source{Language: "java"}})
	if err != nil {
		return nil, err
	}
	return &job{layout: &layout{lang: l}, builder: j.builder, runner: j.runner, install: in.Install}, nil
}

func compileKotlin(ctx context.Context, j *job) error {
	jdk, err := j.jdk(ctx)
	if err != nil {
		return err
	}
	cmd := j.compileCommand()
	cmd.Env = append(cmd.Env, "JAVA_HOME="+jdk.install.Root)
	cmd.Readable = jdk.install.Readable
	if err := j.runCompiler(ctx, cmd); err != nil {
		return err
	}
	return j.findClass()
}

func finishKotlin(ctx context.Context, j *job, p *Program) error {
	jdk, err := j.jdk(ctx)
	if err != nil {
		return err
	}
	options, folder, err := jdk.jvmTuning(ctx)
	if err != nil {
		return err
	}
	p.options, p.readable = options, slices.Concat(p.readable, folder, jdk.install.Readable)
	p.vars["{bin}"] = []string{filepath.Dir(jdk.java())}
	for _, lib := range []string{"lib", "libexec/lib", "libexec/kotlin/lib"} {
		library := filepath.Join(j.install.Root, lib, "kotlin-stdlib.jar")
		if _, err := os.Stat(library); err == nil {
			p.vars["{out}"] = []string{j.out + ":" + library}
			return nil
		}
	}
	return errors.New("kotlin-stdlib.jar is not in the lib folder of " + j.install.Root)
}
