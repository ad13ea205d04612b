package toolchain

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
)

// rustScope is a place where functions may stand, and the path that leads into it.
type rustScope struct {
	path string
	code []byte
}

// findRustFunctions sets how each function is called, and how it takes its arguments.
func findRustFunctions(j *job) error {
	s, code := j.signature, j.code(j.entry)
	scopes := append(rustImpls(code, `Solution`, `Solution`), rustScope{"", code})
	if len(scopes) > 1 && !compiled(`\b(?:struct|enum|type)\s+Solution\b|\buse\s[^;]*\bSolution\s*[,;}]`).Match(code) {
		s.Declarations = "struct Solution;"
	}
	// A file that is no module, such as an earlier attempt, defines nothing.
	all := s.code
	s.code = bytes.Join(each.Map(each.Filter(j.sources(), func(name string) bool {
		module := regexp.MustCompile(`\bmod\s+` + wordPattern(stem(name), path.Base(path.Dir(name))) + `\s*;`)
		return name == j.entry || stem(name) == "lib" || module.Match(all)
	}), j.code), []byte("\n"))
	if s.Class {
		scopes = nil
		for _, class := range s.Functions[0].Names {
			scopes = append(scopes, rustImpls(code, class, `(?:[^{;]*\sfor\s+)?`+class+`\b[^{;]*`)...)
		}
	}
	err := s.find(func(f *function, name string) bool {
		if f.Constructor {
			name = "new"
		}
		return slices.ContainsFunc(scopes, func(scope rustScope) bool { return s.findInRust(f, name, scope) })
	})
	if scopes != nil && s.Class && s.Functions[0].Call == "" {
		return &CompileError{"no function named new was found in impl " + s.Functions[0].Name}
	}
	return err
}

// rustImpls returns the blocks of a type whose heading, after impl, matches the pattern.
func rustImpls(code []byte, name, heading string) (scopes []rustScope) {
	for _, impl := range regexp.MustCompile(`\bimpl\b\s*(?:<[^{;]*?>\s*)?`+heading+`\s*\{`).FindAllIndex(code, -1) {
		scopes = append(scopes, rustScope{name + "::", block(code, impl[1])})
	}
	return scopes
}

func (s *signature) findInRust(f *function, name string, scope rustScope) bool {
	match := outermost(scope.code, regexp.MustCompile(`\bfn\s+`+wordPattern(name)+`\s*(?:<[^(]*>)?\s*\(`))
	if match == nil {
		return false
	}
	params := parameters(scope.code[match[1]:])
	if f.Call = scope.path + name; compiled(`\bself\b`).MatchString(params[0]) {
		if params = params[1:]; !s.Class {
			f.Call = "(Solution {})." + name
		}
	}
	for i, text := range params[:min(len(params), len(f.Params))] {
		s.readRustParam(f.Params[i], text)
	}
	return true
}

// readRustParam notes a borrow, and a type that can stand for the problem's, such as a
// BTreeMap or a slice of &str.
func (s *signature) readRustParam(p *param, text string) {
	match := compiled(`(?s):\s*(&\s*(?:'\w+\s+)?(mut\b)?)?(.*)`).FindStringSubmatch(text)
	if match == nil {
		return
	}
	if match[2] != "" {
		p.Prefix = "&mut "
	} else if match[1] != "" {
		p.Prefix = "&"
	}
	bare := func(spelled string) string { return compiled(`\w+::|'\w+|\s`).ReplaceAllString(spelled, "") }
	own := compiled(`^\[(.*)\]$`).ReplaceAllString(bare(match[3]), "Vec<$1>")
	declared, _ := s.spell(s.Types, p.Shape) // The driver is made of the same, and reports an error.
	alike := compiled(`\w+`).ReplaceAllStringFunc(regexp.QuoteMeta(bare(declared)), func(word string) string {
		return `(?:` + word + rustAlternatives[word] + `)`
	})
	alike = compiled(`\(\?:Rc\)<\(\?:RefCell\)<(\(\?:\w+\))>>`).ReplaceAllString(alike, `(?:$0|Box<$1>)`)
	if own != bare(declared) && regexp.MustCompile(`^`+alike+`$`).MatchString(own) {
		p.Type = compiled(`\b(?:Hash|BTree)(?:Map|Set)\b|\bVecDeque\b`).ReplaceAllString(own, "std::collections::$0")
		p.Type = strings.ReplaceAll(p.Type, "Rc<RefCell<", "std::rc::Rc<std::cell::RefCell<")
	}
}

// rustAlternatives extend a pattern that matches the type.
var rustAlternatives = map[string]string{
	"i32": "|u32|usize", "i64": "|u64|usize", "String": "|&str", "Vec": "|VecDeque", "HashMap": "|BTreeMap", "HashSet": "|BTreeSet",
}
