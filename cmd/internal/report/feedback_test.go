package report

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func feedbackFiles(t *testing.T, dir string, r *Report) map[string]string {
	t.Helper()
	if err := Feedback(dir, r); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		data, err := os.ReadFile(filepath.Join(dir, e.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[e.Name()] = string(data)
	}
	return files
}

func TestFeedback(t *testing.T) {
	r := reportOn(append(smallClass().Results, pupil("maze", "bo", ".R-"))...)
	r.Results[1].Message = "a remark on SECRET"
	files := feedbackFiles(t, filepath.Join(t.TempDir(), "new", "folder"), r)
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		all.WriteString("-- " + name + " --\n" + files[name])
	}
	if strings.Contains(all.String(), "SECRET") {
		t.Error("feedback gives a hidden case away")
	}
	golden(t, "class/feedback", all.String())
}

func TestFeedbackStaysText(t *testing.T) {
	for name, text := range feedbackFiles(t, t.TempDir(), hostileReport()) {
		if strings.ContainsAny(name+text, "\x1b\x00") || !strings.Contains(text, `\x1b[2J`) {
			t.Errorf("%q: %q", name, text)
		}
	}
}

func TestFeedbackFileNames(t *testing.T) {
	want := map[string]string{}
	r := &Report{}
	for _, c := range [][2]string{
		{"Ada", "Ada.txt"}, {"ada", "ada-2.txt"}, {"../ada", "ada-3.txt"}, {"ada-2", "ada-2-2.txt"}, {"Zoë O'Example", "Zoë_O_Example.txt"},
		{"..", "_.txt"}, {"-rf $(x)", "rf_x.txt"}, {"NUL", "_NUL.txt"}, {"x" + strings.Repeat("é", 200), "x" + strings.Repeat("é", 59) + ".txt"},
	} {
		r.Results = append(r.Results, pupil("sum", c[0], "."))
		want[c[1]] = "Feedback for " + c[0] + "\n"
	}
	files := feedbackFiles(t, t.TempDir(), r)
	for name, heading := range want {
		if !strings.HasPrefix(files[name], heading) {
			t.Errorf("no %s for %q among %q", name, heading, slices.Sorted(maps.Keys(files)))
		}
	}
}

func TestFeedbackGetsTheGroupOfItsFolder(t *testing.T) {
	dir := t.TempDir()
	groups, _ := os.Getgroups()
	other := slices.IndexFunc(append(groups, 1), func(group int) bool { return group != os.Getegid() && os.Chown(dir, -1, group) == nil })
	if other < 0 || os.Chmod(dir, os.ModeSetgid|0o770) != nil {
		t.Skip("this user has only one group")
	}
	feedbackFiles(t, dir, reportOn(pupil("sum", "ada", ".")))
	info, err := os.Stat(filepath.Join(dir, "ada.txt"))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := int(info.Sys().(*syscall.Stat_t).Gid), append(groups, 1)[other]; got != want {
		t.Errorf("the file has group %d, and its folder %d", got, want)
	}
}
