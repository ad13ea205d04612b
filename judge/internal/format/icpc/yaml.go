package icpc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gavel/gavel/internal/lazy"
)

// words is a list of strings, or one string of them with spaces between.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	*w = words{}
	if node.Kind == yaml.ScalarNode {
		*w = append(*w, strings.Fields(node.Value)...)
		return nil
	}
	return node.Decode((*[]string)(w))
}

// date is a time that may stand in quotes.
type date time.Time

func (d *date) UnmarshalYAML(node *yaml.Node) error {
	unquoted := yaml.Node{Kind: yaml.ScalarNode, Value: node.Value}
	if unquoted.ShortTag() != "!!timestamp" {
		return fmt.Errorf("line %d: %.40q is not a date such as 2030-01-31", node.Line, node.Value)
	}
	return unquoted.Decode((*time.Time)(d))
}

// programArgs maps a program's name to its arguments, and "" to those for all.
type programArgs map[string]words

func (a *programArgs) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		var all words
		err := node.Decode(&all)
		*a = programArgs{"": all}
		return err
	}
	var byName map[string]words
	if err := node.Decode(&byName); err != nil {
		return err
	}
	*a = byName
	// The legacy format spells one pair as two keys.
	if name, flags := byName["name"], byName["flags"]; len(name) == 1 && flags != nil {
		*a = programArgs{name[0]: flags}
	} else if flags != nil && len(byName) == 1 {
		*a = programArgs{"": flags}
	}
	return nil
}

// of returns the arguments for the program at a path, named with or without its extension.
func (a programArgs) of(path string) []string {
	name := filepath.Base(path)
	for _, key := range []string{name, strings.TrimSuffix(name, filepath.Ext(name)), ""} {
		if args, ok := a[key]; ok {
			return args
		}
	}
	return nil
}

// otherKeys collects the keys of a map that its struct has no field for.
type otherKeys = map[string]yaml.Node

// decode reads a YAML file into settings, which stay as they are if it is missing.
func (l *loader) decode(name string, settings any) error {
	source, err := l.Text(name)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err = yaml.Unmarshal(substitute([]byte(source), l.constants), &document); err == nil {
		l.dropRepeatedKeys(name, &document)
		err = document.Decode(settings)
	}
	return l.yamlFault(name, err)
}

// dropRepeatedKeys keeps the last of each key, as the reference tool does. The
// scripts that generate packages append to these files.
func (l *loader) dropRepeatedKeys(name string, node *yaml.Node) {
	if node.Kind == yaml.MappingNode {
		last := map[string]*yaml.Node{}
		for pair := range slices.Chunk(node.Content, 2) {
			last[pair[0].Value] = pair[0]
		}
		var kept []*yaml.Node
		for pair := range slices.Chunk(node.Content, 2) {
			if key := pair[0]; key == last[key.Value] {
				kept = append(kept, pair...)
			} else {
				l.warn(name, "line %d: %q is ignored, because line %d sets it again", key.Line, key.Value, last[key.Value].Line)
			}
		}
		node.Content = kept
	}
	for _, below := range node.Content {
		l.dropRepeatedKeys(name, below)
	}
}

var (
	wrongType = lazy.Regexp("(?s)^(line \\d+): cannot unmarshal !!(\\w+)( `.*`)? into (.*)")
	// foundNames and neededNames put YAML's tags and Go's types in plain words.
	foundNames  = map[string]string{"str": "the text", "seq": "a list", "map": "a map"}
	neededNames = map[string]string{"float64": "a number", "string": "text", "[]string": "a list"}
	// syntaxHints has the usual cause of each of the parser's complaints.
	syntaxHints = map[string]string{
		"cannot start any token":         "indent with spaces, not tabs, and put quotes around a value that starts with a sign",
		"mapping values are not allowed": `put a plain space after each key's colon, and quotes around a value that holds ": "`,
		"UTF-8":                          "save the file as UTF-8",
	}
)

func (l *loader) yamlFault(name string, err error) error {
	if err == nil {
		return nil
	}
	what := strings.TrimPrefix(err.Error(), "yaml: ")
	if typeError, ok := errors.AsType[*yaml.TypeError](err); ok {
		what = typeError.Errors[0]
	}
	if m := wrongType().FindStringSubmatch(what); m != nil {
		return l.Fault(name, "", "%s: found %s%s, where %s is needed", m[1], cmp.Or(foundNames[m[2]], "the value"), m[3], cmp.Or(neededNames[m[4]], "a map"))
	}
	for complaint, hint := range syntaxHints {
		if strings.Contains(what, complaint) {
			return l.Fault(name, hint, "%s", what)
		}
	}
	return l.Fault(name, "", "%s", what)
}

// warnUnknown reports the keys that are not among those with no part in judging.
// They are no error, since each contest's tools add a few.
func (l *loader) warnUnknown(name string, others otherKeys, harmless string) {
	for _, key := range slices.Sorted(maps.Keys(others)) {
		if !slices.Contains(strings.Fields(harmless), key) {
			l.warn(name, "unknown key %q is ignored", key)
		}
	}
}

var constantSequence = lazy.Regexp(`\{\{\w+(\.\w+)?\}\}`)

// substitute replaces each {{name}} that is a constant.
func substitute(data []byte, constants map[string]string) []byte {
	if len(constants) == 0 {
		return data
	}
	return constantSequence().ReplaceAllFunc(data, func(sequence []byte) []byte {
		if value, ok := constants[string(sequence[2:len(sequence)-2])]; ok {
			return []byte(value)
		}
		return sequence
	})
}
