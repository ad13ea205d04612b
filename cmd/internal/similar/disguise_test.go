package similar

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lex"
	"github.com/gavel/gavel/judge"
)

// Each built-in language has a program in the toolchain's tests. Its copy has other
// names throughout, and other comments, indents and line ends.
func TestRenamingCommentsAndLayoutHideNothingInAnyLanguage(t *testing.T) {
	paths, _ := filepath.Glob("../../../judge/internal/toolchain/languages/*/testdata/field.*")
	if len(paths) < 10 {
		t.Fatalf("found only %v", paths)
	}
	comments := map[string]string{"python": "#", "ruby": "#", "perl": "#", "bash": "#", "haskell": "--", "lua": "--", "lisp": ";", "prolog": "%", "ocaml": "(*"}
	for _, path := range paths {
		id := filepath.Base(filepath.Dir(filepath.Dir(path)))
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		comment := "// it's mine"
		if start, ok := comments[id]; ok {
			comment = start + " it's mine *)"
		}
		tokens, _ := lex.For(id).Tokens(string(source))
		var copied strings.Builder
		for i, token := range tokens {
			switch {
			case token.Class == lex.Name && len(token.Text) <= 2 && !strings.HasSuffix(tokens[max(i-1, 0)].Text, "\\"):
				fmt.Fprintf(&copied, "%szz", token.Text)
			case token.Class == lex.Space && strings.Contains(token.Text, "\n"):
				copied.WriteString(strings.Replace(token.Text, "\n", "\r\n\r\n"+comment+"\r\n", 1))
			default:
				copied.WriteString(token.Text)
			}
		}
		result := compare(t, Options{},
			Submission{Name: "a", Language: id, Files: []judge.File{{Data: source}}},
			Submission{Name: "b", Language: id, Files: []judge.File{{Data: []byte(copied.String())}}})
		if got := result.of("a", "b"); got.Similarity < 0.95 || len(got.Matches) == 0 {
			t.Errorf("%s: %v, with %d matches", id, got.Similarity, len(got.Matches))
		}
	}
}

// Each three programs solve the same task. The copy is the original with other names,
// layout and order of functions, and with dead statements. The other was written apart.
func TestDisguises(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/disguises.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for files := range slices.Chunk(archive.Files, 3) {
		result := compare(t, Options{}, each.Map(files, func(f txtar.File) Submission { return submission(f.Name, string(f.Data)) })...)
		copied, apart := result.of(files[0].Name, files[1].Name), result.of(files[0].Name, files[2].Name)
		t.Logf("%s: copy %v, other %v", files[0].Name, copied.Similarity, apart.Similarity)
		if copied.Similarity < 0.85 || apart.Similarity > 0.4 {
			t.Errorf("%s: the copy has %v, and the other %v", files[0].Name, copied.Similarity, apart.Similarity)
		}
	}
}
