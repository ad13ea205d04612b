package icpc

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/spec"
)

const dataDir = "data"

// folder is a folder of test data, as it lies on disk.
type folder struct {
	// name is its path in the package.
	name     string
	settings settings
	// configured says that it has a settings file of its own.
	configured bool
	entries    []dataEntry
}

// dataEntry is a case, named without extension, unless folder is set.
type dataEntry struct {
	name   string
	folder *folder
}

var plainName = lazy.Regexp(`^[a-zA-Z0-9_][a-zA-Z0-9_.-]*$`)

// scan reads a folder of test data and all below it, in the order of judging.
func (l *loader) scan(dir string, parent settings) (*folder, error) {
	file := l.First(path.Join(dir, groupFile), path.Join(dir, oldGroupFile))
	s, err := l.readSettings(file, parent)
	if err != nil {
		return nil, err
	}
	f := &folder{name: dir, settings: s, configured: file != ""}
	names, err := l.List(dir)
	for _, name := range names {
		extension := path.Ext(name)
		stem, isDir := strings.TrimSuffix(name, extension), extension != ".files" && l.IsDir(name)
		switch {
		case dir == dataDir && name != "data/sample" && name != "data/secret":
			l.noteStrayData(name)
		case (isDir || extension == ".in") && !l.pkg.Legacy && !plainName().MatchString(path.Base(name)):
			l.notRun(name, "the format does not allow its name")
		case isDir:
			below, err := l.scan(name, s)
			if err != nil {
				return nil, err
			}
			f.entries = append(f.entries, dataEntry{name, below})
		case extension == ".in":
			f.entries = append(f.entries, dataEntry{name: stem})
		case extension == ".ans" && !l.Has(stem+".in"):
			l.notRun(stem, "it has no .in file")
		}
	}
	slices.SortStableFunc(f.entries, func(a, b dataEntry) int { return strings.Compare(a.name, b.name) })
	return f, err
}

func (l *loader) noteStrayData(name string) {
	if path.Ext(name) == ".in" || l.IsDir(name) && testKinds[path.Base(name)] == "" {
		l.notRun(name, "it is in neither sample nor secret")
	}
}

func (l *loader) loadData() error {
	l.pkg.Scoring.Graded = l.pkg.Legacy
	root, err := l.scan(dataDir, settings{})
	if err != nil {
		return err
	}
	if l.groupsDone = []string{"sample"}; l.pkg.AnswerFiles && len(root.entries) > 1 {
		// Contestants send no answers to the samples, which only illustrate.
		root.entries = root.entries[1:]
	}
	if err := l.addGroup(&l.pkg.Data, root); err != nil {
		return err
	}
	if len(l.problem.Cases) == 0 {
		return l.Fault(dataDir, "put NAME.in and NAME.ans in data/secret", "the package has no test cases")
	}
	if !slices.ContainsFunc(root.entries, func(e dataEntry) bool { return e.name == "data/secret" }) {
		l.warn("data/secret", "is missing, so only the samples are judged")
	}
	// A program can print its arguments, so it gets only those that a sample shows.
	var args words
	if first := l.problem.Cases[0]; first.Sample {
		args = first.Settings.Args
	}
	for _, entry := range slices.Backward(root.entries) {
		if l.problem.Custom == nil {
			l.addCustom(entry.folder, args)
		}
	}
	return nil
}

// belowData turns a name in the package into that of a case or group.
func belowData(name string) string { return strings.TrimPrefix(strings.TrimPrefix(name, dataDir), "/") }

func (l *loader) addGroup(g *Group, f *folder) (err error) {
	g.Name = belowData(f.name)
	switch scoring := l.pkg.Scoring; {
	case scoring.Graded:
		err = l.configureGrader(g, f.settings)
	case scoring.Scored && strings.HasPrefix(g.Name, "secret"):
		err = l.configureAggregation(g, f.settings)
	}
	if err != nil {
		return err
	}
	if err := l.addMembers(g, f); err != nil {
		return err
	}
	l.groupsDone = append(l.groupsDone, g.Name)
	if groups := each.Count(g.Members, func(m Member) bool { return m.Group != nil }); g.Aggregation != "" && groups > 0 && g.hasCases() {
		return l.Fault(f.name, "put each case in a folder with a "+groupFile, "holds both groups and loose cases")
	}
	return nil
}

// addMembers adds what a folder holds. In the legacy format every folder is a
// group, and in 2025-09 only those that say so.
func (l *loader) addMembers(g *Group, f *folder) (err error) {
	for _, entry := range f.entries {
		switch {
		case entry.folder == nil:
			g.Members = append(g.Members, Member{Case: len(l.problem.Cases)})
			err = l.addCase(entry.name, g, f.settings)
		case l.pkg.Scoring.Graded || f.name == dataDir || entry.folder.configured:
			below := &Group{}
			if err = l.addGroup(below, entry.folder); len(below.Members) > 0 {
				g.Members = append(g.Members, Member{Group: below})
			}
		default:
			err = l.addMembers(g, entry.folder)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) addCase(name string, g *Group, parent settings) error {
	c, err := l.readCase(name, parent)
	if err != nil {
		return err
	}
	// An interactor's input is its secret, even in a sample.
	c.Sample = strings.HasPrefix(c.Name, "sample/") && !l.problem.Interactive && l.pkg.Passes == 0
	if l.pkg.Scoring.Scored {
		c.Group = g.Name
	}
	if l.Has(name + ".ans") {
		c.Expect.File, err = l.File(name + ".ans")
	} else if !l.problem.Interactive {
		err = l.Fault(name+".in", "add it, if only as an empty file", "has no %s.ans beside it", path.Base(name))
	}
	if err == nil && c.Sample {
		c.Display, err = l.display(name)
	}
	l.problem.Cases = append(l.problem.Cases, c)
	if err != nil || !c.Sample || l.pkg.Legacy || l.Has(name+".ans.statement") {
		return err
	}
	// The output that a statement shows must be one that is accepted.
	shown, err := l.File(l.First(name+".out", name+".ans"))
	l.problem.ValidatorTests = append(l.problem.ValidatorTests, spec.ValidatorTest{Case: c, Kind: spec.ValidOutput, Output: shown})
	return err
}

// testKinds has the folders under their names in 2025-09 and in its drafts.
var testKinds = map[string]spec.TestKind{
	"invalid_input": spec.InvalidInput, "invalid_inputs": spec.InvalidInput,
	"invalid_output": spec.InvalidOutput, "invalid_outputs": spec.InvalidOutput,
	"valid_output": spec.ValidOutput, "valid_outputs": spec.ValidOutput,
}

func (l *loader) loadTests() error {
	dirs, err := l.List(dataDir)
	for _, dir := range dirs {
		if kind := testKinds[path.Base(dir)]; kind != "" {
			f, err := l.scan(dir, settings{})
			if err == nil {
				err = l.addTests(kind, f)
			}
			if err != nil {
				return err
			}
		}
	}
	return err
}

func (l *loader) addTests(kind spec.TestKind, f *folder) (err error) {
	for _, entry := range f.entries {
		if entry.folder != nil {
			err = l.addTests(kind, entry.folder)
		} else {
			err = l.addTest(kind, entry.name, f.settings)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) addTest(kind spec.TestKind, name string, parent settings) error {
	c, err := l.readCase(name, parent)
	test := spec.ValidatorTest{Case: c, Kind: kind}
	if err == nil && kind != spec.InvalidInput {
		if c.Expect.File, err = l.File(name + ".ans"); err == nil {
			test.Output, err = l.File(name + ".out")
		}
	}
	l.problem.ValidatorTests = append(l.problem.ValidatorTests, test)
	return err
}

// addCustom lets an input of a contestant's be judged like the cases of any folder that
// takes it: the secret ones, whose constraints are the problem's, or else the samples.
func (l *loader) addCustom(f *folder, args words) {
	for _, entry := range f.entries {
		if entry.folder != nil {
			l.addCustom(entry.folder, args)
		}
	}
	if !slices.ContainsFunc(f.entries, func(e dataEntry) bool { return e.folder == nil }) {
		return
	}
	// Only where every case replaces them can a folder's settings be wrong by now.
	c, err := l.newCase(f.settings)
	if c.Settings.Args = args; err == nil && !slices.ContainsFunc(l.problem.Custom, func(other spec.Case) bool { return reflect.DeepEqual(c.ValidatorArgs, other.ValidatorArgs) }) {
		l.problem.Custom = append(l.problem.Custom, c)
	}
}
