package librarychecker

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/format/tree"
	"github.com/gavel/gavel/judge/internal/spec"
)

const (
	commonDir     = "common"
	graderDir     = "grader"
	paramsHeader  = "params.h"
	referenceName = "correct.cpp"
)

var identifier = lazy.Regexp(`^[A-Za-z_]\w*$`)

// writeParams makes params.h, which takes the place of any in the folder.
func (l *loader) writeParams() error {
	header := []byte{}
	for _, name := range slices.Sorted(maps.Keys(l.info.Params)) {
		var literal string
		switch value := l.info.Params[name].(type) {
		case int64:
			literal = fmt.Sprintf("(long long)%d", value)
		case float64:
			literal = fmt.Sprintf("%#.17g", value)
		case string:
			literal = `"` + value + `"`
		}
		if literal == "" || strings.ContainsAny(literal, "\r\n") || !identifier().MatchString(name) {
			return l.fault("a param has the name of a macro, and is a number or a string of one line", "params.%s cannot be defined in %s", name, paramsHeader)
		}
		header = fmt.Appendf(header, "#define %s %s\n", name, literal)
	}
	l.files[paramsHeader] = header
	return nil
}

// findCommon looks where the repository has it, two folders up, and nearer for a problem
// that has been copied out with it.
func (l *loader) findCommon() error {
	for _, up := range []string{"..", "../.."} {
		if dir := filepath.Join(l.Root, up, commonDir); files.IsDir(dir) {
			common, err := tree.Open(dir, filepath.Join(l.Shown, up, commonDir))
			l.common = &common
			return err
		}
	}
	return nil
}

// commonHeaders are those that only the common folder has.
var commonHeaders = []string{"testlib.h", "random.h", "fastio.h"}

// included reads a file by its name in a build: the problem's folder, with the headers
// of the common one inside it.
func (l *loader) included(name string) (data []byte, err error) {
	header, isCommon := strings.CutPrefix(name, commonDir+"/")
	switch known, ok := l.files[name]; {
	case ok:
		return known, nil
	case l.Has(name) && !l.IsDir(name):
		data, err = l.Bytes(name)
	case isCommon && l.common != nil && l.common.Has(header) && strings.HasPrefix(path.Ext(header), ".h"):
		data, err = l.common.Bytes(header)
	case isCommon && slices.Contains(commonHeaders, header):
		err = l.fault("keep the problem in its repository, or copy the repository's common folder into the problem's or beside it",
			"its programs include %s, and there is no %s", header, name)
	}
	l.files[name] = data
	return data, err
}

// program starts in the first of the sources.
func (l *loader) program(names ...string) (program spec.Program, err error) {
	var sources []spec.File
	for _, name := range names {
		if _, err := l.need(name); err != nil {
			return program, err
		}
		data, err := l.Bytes(name)
		if err != nil {
			return program, err
		}
		sources = append(sources, spec.File{Name: path.Clean(name), Data: data})
	}
	program = spec.Program{Path: filepath.Join(l.Root, names[0]), Entry: sources[0].Name, Files: sources}
	if path.Ext(names[0]) == ".cpp" {
		program.Language = "cpp"
		program.Files, err = tree.Includes{Dirs: []string{commonDir, graderDir}, Read: l.included}.With(sources...)
	}
	return program, err
}

func (l *loader) loadPrograms() error {
	checker, checkerErr := l.program(cmp.Or(l.info.Checker, "checker.cpp"))
	verifier, verifierErr := l.program(cmp.Or(l.info.Verifier, "verifier.cpp"))
	reference, referenceErr := l.program("sol/" + referenceName)
	l.problem.Task.Checkers = []spec.Checker{{Program: checker, Protocol: spec.Testlib}}
	l.problem.Validators, l.problem.Reference = []spec.Validator{{Program: verifier, Valid: []int{0}}}, &reference
	return cmp.Or(checkerErr, verifierErr, referenceErr)
}

type solution struct {
	Name, Expect string
	AllowWA      bool `toml:"allow_wa"`
	AllowRE      bool `toml:"allow_re"`
	AllowTLE     bool `toml:"allow_tle"`
	// Function builds it with the grader, which has the main.
	Function bool
	// Wrong is an old key that the repository's own tool passes over.
	Wrong bool
}

// folders names the heading in reports for each value of expect.
var folders = map[string]string{"": spec.Accepted, "AC": spec.Accepted, "WA": "wrong_answer", "TLE": "time_limit_exceeded", "RE": "run_time_error"}

// rule returns the solution's folder, and what it must get.
func (s solution) rule() (folder string, rule spec.Rule) {
	folder, rule.Permitted = folders[s.Expect], []spec.Verdict{spec.AC}
	allowed := map[spec.Verdict]bool{spec.WA: s.AllowWA, spec.TLE: s.AllowTLE, spec.RE: s.AllowRE}
	for _, verdict := range []spec.Verdict{spec.WA, spec.TLE, spec.RE} {
		if string(verdict) == s.Expect {
			rule.Required = []spec.Verdict{verdict}
		} else if !allowed[verdict] {
			continue
		}
		rule.Permitted = append(rule.Permitted, verdict)
	}
	switch {
	case s.Expect == "TLE":
		rule.Bound = spec.TooSlow
	case len(rule.Permitted) == 1:
		rule.Bound = spec.InTime
	case folder == spec.Accepted:
		folder = "may_fail"
	}
	rule.Submissions = folder + "/" + s.Name
	return folder, rule
}

func (l *loader) loadSolutions() error {
	p, solutions := l.problem, l.info.Solutions
	if !slices.ContainsFunc(solutions, func(s solution) bool { return s.Name == referenceName }) {
		solutions = slices.Insert(solutions, 0, solution{Name: referenceName})
	}
	var own []spec.Submission
	for _, s := range solutions {
		if s.Name == "" || folders[s.Expect] == "" {
			return l.fault(`each needs a name, and may expect "WA", "TLE" or "RE"`, "the solution %q has expect = %q", s.Name, s.Expect)
		}
		sources := []string{path.Join("sol", s.Name)}
		if s.Function {
			sources = slices.Insert(sources, 0, graderDir+"/grader.cpp")
		}
		program, err := l.program(sources...)
		if err != nil {
			return err
		}
		folder, rule := s.rule()
		rule.Entry = program.Entry
		p.Expectations.Rules = append(p.Expectations.Rules, rule)
		own = append(own, spec.Submission{Name: rule.Submissions, Submitter: rule.Submissions, Folder: folder, Files: program.Files, Language: program.Language})
	}
	slices.SortStableFunc(own, func(a, b spec.Submission) int { return strings.Compare(a.Folder, b.Folder) })
	p.SubmissionsDir, p.Submissions = filepath.Join(l.Root, "sol"), func() ([]spec.Submission, error) { return slices.Clone(own), nil }
	return nil
}
