package files

import (
	"errors"
	"os"
	"testing"
)

func TestExistsAndIsDir(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("file", nil, 0o600), os.Symlink(".", "link"), os.Symlink("absent", "broken")); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string][2]bool{
		".": {true, true}, "link": {true, true}, "file": {true, false},
		"absent": {}, "broken": {}, "file/below": {},
	} {
		if got := [2]bool{Exists(path), IsDir(path)}; got != want {
			t.Errorf("%s: exists and is a folder: got %v, want %v", path, got, want)
		}
	}
}
