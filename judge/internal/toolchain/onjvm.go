package toolchain

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// Kotlin and Scala are compiled and run on the JDK of the java row.

func compileOnJVM(ctx context.Context, j *job) error {
	cmd := j.compileCommand()
	cmd.Env = append(cmd.Env, "JAVA_HOME="+j.install.runtime.Root)
	cmd.Readable = j.install.runtime.Readable
	if err := j.runCompiler(ctx, cmd); err != nil {
		return err
	}
	return j.findClass()
}

// finishOnJVM runs a program with the jars of its language's library, which match a glob.
func finishOnJVM(library string) func(context.Context, *job, *Program) error {
	return func(ctx context.Context, j *job, p *Program) error {
		jdk := &job{layout: &layout{lang: j.install.runtime.lang}, builder: j.builder, runner: j.runner, install: j.install.runtime, signature: j.signature}
		if err := finishJava(ctx, jdk, p); err != nil {
			return err
		}
		p.readable = append(p.readable, jdk.install.Readable...)
		for _, lib := range []string{"lib", "libexec/lib", "libexec/*/lib", "maven2/org/scala-lang/*/*", "libexec/*/maven2/org/scala-lang/*/*"} {
			if jars, _ := filepath.Glob(filepath.Join(j.install.Root, lib, library)); len(jars) > 0 {
				p.vars["{out}"] = []string{strings.Join(append(p.vars["{out}"], jars...), ":")}
				return nil
			}
		}
		return fmt.Errorf("%s is not in the lib folder of %s", library, j.install.Root)
	}
}
