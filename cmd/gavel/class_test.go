package main

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
)

const classProblem = `
[[case]]
name = "small"
input = "1 2"
expect = 3
sample = true

[[case]]
name = "negative"
input = "-987654 2"
expect = -987652
`

func zipOf(t *testing.T, files map[string]string) string {
	t.Helper()
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for name, content := range files {
		w, err := z.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, content)
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// messyClass returns a Canvas export inside another zip, and each student's verdict
// under the name that a spreadsheet should show.
func messyClass(t *testing.T) (string, map[string]string) {
	const right = "print(sum(map(int, input().split())))\n"
	files := map[string]string{
		".DS_Store":                  "",
		"zoe\u0308_1_11_SUM.PY":      "\uFEFF" + strings.ReplaceAll(right, "\n", "\r\n"),
		"jos\x82_LATE_2_12_sum-1.py": right,
		"=1+1_3_13_sum.py":           "print(sum(map(int, input().split()))\n",
		"李_4_14_main-2.py":           "import adder\n",
		"李_4_15_adder-1.py":          right,
		"zipper_5_16_hw.zip":         zipOf(t, map[string]string{"hw/main.py": "import adder\n", "hw/adder.py": right, "__MACOSX/hw/._main.py": ""}),
		"writer_6_17_essay.pdf":      "",
	}
	want := map[string]string{"zoë": "AC", "josé": "AC", "'=1+1": "CE", "李": "AC", "zipper": "AC", "writer": "SKIP"}
	for i := range 8 {
		files[fmt.Sprintf("student%d_10%d_20%d_sum.py", i, i, i)] = "print(abs(sum(map(int, input().split()))))\n"
		want[fmt.Sprint("student", i)] = "WA"
	}
	return zipOf(t, map[string]string{"export/submissions.zip": zipOf(t, files)}), want
}

func TestClassFromZipToSpreadsheet(t *testing.T) {
	testenv.Need(t, "python3")
	dir := t.TempDir()
	class, want := messyClass(t)
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "class.zip"), []byte(class), 0o644), os.Mkdir(filepath.Join(dir, "sum"), 0o755),
		os.WriteFile(filepath.Join(dir, "sum", "problem.toml"), []byte(classProblem), 0o644)); err != nil {
		t.Fatal(err)
	}
	grade := exec.Command("gavel", "grade", "./sum", "class.zip", "-o", "grades.csv", "--feedback", "feedback")
	grade.Dir, grade.Env = dir, append(os.Environ(), "GAVEL_CACHE="+testenv.Cache(t))
	out, _ := grade.CombinedOutput()
	if grade.ProcessState.ExitCode() != 1 || !bytes.Contains(out, []byte(`8 fail 1 case, first "negative"`)) || !bytes.Contains(out, []byte("send the source file")) {
		t.Fatalf("%s:\n%s", grade.ProcessState, out)
	}
	checkGradebook(t, filepath.Join(dir, "grades.csv"), "\uFEFFproblem", want)

	feedback, err := os.ReadFile(filepath.Join(dir, "feedback", "student0.txt"))
	if text := string(feedback); !strings.Contains(text, "1 2") || !strings.Contains(text, "negative") || strings.Contains(text, "98765") {
		t.Errorf("feedback, %v:\n%s", err, feedback)
	}

	t.Run("LibreOffice", func(t *testing.T) {
		testenv.Need(t, "soffice")
		// It writes back what the cells show. With no import dialog it has to be told
		// of commas, quotes and UTF-8: 44,34,76.
		convert := exec.Command("soffice", "-env:UserInstallation=file://"+t.TempDir(), "--headless", "--infilter=CSV:44,34,76",
			"--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", "shown", "grades.csv")
		convert.Dir = dir
		if out, err := convert.CombinedOutput(); err != nil {
			t.Fatalf("%v:\n%s", err, out)
		}
		checkGradebook(t, filepath.Join(dir, "shown", "grades.csv"), "problem", want)
	})
}

func TestNamesInAnotherEncoding(t *testing.T) {
	testenv.Need(t, "python3")
	r := &process{TB: t, dir: t.TempDir()}
	const right = "print(sum(map(int, input().split())))\n"
	// These are Big5, in which the second byte of the first character is a backslash.
	class := zipOf(t, map[string]string{"\xb3\\\xa4p\xa9\xfa.py": right, "\xb3\\\xac\xfc\xac\xc2.py": right})
	if err := errors.Join(os.WriteFile(filepath.Join(r.dir, "class.zip"), []byte(class), 0o644),
		os.WriteFile(filepath.Join(r.dir, "problem.toml"), []byte(classProblem), 0o644)); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]string{
		"":                 `(?s)name their encoding, as in --encoding.*2 accepted`,
		"--encoding big5":  `(?s)ignored\n\n  許小明\.py .*許美玲\.py .*2 accepted`,
		"--encoding morse": `there is no encoding "morse"`,
	} {
		out, _ := r.command(strings.Fields("grade . class.zip " + flags)...).CombinedOutput()
		if !regexp.MustCompile(want).Match(out) {
			t.Errorf("with %q, want %s:\n%s", flags, want, out)
		}
	}
}

func checkGradebook(t *testing.T, path, firstCell string, want map[string]string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil || len(rows) != len(want)+1 || rows[0][0] != firstCell {
		t.Fatalf("%v:\n%s", err, data)
	}
	const verdict, submitter = 3, 6
	for _, row := range rows[1:] {
		if row[verdict] != want[row[submitter]] {
			t.Errorf("want %q: %q", want[row[submitter]], row)
		}
	}
}
