package intake

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gavel/gavel/judge/internal/spec"
)

func TestLinksAndPipes(t *testing.T) {
	dir := tree{
		"answers.toml": "secret", "up/ada/main.py": "", "up/ada/util.py": "-> main.py",
		"up/bo.py": "-> ../answers.toml", "up/cy/main.py": "", "up/cy/data.txt": "-> ../../answers.toml", "up/cy/all": "-> ../..",
		"up/dee/main.py": "-> ../ada/main.py", "up/eve": "-> ..", "up/fay/main.py": "", "up/fay/d/loop": "-> ../d",
		"up/accepted/a.py": "-> ../../answers.toml", "up/gus_1_2_a.py": "-> ../answers.toml", "up/hal.zip": "-> ../answers.toml",
	}.write(t)
	for _, pipe := range []string{"up/ivy.py", "up/ivy.zip", "up/ada/pipe"} {
		if err := syscall.Mkfifo(filepath.Join(dir, pipe), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	const outside = "is a link that leads outside, or nowhere"
	expect(t, options, []string{filepath.Join(dir, "up")},
		"accepted/a.py (): it "+outside,
		"ada (ada): main.py util.py | ada/pipe: it is not a regular file",
		"bo.py (bo): it "+outside,
		"cy (cy): main.py | cy/all: it "+outside+" | cy/data.txt: it "+outside,
		"dee (dee): it holds main.py, which "+outside,
		"eve (eve): it "+outside,
		"fay (fay): it has folders nested more than 32 deep, or a link in a loop",
		"gus_1_2_a.py (gus): it holds a.py, which "+outside,
		"hal.zip (hal): it "+outside,
		"ivy.py (ivy): it is not a regular file",
		"ivy.zip (ivy): it is not a regular file")
	expect(t, options, []string{filepath.Join(dir, "up/ivy.zip")}, "ivy.zip (ivy): it is not a regular file")
}

// A shell's up/* hands over each student's entry as a path of its own.
func TestAPathThatIsALink(t *testing.T) {
	t.Chdir(tree{"answers.toml": "secret", "real.py": "", "up/ada.py": "-> ../answers.toml", "up/bo.py": "-> ../real.py"}.write(t))
	expect(t, options, []string{"up/ada.py", "up/bo.py"},
		"ada.py (ada): it is a link to a file of another kind", "bo.py (bo): bo.py")
}

func TestOneBadEntryCostsNobodyElse(t *testing.T) {
	deep := named("main.py").zip()
	for range 4 {
		deep = tree{"z.zip": deep}.zip()
	}
	class := named("ada.py", "../ada.py", "ada/../../x.py", "bo.py", "./bo.py").with("cy.py", "PAYLOAD").with("dee.zip", deep).zip()
	dir := tree{"class.zip": strings.Replace(class, "PAYLOAD", "DAMAGED", 1)}.write(t)
	expect(t, options, []string{filepath.Join(dir, "class.zip")},
		"ada.py (ada): ada.py",
		`ada∕‥∕‥∕x.py (ada∕‥∕‥∕x): it has ".." in its path`,
		"bo.py (bo): it is in the zip more than once",
		"bo.py (bo): it is in the zip more than once",
		"cy.py (cy): it is damaged in the zip",
		"dee.zip (dee): it has zips nested more than 3 deep",
		`‥∕ada.py (‥∕ada): it has ".." in its path`)
}

var small = limits{files: 2, entries: 5, bytes: 1 << 20, zipped: 2 << 20, submissions: 6, allEntries: 40, allBytes: 2 << 20, allZipped: 8 << 20}

func TestLimitsOnOneSubmission(t *testing.T) {
	mib := strings.Repeat("x", 1<<20)
	dir := named("many/a.py", "many/b.py", "many/c.py", "big/a.py", "wide/1/", "wide/2/", "wide/3/", "wide/4/", "wide/5/", "wide/6/").
		with("big/out.txt", mib).with("fits/a.py", mib).with("fits/talk.mp4", mib).with("huge.zip", mib+mib+"x").write(t)
	found, err := (&reader{Options: options, limit: small}).read([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	compare(t, found.Submissions,
		"big (big): it is over the limit of 1 MiB; its largest file is out.txt",
		"fits (fits): a.py | fits/talk.mp4: it is a picture or a video, not a program",
		"huge.zip (huge): it is a zip of more than 2 MiB",
		"many (many): it has 3 files; the limit is 2",
		"wide (wide): it has more than 5 files and folders")
}

func students(n int, content string) tree {
	files := tree{}
	for i := range n {
		files[fmt.Sprintf("student%d_%d_%d_main.py", i, i, i)] = content
	}
	return files
}

func TestFaults(t *testing.T) {
	for want, path := range map[string]string{
		"does not exist":          filepath.Join(t.TempDir(), "nothing"),
		"is not a zip":            filepath.Join(named("a.zip").write(t), "a.zip"),
		"more than 6 submissions": students(7, "").writeZip(t),
		"more than 2 MiB":         students(3, strings.Repeat("x", 1<<20)).writeZip(t),
		"41 entries":              students(41, "").writeZip(t),
		"more than 40 files":      students(41, "").write(t),
	} {
		_, err := (&reader{Options: options, limit: small}).read([]string{path})
		if fault := new(spec.Fault); !errors.As(err, &fault) || fault.Where != path || !strings.Contains(fault.What, want) {
			t.Errorf("got %v, want a fault with %q", err, want)
		}
	}
}

func BenchmarkTenThousandStudents(b *testing.B) {
	path := students(10_000, "print(1)").writeZip(b)
	for b.Loop() {
		if found, err := Read([]string{path}, options); len(found.Submissions) != 10_000 {
			b.Fatal(len(found.Submissions), err)
		}
	}
}
