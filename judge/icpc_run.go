package judge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/icpc"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// ownName returns a submission's path below the package's submissions, by which the
// package's rules know it, or "" for one from elsewhere.
func ownName(s Submission) string {
	if s.Folder == "" {
		return ""
	}
	return s.Folder + "/" + strings.TrimPrefix(s.Name, s.Folder+"/")
}

// packageSource is a submission as the package has it built.
func (e *examiner) packageSource(s Submission) (toolchain.Source, error) {
	source := toolchain.Source{Files: s.Files}
	var declared string
	if s.Folder != "" {
		declared, source.Entry = icpc.Declared(e.Package, ownName(s))
	}
	if s.Language == "" {
		s.Language = declared
	}
	if s.Language == "" {
		s.Language = icpc.LanguageOf(e.Package, s.Files, s.Folder != "")
	}
	if _, known := e.judge.languages.Lookup(s.Language); !known && s.Language != "" {
		return source, &refusal{SKIP, fmt.Sprintf("it is in %s, and gavel has no such language", s.Language)}
	}
	language, err := e.languageOf(s)
	if err != nil {
		return source, &refusal{SKIP, err.Error()}
	}
	source.Language = language.ID
	var size int64
	for _, file := range s.Files {
		size += int64(len(file.Data))
	}
	if limit := e.Package.CodeLimit; limit > 0 && size > limit {
		return source, &refusal{CE, fmt.Sprintf("the submission takes %s, and the limit is %s", mebibytes(size), mebibytes(limit))}
	}
	if allowed := e.Package.Languages; allowed != nil && !slices.Contains(allowed, language.ID) {
		return source, &refusal{CE, "this problem may be solved only in " + strings.Join(allowed, ", ")}
	}
	return withIncluded(source, language, icpc.Included(e.Package, language.ID)), nil
}

// withIncluded lays the package's files over the submission's.
func withIncluded(source toolchain.Source, language *toolchain.Language, included []File) toolchain.Source {
	if len(included) == 0 {
		return source
	}
	files := slices.Clone(source.Files)
	if len(files) == 1 {
		if files[0].Name == "" {
			files[0].Name = "solution" + language.Extensions[0]
		}
		if source.Entry == "" && !icpc.HasDriver(included) {
			source.Entry = files[0].Name
		}
	}
	source.Files = append(slices.DeleteFunc(files, func(own File) bool {
		return slices.ContainsFunc(included, func(f File) bool { return f.Name == own.Name })
	}), included...)
	return source
}

// unsupportedProgram says that a program of the package is in no language of gavel's.
type unsupportedProgram struct{ error }

// packageProgram makes a source of the files that the loader has read.
func (e *examiner) packageProgram(files []File) (toolchain.Source, error) {
	if icpc.IsScripted(files) {
		return toolchain.Source{Language: "scripts", Files: files}, nil
	}
	language, err := e.languageOf(Submission{Files: files, Language: icpc.LanguageOf(e.Package, files, true)})
	if err != nil {
		return toolchain.Source{}, unsupportedProgram{err}
	}
	return toolchain.Source{Language: language.ID, Files: files}, nil
}

// caseFile is a snapshot of a file in a case's working folder.
type caseFile struct {
	name string
	blob.Blob
}

func (e *examiner) loadCaseFiles(ctx context.Context, tc *testCase) error {
	for _, file := range tc.Package.Files {
		data, err := e.store.File(ctx, file.Path, blob.Raw)
		if err != nil {
			return err
		}
		tc.files = append(tc.files, caseFile{file.Name, data})
	}
	return nil
}

func placeAll(command *sandbox.Command, files []caseFile) {
	for _, file := range files {
		place(command, file.name, file.Blob)
	}
}

// packageKey names all that a package adds to a case that can change its outcome.
func (e *examiner) packageKey(tc *testCase) cache.Key {
	pkg := e.Package
	if pkg == nil {
		return ""
	}
	parts := []any{pkg.Legacy, pkg.Passes, pkg.ValidationTime, pkg.ValidationMemory, e.readsMessages(), tc.Package.Flags, tc.Package.CheckerArgs, tc.Package.Args}
	for _, file := range tc.files {
		parts = append(parts, file.name, file.Hash)
	}
	return cache.StableKey(parts...)
}

func (e *examiner) readsMessages() bool {
	return slices.ContainsFunc(e.Package.Rules, func(r spec.Rule) bool { return r.Message != "" })
}

// validatorLimits raises a checker's limits to what the package asks for.
func (e *examiner) validatorLimits(limits sandbox.Limits) sandbox.Limits {
	if e.Package != nil {
		limits.CPU = max(limits.CPU, e.Package.ValidationTime)
		limits.Wall = max(limits.Wall, limits.CPU)
		limits.Memory = max(limits.Memory, e.Package.ValidationMemory)
	}
	return limits
}

// limitAllOutput applies 2025-09's limit, which counts stderr too.
func (e *examiner) limitAllOutput(o *outcome, printed int64) {
	if e.Package != nil && !e.Package.Legacy && printed > e.Limits.Output && (o.Verdict == AC || o.Verdict == RE) {
		o.Verdict, o.Message = OLE, "printed more than "+mebibytes(e.Limits.Output)+" to stdout and stderr together"
	}
}

const nextPassFile = "nextpass.in"

// pass is one run of a case under a package's output validator.
type pass struct {
	// feedback is the folder that receives the validator's, and carried is what that
	// folder starts with.
	feedback string
	carried  []caseFile
}

// judgePasses judges a case for as long as the validator asks for another pass, and
// keeps what the validator has left for the package's rules.
func (e *examiner) judgePasses(ctx context.Context, s *seat, c *contestant, first *testCase) (outcome, error) {
	dir, err := os.MkdirTemp(e.judge.cache.TempDir(), "passes")
	if err != nil {
		return outcome{}, err
	}
	defer os.RemoveAll(dir)
	tc := *first
	var most CaseResult
	for n := 1; ; n++ {
		if tc.pass.feedback, err = os.MkdirTemp(dir, feedbackFolder); err != nil {
			return outcome{}, err
		}
		o, err := e.judgePass(ctx, s, c, &tc)
		if err != nil {
			return outcome{}, err
		}
		o.CPUMillis, o.WallMillis, o.MemoryKiB = max(o.CPUMillis, most.CPUMillis), max(o.WallMillis, most.WallMillis), max(o.MemoryKiB, most.MemoryKiB)
		most = o.CaseResult
		more := e.Package.Passes > 0 && exists(filepath.Join(tc.pass.feedback, nextPassFile))
		switch {
		case more && o.Verdict == WA:
			return outcome{}, checkerFailure{errors.New("the output validator rejected the output, but wrote " + nextPassFile)}
		case !more || o.Verdict != AC:
			if e.Package.Passes > 0 && o.Verdict != AC {
				o.Message = "pass " + strconv.Itoa(n) + ": " + o.Message
			}
			o.Feedback, err = e.readFeedback(tc.pass.feedback)
			return o, err
		case n == e.Package.Passes:
			return outcome{}, checkerFailure{fmt.Errorf("the output validator asked for more passes than the %d of validation_passes", n)}
		}
		if err := tc.nextPass(); err != nil {
			return outcome{}, err
		}
	}
}

// nextPass makes nextpass.in the input, and carries the other feedback files over.
func (tc *testCase) nextPass() error {
	dir := tc.pass.feedback
	tc.pass.carried = nil
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		file := blob.Blob{Path: filepath.Join(dir, name), Size: info.Size()}
		if name == nextPassFile {
			tc.input, tc.stdin = file, func() (blob.Blob, error) { return file, nil }
		} else {
			tc.pass.carried = append(tc.pass.carried, caseFile{feedbackFolder + "/" + name, file})
		}
		return nil
	})
}

// maxFeedback is how much of a feedback file the package's rules see.
const maxFeedback = 64 << 10

func (e *examiner) readFeedback(dir string) (feedback icpc.Feedback, err error) {
	read := func(name string) *string {
		file, openErr := os.Open(filepath.Join(dir, name))
		if openErr != nil {
			return nil
		}
		defer file.Close()
		data, readErr := io.ReadAll(io.LimitReader(file, maxFeedback))
		text := validText(string(data))
		err = errors.Join(err, readErr)
		return &text
	}
	feedback.Score, feedback.Multiplier = read("score.txt"), read("score_multiplier.txt")
	if e.readsMessages() {
		if message := read("judgemessage.txt"); message != nil {
			feedback.Message = *message
		}
	}
	return feedback, err
}
