package toolchain

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain/classfile"
)

// A JVM spends a third of a short run on setting up the JDK's seventy modules and
// listing their locales. So a program that could not notice runs on a copy of the
// JDK that jlink has cut down to these modules. The function driver needs the last.
const smallModules = "java.base,jdk.charsets,jdk.unsupported"

const (
	// jdkClass finds the JDK's classes in names and descriptors.
	jdkClass = `(?:javax?|jdk|sun|netscape|org/(?:ietf|w3c|xml))/[\w/$]+`
	// basicClass is in java.base, and works alike without the other modules...
	basicClass = `^java/(?:io|math|nio(?:/channels|/charset|/file)?|lang(?:/annotation|/invoke|/ref|/runtime)?|` +
		`util(?:/concurrent(?:/atomic|/locks)?|/function|/regex|/stream)?)/[\w$]+$|^java/text/(?:Decimal|Number)Format\w*$`
	// ...unless it finds classes, services, programs or locales' data by name.
	openEndedClass = `Loader|Module|Package|Process|Console|Logger|ObjectInput|FileSystem|Bundle|Locale\$|Calendar|Date|TimeZone|Currency`
	// openEndedMember does the same. Only English is in java.base.
	openEndedMember = `^java/lang/(?:Class\.forName|.*\.findClass)$|\.(?:getAvailableLocales|getResource\w*)$|^java/util/Locale\.`
	basicLocale     = `^java/util/Locale\.(?:US|ENGLISH|ROOT|getDefault|setDefault)$`
)

// fitsSmallJVM errs towards no: even a string that looks like a class's name counts.
func fitsSmallJVM(class classfile.Class) bool {
	for _, text := range class.Texts {
		for _, name := range compiled(jdkClass).FindAllString(text, -1) {
			if !compiled(basicClass).MatchString(name) || compiled(openEndedClass).MatchString(name) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(class.Uses, func(member string) bool {
		return compiled(openEndedMember).MatchString(member) && !compiled(basicLocale).MatchString(member)
	})
}

// runsAsBuiltIn says that the workspace gives the JVM no options of its own, which
// might name a module or a locale.
func (l *Language) runsAsBuiltIn() bool {
	rows, _ := builtinRows() // The table that has l was made from them.
	return slices.ContainsFunc(rows, func(row *Language) bool { return slices.Equal(row.Run, l.Run) && slices.Equal(row.Env, l.Env) })
}

// smallJVM returns the folder of the cut-down JDK, or "" where jlink cannot make one.
func (j *job) smallJVM(ctx context.Context) (string, error) {
	const name = "jvm"
	return j.prepareOptional(ctx, "a small Java runtime", name, func(dir string) error {
		jlink := filepath.Join(filepath.Dir(j.install.Program), "jlink")
		if !files.Exists(jlink) {
			return errPreparing
		}
		err := j.runPreparation(ctx, sandbox.Command{
			Args: slices.Concat([]string{jlink}, forJavac(quickJVM...), []string{"--add-modules", smallModules, "--output", outFolder + "/" + name}),
		}, dir)
		if err != nil {
			return err
		}
		// A JDK that finds its libraries by relative paths may not start once it is copied.
		runtime := filepath.Join(dir, name)
		return j.runPreparation(ctx, sandbox.Command{Args: []string{runtime + "/bin/java", "-version"}, Readable: []string{runtime}}, dir)
	}, smallModules)
}
