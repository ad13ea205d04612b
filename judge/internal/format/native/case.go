package native

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

var inputKeys = []string{"input", "args", "input_file", "generate", "random"}

// variant is one of the inputs of a [[case]], with what tells it from the others.
type variant struct {
	suffix string
	input  spec.Input
}

func (t table) readCases() {
	p, before := t.p, t.faultCount()
	tables := t.sections("case")
	if len(tables) == 0 && t.faultCount() == before {
		t.fail("", "add a [[case]] with a name and an input", "the problem has no cases")
	}
	if t.tooManyCases(countCases(tables)) {
		return
	}
	p.Cases = make([]spec.Case, 0, len(tables))
	taken, served := make(map[string]bool, cap(p.Cases)), map[string]bool{}
	unscored, auto := 0, false
	for _, c := range tables {
		shared := c.readCase(taken)
		if t.tooManyCases(len(p.Cases)) {
			return
		}
		for _, name := range shared.Groups {
			served[name] = true
		}
		if auto = auto || shared.AutoGroups; t.groups != nil && shared.Groups == nil && !shared.AutoGroups && !shared.Sample {
			unscored++
		}
	}
	for _, g := range t.groups {
		if !served[g.Name] && !auto && g.Name != "" {
			t.groupTables[g.Name].fail("", fmt.Sprintf("add group = %.100q to a case, or remove the group", g.Name), "the group has no cases")
		}
	}
	if t.weighted && t.faultCount() == before && slices.Max(t.weights) == 0 {
		t.fail("", "give some case points above 0", "no case has any points")
	}
	if unscored > 0 {
		t.warn("cases that are in no group earn no points, and there are %d besides the samples", unscored)
	}
}

// countCases counts without making any. A glob counts as one, and so does a count
// that is a mistake of its own.
func countCases(tables []table) (total int) {
	for _, c := range tables {
		random, _ := c.values["random"].(map[string]any)
		if count, ok := value.WholeNumber(random["count"]); ok && 1 < count && count <= maxCases {
			total += int(count) - 1
		}
	}
	return total + len(tables)
}

func (t table) tooManyCases(n int) bool {
	if n > maxCases {
		t.fail("", "put several small inputs in one case", "the problem has more cases than the limit of %d", maxCases)
	}
	return n > maxCases
}

// readCase adds the cases of one [[case]], and returns what they have in common.
func (t table) readCase(taken map[string]bool) spec.Case {
	t.rejectUnknown("[[case]]")
	about := problem.Case{Sample: t.flag("sample"), Note: t.text("note")}
	groups, auto := t.readMembership()
	if len(groups) > 0 {
		about.Group = groups[0]
	}
	var expect *spec.Answer
	if t.has("expect") {
		expect = t.task.readExpect(t)
	}
	binary := t.flag("binary")
	if binary && !t.task.refuses(t, "binary") && (t.has("args") || t.has("random")) {
		t.fail("binary", "remove it", binaryFault)
	}
	shared, weight := t.readRun(expect), t.readWeight(groups, auto)
	shared.Case, shared.Groups, shared.AutoGroups = about, groups, auto
	variants, name := t.readInput(binary, groups)
	// Not after its arguments, since contestants see the names of hidden cases.
	if name == "" && !t.has("name") && (t.has("argv") || t.has("files")) {
		name = strings.Replace(t.place, " number", "", 1)
	}
	if !t.has("name") {
		name = t.task.caseName(t, name)
	}
	if t.has("name") || name == "" {
		name = t.uniqueName(map[string]bool{})
	}
	nameWith := caseNamer(name)
	for _, v := range variants {
		c := shared
		c.Input = v.input
		switch c.Input.Binary = binary || v.input.Binary; {
		case v.suffix == "":
			c.Name = nameWith("")
		case v.input.File != "" && !t.has("name"):
			c.Name = caseNamer(filepath.Join(name, v.suffix))("")
		default:
			c.Name = nameWith("-" + v.suffix)
		}
		if name != "" {
			t.claim(c.Name, taken)
		}
		t.p.Cases, t.weights = append(t.p.Cases, c), append(t.weights, weight)
	}
	t.task.readAnswers(t, t.p.Cases[len(t.p.Cases)-len(variants):])
	if len(variants) == 0 {
		t.claim(name, taken)
	}
	return shared
}

// caseNamer returns a function that adds a suffix to a name. Every report shows names,
// so it cuts a very long one short, with a checksum to tell it from others.
func caseNamer(name string) func(suffix string) string {
	start, sum := name[:min(len(name), maxCaseName)], crc32.ChecksumIEEE([]byte(name))
	return func(suffix string) string {
		if len(name)+len(suffix) <= maxCaseName {
			return name + suffix
		}
		return fmt.Sprintf("%.100s…%08x", start+suffix, crc32.Update(sum, crc32.IEEETable, []byte(suffix)))
	}
}

// readInput also returns the name of a case that has none, where one suggests itself.
func (t table) readInput(binary bool, groups []string) (variants []variant, name string) {
	var given []string
	for _, key := range inputKeys {
		if t.has(key) {
			given = append(given, key)
		}
	}
	if given == nil && t.task.implicitArgs(t) {
		given = []string{"args"}
	}
	hint := "give exactly one of input, args, input_file, generate and random"
	switch {
	case len(given) == 0 && t.p.Task.Signature == nil && (t.has("argv") || t.has("files")):
		// There is no text to hold against the parameters.
		return []variant{{input: spec.Input{Binary: true}}}, ""
	case len(given) == 0:
		t.fail("", hint, "the case has no input")
		return nil, ""
	case len(given) > 1:
		t.fail("", hint, "the case has more than one input: %s", strings.Join(given, " and "))
		return nil, ""
	}
	switch given[0] {
	case "input":
		return []variant{{input: spec.Input{Text: t.readInputText(binary)}}}, ""
	case "args":
		return []variant{{input: spec.Input{Text: t.task.readArgs(t)}}}, ""
	case "input_file":
		return t.readInputFiles()
	case "generate":
		line, _ := t.values["generate"].(string)
		return []variant{{input: spec.Input{Generate: t.command("generate")}}}, line
	}
	return t.readRandom(t.limitsOf(groups)), "random"
}

const (
	inputHint   = "mend the input, or the [[param]] that it breaks"
	binaryFault = "applies only to bytes for stdin, not to values of parameters"
)

func (t table) readInputText(binary bool) string {
	if t.task.refuses(t, "input") {
		return ""
	}
	before := t.faultCount()
	input := t.label("input")
	if binary || t.faultCount() > before {
		return input
	}
	if strings.ContainsAny(input, "\r\ufeff") {
		input = string(text.Clean([]byte(input)))
	}
	if input != "" && !strings.HasSuffix(input, "\n") {
		input += "\n"
	}
	if inputs := t.p.Inputs; inputs != nil && inputs.Describes() {
		if _, err := value.ParseAndCheck(inputs, []byte(input)); err != nil {
			t.badInput("input", err)
		}
	}
	return input
}

func (t table) readInputFiles() (variants []variant, name string) {
	path, ok := t.path("input_file")
	if !ok {
		return nil, cmp.Or(path, "input_file")
	}
	info, err := os.Stat(t.resolve(path))
	wild := strings.IndexAny(path, globCharacters)
	switch {
	case err == nil && info.Mode().IsRegular():
		return []variant{{input: spec.Input{File: t.resolve(path)}}}, path
	case err == nil:
		t.fail("input_file", fmt.Sprintf("for the files of a folder write %q", filepath.Join(path, "*.in")), "%q is not a regular file", path)
		return nil, path
	case wild < 0:
		t.missing("input_file", path, err)
		return nil, path
	}
	matches, err := t.glob(path)
	if err != nil {
		t.fail("input_file", "a glob may have *, ? and [a-z]", "%s: %v", value.Quote(path), err)
		return nil, path
	}
	if len(matches) == 0 {
		t.fail("input_file", "paths are relative to problem.toml, and * does not reach into folders", "no file matches %.200q", path)
		return nil, path
	}
	folder := filepath.Dir(path[:wild+1])
	for _, match := range matches {
		below, _ := filepath.Rel(t.resolve(folder), match) // both are absolute
		variants = append(variants, variant{strings.ToValidUTF8(below, "\ufffd"), spec.Input{File: match}})
	}
	return variants, folder
}

// readRandom draws within the limits, if there are any.
func (t table) readRandom(limits value.Inputs) []variant {
	values, ok := t.values["random"].(map[string]any)
	if !ok {
		t.mismatch("random", "a table", "{ count = 20, seed = 1 }")
		return nil
	}
	r := table{t.loader, t.place + ": random", values}
	r.rejectUnknown("random")
	count := r.integer("count", 1, 1, maxCases)
	draw := value.Draw{
		Version: value.DrawVersion,
		Seed:    r.integer("seed", 1, math.MinInt64, math.MaxInt64),
		Max:     r.choice("size", "small", "max") == "max",
	}
	if t.p.Inputs == nil {
		return nil
	}
	draw.Callee, _ = t.values["function"].(string)
	if !t.p.Inputs.HasParams() {
		t.fail("random", "declare the input with [[param]], or use generate", "there are no parameters to draw from")
		return nil
	}
	if err := cmp.Or(limits, t.p.Inputs).CheckDrawSize(draw); err != nil {
		t.fail("random", "lower the bounds, or use generate", "%v", err)
		return nil
	}
	variants := make([]variant, count)
	for i := range variants {
		one := draw
		one.Index = i
		variants[i].input = spec.Input{Random: &one, Limits: limits}
		if count > 1 {
			variants[i].suffix = fmt.Sprint(i + 1)
		}
	}
	return variants
}
