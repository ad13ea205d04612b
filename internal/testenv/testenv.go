// Package testenv lets tests say what they need of the machine.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test, or fails it where GAVEL_TEST_ALL=1 says that the machine
// has everything.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("GAVEL_TEST_ALL") == "1" {
		t.Fatalf("GAVEL_TEST_ALL is set, but: %s", why)
	}
	t.Skip(why)
}

// Need calls Missing unless every program is on PATH.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Missing(t, program+" is not installed")
		}
	}
}

// Cache returns a cache folder that all tests share, so that toolchains are
// prepared once. A test of caching itself needs a folder of its own.
func Cache(t testing.TB) string {
	t.Helper()
	if err := os.MkdirAll(CacheDir(), 0o700); err != nil {
		t.Fatal(err)
	}
	return CacheDir()
}

// CacheDir is where that folder is, for a TestMain.
func CacheDir() string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("gavel-test-cache-%d", os.Getuid()))
}
