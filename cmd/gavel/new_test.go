package main

import (
	"strings"
	"testing"
)

// The conformance test of package judge grades every language's example.
func TestNewWritesAProblemThatItsSolutionPasses(t *testing.T) {
	t.Parallel()
	for _, style := range []string{"stdio", "function"} {
		r := &process{TB: t, dir: t.TempDir()}
		out, err := r.command("new", "p", "--lang", "go", "--style", style).CombinedOutput()
		if err == nil {
			out, err = r.command("grade").CombinedOutput()
		}
		if err != nil || !strings.Contains(string(out), "1 accepted") {
			t.Errorf("%s: %v:\n%s", style, err, out)
		}
	}
}
