package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
)

// TestSettingGuide follows docs/guides/setter.md. It runs each sh block, in which a line may
// end in "# exits N". The lines of a text block must be in the output of the block
// before it, in order, and a toml block must be part of a bundled problem.
func TestSettingGuide(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	const root = "../.."
	clone := t.TempDir()
	for _, dir := range []string{"cases", "reference", "submissions"} {
		if err := os.CopyFS(filepath.Join(clone, dir), os.DirFS(filepath.Join(root, dir))); err != nil {
			t.Fatal(err)
		}
	}
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	if err := os.WriteFile(filepath.Join(clone, "go.mod"), []byte(read("go.mod")), 0o644); err != nil {
		t.Fatal(err)
	}
	examples := read("cases/pair-sum/problem.toml") + read("cases/summit/problem.toml")
	exits := regexp.MustCompile(`(?m)^(.*) # exits (\d+)$`)

	var output string
	ran := 0
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$").FindAllStringSubmatch(read("docs/guides/setter.md"), -1) {
		switch kind, text := block[1], block[2]; kind {
		case "sh":
			sh := exec.Command("sh", "-ec", exits.ReplaceAllString(text, `status=0; $1 || status=$$?; test $$status = $2`))
			sh.Dir, sh.Env = clone, (&process{TB: t}).command().Env
			out, err := sh.CombinedOutput()
			if err != nil {
				t.Fatalf("%s\n%v:\n%s", text, err, out)
			}
			output = string(out)
			ran++
		case "text":
			rest, found := output, false
			for line := range strings.Lines(text) {
				if _, rest, found = strings.Cut(rest, line); !found {
					t.Fatalf("no line %q in:\n%s", line, output)
				}
			}
		case "toml":
			if !strings.Contains(examples, text) {
				t.Errorf("no example problem has:\n%s", text)
			}
		}
	}
	if ran == 0 {
		t.Error("the guide has no commands")
	}
}
