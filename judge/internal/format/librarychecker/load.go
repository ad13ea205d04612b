// Package librarychecker reads a problem of the Library Checker: a folder with an
// info.toml, whose programs include headers from the repository's common folder.
package librarychecker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/judge/internal/format/tree"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

// InfoFile marks a folder as a problem.
const InfoFile = "info.toml"

const (
	hashFile = "hash.json"

	// A problem states neither of these limits.
	memoryLimit = 1 << 30
	outputLimit = 256 << 20

	maxCases = 10_000
)

var hints = spec.Hints{
	InvalidInput:   "the verifier exits with 0 for a valid input",
	RejectJunk:     "read the output through ouf, and quit with _wa for anything malformed",
	AddSubmissions: "add right and wrong solutions to sol/ and to [[solutions]]",
	SpeedUp:        "speed up the slowest correct solution, or add a larger case",
	SetTimeLimit:   "set timelimit = %g",
}

type info struct {
	Title, Forum      string
	TimeLimit         float64
	Checker, Verifier string
	Tests             []struct {
		Name   string
		Number int
	}
	Solutions []solution
	Params    map[string]any
}

type loader struct {
	tree.Tree
	problem *spec.Problem
	info    info
	// common is nil where there is no such folder above the problem's.
	common *tree.Tree
	// files has those that programs have been given, by their names in a build.
	files map[string][]byte
}

// Load reads the problem in dir. Messages call it shown. Every error is a *spec.Fault.
func Load(dir, shown string) (*spec.Problem, error) {
	t, err := tree.Open(dir, shown)
	if err != nil {
		return nil, err
	}
	l := &loader{Tree: t, problem: t.Problem(InfoFile, hints), files: map[string][]byte{}}
	for _, step := range []func() error{
		l.loadInfo, l.writeParams, l.findCommon, l.loadPrograms, l.loadTests, l.loadHashes, l.loadSolutions, l.loadStatement,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	l.problem.SharedCases, l.problem.TrustCases = true, true
	l.problem.Complete()
	return l.problem, nil
}

// fault is a mistake in info.toml.
func (l *loader) fault(hint, format string, args ...any) error {
	return l.Fault(InfoFile, hint, format, args...)
}

func (l *loader) loadInfo() error {
	if _, err := l.File(InfoFile); err != nil {
		return err
	}
	source, err := l.Text(InfoFile)
	if err != nil {
		return err
	}
	meta, err := toml.Decode(source, &l.info)
	if err != nil {
		return l.fault("", "%s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	for _, key := range meta.Undecoded() {
		l.problem.Warnings = append(l.problem.Warnings, l.fault("", "unknown key %q", key.String()).Error())
	}
	if len(l.info.Tests) == 0 {
		return l.fault("gavel reads an info.toml as a problem of the Library Checker", "there are no [[tests]]")
	} else if limit := l.info.TimeLimit; !(0.001 <= limit && limit <= time.Hour.Seconds()) {
		return l.fault("give it in seconds, such as timelimit = 5.0", "timelimit is missing, or is not from a millisecond to an hour")
	}
	l.problem.Title = cmp.Or(l.info.Title, l.Slug)
	l.problem.Limits = problem.Limits{Time: time.Duration(l.info.TimeLimit * float64(time.Second)).Round(time.Microsecond), Memory: memoryLimit, Output: outputLimit}
	return nil
}

func (l *loader) loadTests() error {
	seen := map[string]bool{}
	for _, t := range l.info.Tests {
		if t.Name == "" || t.Number < 0 || t.Number > maxCases-len(seen) {
			return l.fault(fmt.Sprintf("each needs a name and a number, and all may make up to %d cases", maxCases), "the test %q has number = %d", t.Name, t.Number)
		}
		source, stem := path.Join("gen", t.Name), strings.TrimSuffix(path.Base(t.Name), path.Ext(t.Name))
		var generator spec.Program
		var err error
		if path.Ext(t.Name) != ".in" {
			generator, err = l.program(source)
		}
		for i := 0; i < t.Number && err == nil; i++ {
			c := spec.Case{Settings: spec.Settings{Check: spec.Check{Kind: spec.Tokens}}}
			if c.Name, c.Sample = fmt.Sprintf("%s_%02d", stem, i), stem == "example"; seen[c.Name] {
				return l.fault("give each of the [[tests]] a name of its own", "two cases are named %q", c.Name)
			}
			if generator.Args = []string{strconv.Itoa(i)}; generator.Files != nil {
				// The hashes are of these very bytes.
				c.Input = spec.Input{Generate: new(generator), Binary: true}
			} else {
				c.Input.File, err = l.need(path.Join(path.Dir(source), c.Name+".in"))
			}
			l.problem.Cases, seen[c.Name] = append(l.problem.Cases, c), true
		}
		if err != nil {
			return err
		}
	}
	if len(seen) == 0 {
		return l.fault("give each of the [[tests]] a number", "there are no cases")
	}
	return nil
}

// need returns the real path of a file that info.toml calls for.
func (l *loader) need(name string) (string, error) {
	if filepath.IsLocal(name) && !l.Has(name) {
		return "", l.Fault(name, "restore it, or mend "+InfoFile, "is missing")
	}
	return l.File(name)
}

func (l *loader) loadHashes() error {
	if !l.Has(hashFile) {
		l.problem.NotRun = append(l.problem.NotRun, "the comparison with "+hashFile+" (there is no such file)")
		return nil
	}
	source, err := l.Text(hashFile)
	if err != nil {
		return err
	}
	var hashes map[string]string
	if err := json.Unmarshal([]byte(source), &hashes); err != nil {
		return l.Fault(hashFile, "write it again with the repository's generate.py --dev", "it is not a JSON object of names and hashes: %v", err)
	}
	sums := &spec.Checksums{File: hashFile, Inputs: map[string]string{}, Answers: map[string]string{}}
	for file, hash := range hashes {
		if name, ok := strings.CutSuffix(file, ".out"); ok {
			sums.Answers[name] = strings.ToLower(hash)
		} else {
			sums.Inputs[strings.TrimSuffix(file, ".in")] = strings.ToLower(hash)
		}
	}
	l.problem.Checksums = sums
	return nil
}
