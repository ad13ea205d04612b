package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
)

// TestGuides follows each guide in an empty folder. It runs each sh block, in which a line may
// end with "# exits N", and looks in its output for the lines of a text block that follows.
func TestGuides(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	exits := regexp.MustCompile(`(?m)^(.*) # exits (\d+)$`)
	// A board would not end, so here it only reads its flags.
	serves := regexp.MustCompile(`(?m)^gavel serve.*`)
	for _, name := range []string{"instructor", "setter", "host", "contestant"} {
		t.Run(name, func(t *testing.T) {
			guide, err := os.ReadFile("../../docs/guides/" + name + ".md")
			if err != nil {
				t.Fatal(err)
			}
			dir, output := t.TempDir(), ""
			for _, block := range regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$").FindAllStringSubmatch(string(guide), -1) {
				if block[1] == "sh" {
					script := exits.ReplaceAllString(serves.ReplaceAllString(block[2], "$0 --help"), `status=0; $1 || status=$$?; test $$status = $2`)
					sh := exec.Command("sh", "-ec", script)
					sh.Dir, sh.Env = dir, (&process{TB: t}).command().Env
					out, err := sh.CombinedOutput()
					if output = string(out); err != nil {
						t.Fatalf("%s\n%v:\n%s", block[2], err, out)
					}
					continue
				}
				rest, found := output, false
				for line := range strings.Lines(block[2]) {
					if _, rest, found = strings.Cut(rest, line); !found {
						t.Fatalf("no line %q in:\n%s", line, output)
					}
				}
			}
			if output == "" {
				t.Error("the guide has no commands")
			}
		})
	}
}
