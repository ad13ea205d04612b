package icpc

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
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

var goType = regexp.MustCompile("cannot unmarshal !!(\\w+)( `.*`)? into .*")

// decode reads a YAML file into settings, which stay as they are if it is missing.
func (l *loader) decode(name string, settings any) error {
	source, err := l.text(name)
	if err != nil {
		return err
	}
	return l.yamlFault(name, yaml.Unmarshal(substitute([]byte(source), l.pkg.Constants), settings))
}

func (l *loader) yamlFault(name string, err error) error {
	if err == nil {
		return nil
	}
	what := strings.TrimPrefix(err.Error(), "yaml: ")
	if typeError, ok := errors.AsType[*yaml.TypeError](err); ok {
		what = goType.ReplaceAllString(typeError.Errors[0], "the value$2 is of the wrong type")
	}
	return l.fault(name, "", "%s", what)
}

// warnUnknown reports the keys that are not among those with no part in judging.
// They are no error, since each contest's tools add a few.
func (l *loader) warnUnknown(name string, others otherKeys, harmless string) {
	for _, key := range slices.Sorted(maps.Keys(others)) {
		if !slices.Contains(strings.Fields(harmless), key) {
			l.problem.Warnings = append(l.problem.Warnings, fmt.Sprintf("%s: unknown key %q is ignored", filepath.Join(l.shown, name), key))
		}
	}
}

var constantSequence = regexp.MustCompile(`\{\{\w+(\.\w+)?\}\}`)

// substitute replaces each {{name}} that is a constant.
func substitute(data []byte, constants map[string]string) []byte {
	if len(constants) == 0 {
		return data
	}
	return constantSequence.ReplaceAllFunc(data, func(sequence []byte) []byte {
		if value, ok := constants[string(sequence[2:len(sequence)-2])]; ok {
			return []byte(value)
		}
		return sequence
	})
}
