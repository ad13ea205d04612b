package toolchain

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/gavel/gavel/judge/internal/sandbox"
)

// Diagnosis is what a run's stderr says. For its texts, see Builder.OwnNames.
type Diagnosis struct {
	// OutOfMemory says that the runtime gave up for lack of memory.
	OutOfMemory bool
	// CompileError says that the source seems never to have run. Program.Recheck
	// settles it.
	CompileError bool
	// Failed says that the program failed though it exited with 0.
	Failed bool
	// EndOfInput says that it died of reading past the end of stdin.
	EndOfInput bool
	// Crashed says that it died of an uncaught exception or a panic.
	Crashed bool
	// Summary is one line: the exception, and where in the author's code it arose.
	Summary string
	// Hint is the likely cause of a failure, for a beginner.
	Hint string
	// Stderr is without the driver's frames and the host's paths.
	Stderr string
}

const (
	// cannotCall starts the line with which a driver refuses a function.
	cannotCall = "cannot call the function: "
	// summaryLimit is in characters.
	summaryLimit = 240
)

// Diagnose reads how a run ended. It is cheap for a run that printed no errors.
func (p *Program) Diagnose(o sandbox.Outcome, stderr []byte) Diagnosis {
	d := p.diagnose(o, stderr)
	switch {
	case o.OK() && !d.Failed:
	case p.lang.StackOverflow.regexp().Match(stderr):
		d.Hint = "the stack overflowed: look for a recursion that never ends"
	case o.ExitCode != 0 && o.Broke == "" && o.Signal == 0 && p.voidMain():
		d.Hint = "void main() leaves the exit code to chance: write int main()"
	}
	return d
}

func (p *Program) diagnose(o sandbox.Outcome, stderr []byte) Diagnosis {
	if len(stderr) == 0 {
		// That is how the kernel ends a program that it cannot make room for.
		return Diagnosis{OutOfMemory: p.oversized && o.Signal == syscall.SIGSEGV}
	}
	l := p.lang
	d := Diagnosis{Failed: o.OK() && l.Failure != "" && l.Failure.regexp().Match(stderr)}
	if o.OK() && !d.Failed {
		d.Stderr = p.scrubber.paths.Replace(string(stderr))
		return d
	}
	d.Stderr = p.scrubber.scrub(string(stderr))
	d.OutOfMemory = l.OutOfMemory.regexp().Match(stderr)
	d.CompileError = l.SyntaxError.regexp().Match(stderr) || bytes.Contains(stderr, []byte(cannotCall))
	d.Summary = p.summarize(d.Stderr)
	d.Crashed, d.EndOfInput = d.Summary != "", l.EndOfInput.regexp().Match(stderr)
	return d
}

func compileMessage(stderr string) string {
	if _, refusal, ok := strings.Cut(stderr, cannotCall); ok {
		stderr = refusal
	}
	return strings.TrimSpace(stderr)
}

func (p *Program) summarize(stderr string) string {
	innermost := func(matches [][]string) []string {
		if p.lang.InnermostLast {
			slices.Reverse(matches)
		}
		return append(matches, []string{""})[0][1:]
	}
	groups := innermost(p.lang.Exception.regexp().FindAllStringSubmatch(stderr, -1))
	summary := strings.Join(slices.DeleteFunc(groups, func(group string) bool { return group == "" }), ": ")
	if summary == "" {
		return ""
	}
	if runes := []rune(summary); len(runes) > summaryLimit {
		summary = string(runes[:summaryLimit]) + "..."
	}
	if place := innermost(p.scrubber.place().FindAllStringSubmatch(stderr, -1)); len(place) > 0 {
		place = slices.DeleteFunc(place, func(group string) bool { return group == "" })
		if len(place) == 2 {
			if strings.Trim(place[0], "0123456789") == "" {
				slices.Reverse(place)
			}
			summary += " (" + place[0] + " line " + place[1] + ")"
		}
	}
	return summary
}

// scrubber makes what a tool or a runtime printed fit to show.
type scrubber struct {
	lang  *Language
	paths *strings.Replacer
	// folder matches the scratch folder before one of the author's files, and
	// place one of those files with a line number.
	folder, place func() *regexp.Regexp
	// unmap, where set, turns places in generated code into places in the source.
	unmap func(string) string
}

// scrubber hides the toolchain's folder and the private ones, which are in the cache.
func (j *job) scrubber(private []string) *scrubber {
	names := sync.OnceValue(func() string {
		var quoted []string
		for name := range maps.Keys(j.own) {
			quoted = append(quoted, regexp.QuoteMeta(strings.ToValidUTF8(name, "\uFFFD")))
			if j.lang.family().flatTraces {
				quoted = append(quoted, regexp.QuoteMeta(strings.ToValidUTF8(path.Base(name), "\uFFFD")))
			}
		}
		slices.SortFunc(quoted, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
		return "(" + strings.Join(quoted, "|") + ")"
	})
	var paths []string
	for _, folder := range private {
		paths = append(paths, folder+"/", "")
	}
	if root := j.install.Root; root != "/" && root != "/usr" {
		paths = append(paths, root+"/", "<"+j.lang.ID+">/")
	}
	return &scrubber{
		lang:  j.lang,
		paths: strings.NewReplacer(paths...),
		folder: sync.OnceValue(func() *regexp.Regexp {
			return regexp.MustCompile(`(?m)(^|[\s"'(])(?:(?:file://)?/(?:[^\s"'():]*?/)??|\./)` + names() + `([\s"':)]|$)`)
		}),
		place: sync.OnceValue(func() *regexp.Regexp {
			place := cmp.Or(string(j.lang.Place), `(?:^|[\s"'(/]){file}(?:", line |:){line}`)
			re, err := regexp.Compile(strings.NewReplacer("{file}", names(), "{line}", `(\d+)`).Replace(place))
			if err != nil { // A row's own, with a placeholder where no group can stand.
				return pattern("").regexp()
			}
			return re
		}),
	}
}

func (s *scrubber) scrub(text string) string {
	text = s.paths.Replace(text)
	if s.unmap != nil {
		text = s.unmap(text)
	}
	text = s.lang.Noise.regexp().ReplaceAllString(text, "")
	return s.folder().ReplaceAllString(text, "$1$2$3")
}
