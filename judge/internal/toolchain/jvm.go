package toolchain

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/sandbox"
)

// A JVM spends its start on loading classes. These archives hold, ready to map,
// the JDK's classes that javac and that an ordinary solution load. They are made
// by compiling and running Warmup.java, and hold nothing of any submission.

const archiveFile = "classes.jsa"

// quickJVM suits a JVM that runs for under a second. It is for javac alone.
var quickJVM = []string{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xms256m", "-Xmn160m", "-Xss64m"}

func forJavac(options ...string) []string {
	return each.Map(options, func(option string) string { return "-J" + option })
}

// jvm is a java program, and what it reads besides the JDK.
type jvm struct {
	java     string
	readable []string
}

func (j *job) wholeJVM() jvm {
	return jvm{java: filepath.Join(filepath.Dir(j.install.Program), "java")}
}

func (j *job) jvmForRuns(ctx context.Context) (jvm, error) {
	if !j.SmallJVM {
		return j.wholeJVM(), nil
	}
	dir, err := j.smallJVM(ctx)
	if dir == "" {
		return j.wholeJVM(), err
	}
	return jvm{dir + "/bin/java", []string{dir}}, nil
}

// javacTuning returns the options for javac, and the folder that they need.
func (j *job) javacTuning(ctx context.Context) (options, folder []string, err error) {
	options, folder, err = j.classArchive(ctx, "javac's class archive", j.wholeJVM(), func(work string) error {
		return j.runPreparation(ctx, sandbox.Command{
			Args:  slices.Concat([]string{j.install.Program}, forJavac(quickJVM...), forJavac(dumpList...), j.lang.Flags, []string{"Warmup.java"}),
			Files: supportFiles("java", "Warmup.java"),
		}, work)
	})
	// Plain string concatenation spares every run the linking of invokedynamic.
	return append(forJavac(slices.Concat(quickJVM, options)...), "-XDstringConcat=inline"), folder, err
}

// jvmTuning returns the options for a run, and the folder that they need.
func (j *job) jvmTuning(ctx context.Context, vm jvm) (options, folder []string, err error) {
	return j.classArchive(ctx, "Java's class archive", vm, func(work string) error {
		if err := j.compileOwnJava(ctx, work, supportFiles("java", "Warmup.java")); err != nil {
			return err
		}
		return j.runPreparation(ctx, sandbox.Command{
			Args:     slices.Concat([]string{vm.java}, quickJVM, dumpList, []string{"-cp", work, "Warmup"}),
			Readable: append([]string{work}, vm.readable...),
		}, work)
	})
}

var dumpList = []string{"-Xshare:off", "-XX:DumpLoadedClassList=" + outFolder + "/classes.txt"}

// classArchive archives the classes that a trial run lists.
func (j *job) classArchive(ctx context.Context, what string, vm jvm, trial func(work string) error) (options, folder []string, err error) {
	archive, err := j.prepareOptional(ctx, what, archiveFile, func(dir string) error {
		work, err := j.workFolder()
		if err != nil {
			return err
		}
		defer os.RemoveAll(work)
		if err := trial(work); err != nil {
			return err
		}
		return j.runPreparation(ctx, sandbox.Command{
			Args: []string{vm.java, "-Xshare:dump", "-XX:+UseG1GC", "-Xmx256m", "-XX:SharedClassListFile=" + filepath.Join(work, "classes.txt"),
				"-XX:SharedArchiveFile=" + outFolder + "/" + archiveFile},
			Readable: append([]string{work}, vm.readable...),
		}, dir)
	}, embedded("java/support/Warmup.java"), quickJVM, vm.java)
	if archive == "" {
		return nil, nil, err
	}
	return []string{
		// A JVM that cannot use the archive would say so on stdout.
		"-XX:SharedArchiveFile=" + archive, "-Xshare:auto", "-Xlog:disable",
		// To map it at a random address, a JVM copies and changes most of its pages.
		"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0",
	}, []string{filepath.Dir(archive)}, nil
}

func (j *job) compileOwnJava(ctx context.Context, out string, files []sandbox.File) error {
	options, folder, err := j.javacTuning(ctx)
	if err != nil {
		return err
	}
	return j.runPreparation(ctx, sandbox.Command{
		Args:  slices.Concat([]string{j.install.Program}, options, []string{"-d", outFolder}, fileNames(files)),
		Files: files, Readable: folder,
	}, out)
}
