package runner

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Hints name the likely cause of a beginner's failure. They never change a verdict.

const (
	// hintedBytes is how much of the start of an output or an answer a hint looks at.
	hintedBytes = 4 << 10
	// An input this small is more often met with an endless loop than with a slow algorithm.
	tinyInput = 256
)

var (
	// A prompt is words that end a line's start with a colon, a question mark or an arrow.
	prompt = lazy.Regexp(`(?m)^(?:\pL[^\n:?>]{0,80}[:?>]|Press [^\n]{0,60})`)

	// Runtimes pass on the system's words for a missing file, with the name before or after.
	missingFile = lazy.Regexp(`(?i)(?:no such file or directory[:,](?: open)?|NoSuchFileException:|could not find file) ['"]?([^'"\s]+)|(?:open|NotFoundException:) (\S+?):? \(?no such file`)
	// Others, such as C, say nothing, but the name stands in the source.
	fileInSource  = lazy.Regexp(`["']([\w./-]*(?:\w\.(?:txt|in|dat|input)|\binput))["']`)
	firstArgument = lazy.Regexp(`\b(?:argv\[[12]\]|Args\[1\]|args\[[01]\]|args\(\)\.nth\(1\))`)
)

// hint returns a sentence for a program on stdin that has failed, or "".
func (a *attempt) hint(o Outcome, r Run) string {
	output, _ := a.output.Blob().Head(hintedBytes) // a hint is no reason to fail
	answer, _ := a.c.Answer.Text.Head(hintedBytes)
	silent := o.Verdict == spec.RE || len(bytes.TrimSpace(output)) == 0 && o.Verdict == spec.WA
	// The advice to read stdin is for a problem that has nothing else.
	settings := a.c.Settings
	plain := len(settings.Args) == 0 && len(a.c.Files) == 0 && settings.OutputFile == "" && settings.Exit == 0
	chatty := settings.Check.Prompts || slices.Contains([]spec.CheckKind{spec.Contains, spec.Numbers, spec.Regex}, settings.Check.Kind)
	if name := a.missingInput(r.Stderr, silent); name != "" && plain {
		return fmt.Sprintf("it opens %s, which is not there: read standard input, or grade it with --input-as %[1]s", name)
	}
	switch printed := prompt().Find(output); {
	case r.EndOfInput:
		return "it tried to read more than the input holds: read only what the statement gives, and do not wait for Enter at the end"
	case silent && a.setup.Task.InputArg == "" && plain && a.inSource(firstArgument()) != nil:
		return "it seems to take a file's name as its argument: read standard input, or grade it with --input-arg"
	case o.Verdict == spec.WA && printed != nil && !chatty && settings.OutputFile == "" && len(answer) > 0 && len(a.setup.Checkers) == 0 && !prompt().Match(answer):
		return fmt.Sprintf("all that it prints counts as its answer, prompts and labels such as %q too", printed)
	case (o.Verdict == spec.TLE && r.Broke != "" && o.Mistake == "" || o.Verdict == spec.OLE) && a.input.Size <= tinyInput:
		return "the input is tiny, so look for a loop that never ends, such as one that goes on reading after the end of the input"
	}
	return ""
}

// missingInput returns the name of a file that the program looked for in its own folder.
// Where it failed without a word, a name in its source will do.
func (a *attempt) missingInput(stderr string, silent bool) (name string) {
	if match := missingFile().FindStringSubmatch(stderr); match != nil {
		name = match[1] + match[2]
	} else if match := a.inSource(fileInSource()); silent && match != nil && a.inSource(onlineJudge()) == nil {
		name = string(match[1])
	}
	if path.IsAbs(name) {
		name = path.Base(name)
	}
	name = path.Clean(name)
	there := slices.Contains(a.setup.Task.InputAs, name) ||
		slices.ContainsFunc(a.solution.Request.Files, func(f spec.File) bool { return f.Name == name })
	if there || spec.CheckInputName(name) != nil || strings.ContainsAny(name, " `$;&|<>()") {
		return ""
	}
	return name
}

// onlineJudge marks a source that opens its files only at home.
var onlineJudge = lazy.Regexp(`ONLINE_JUDGE|ifdef`)

func (a *attempt) inSource(pattern *regexp.Regexp) [][]byte {
	for _, file := range a.solution.Request.Files {
		if match := pattern.FindSubmatch(file.Data); match != nil {
			return match
		}
	}
	return nil
}
