package intake

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/unicode/norm"
)

const sendSource = "send the source file itself, as your code editor saves it"

var layouts = []struct {
	name  string
	files tree
	want  []string
}{
	{"files", named("ada.py", "BO.PY", "cy.part1.py", "Zoe\u0308.py", "notes.txt", "dee", "eve.tar.gz"), []string{
		"BO.PY (BO): BO.PY",
		"Zoë.py (Zoë): Zoë.py",
		"ada.py (ada): ada.py",
		"cy.part1.py (cy): cy.part1.py",
		"dee (dee): it has no extension to tell its language by: " + addExtension,
		"eve.tar.gz (eve): it is an archive, but not a zip: send a .zip, or the source files themselves",
		"notes.txt (notes): it is not a program in a known language: " + addExtension}},
	{"junk", named("ada.py", ".ada.py.swp", "ada.py~", "#ada.py#", ".#ada.py", "._ada.py", ".DS_Store", "Ada.class", "4913",
		"__MACOSX/x.py", ".git/hooks/x.py", "env/pyvenv.cfg", "env/lib/x.py", "bo/main.py", "bo/pyvenv.cfg",
		"bo/__pycache__/main.pyc", "bo/node_modules/x/y.py", "bo/venv/x.py", "bo/out/CMakeCache.txt", "bo/out/id/x.cpp"), []string{
		"ada.py (ada): ada.py",
		"bo (bo): main.py pyvenv.cfg | bo/out: it is a virtual environment or a build folder"}},
	{"one student's program and script", named("ada/day.py", "ada/run.sh", "ada/plot.rb", "ada/.env.sh"), []string{
		"ada (ada): day.py plot.rb run.sh"}},
	{"a script beside the class", named("class/ada.rb", "class/bo.rb", "grade.sh"), []string{
		"ada.rb (ada): ada.rb",
		"bo.rb (bo): bo.rb",
		"grade.sh (grade): grade.sh"}},
	{"a folder per student", named("ada/main.py", "ada/lib/util.py", "ada/data.txt", "ada/report.pdf",
		"bo.b/project/src/Main.java", "cy/", "dee/essay.docx", "eve/main.txt"), []string{
		"ada (ada): data.txt lib/util.py main.py | ada/report.pdf: it is a document, not a program",
		"bo.b (bo.b): Main.java",
		"cy (cy): it is empty",
		"dee (dee): it holds essay.docx, which is a document, not a program: " + sendSource,
		"eve (eve): it holds main.txt, which is not a program in a known language: " + addExtension}},
	{"a zip per student", tree{
		"ada.zip": named("hw/main.py", "hw/util.py", "__MACOSX/hw/._main.py").zip(), "bo.ZIP": "no zip",
		"cy/main.py": "main.py", "cy/same.zip": named("main.py", "util.py").zip(),
		"dee/main.py": "new", "dee/old.zip": named("main.py").zip()}, []string{
		"ada.zip (ada): main.py util.py",
		"bo.ZIP (bo): it is not a zip, or is damaged or cut short",
		"cy (cy): main.py util.py",
		"dee (dee): it holds two different files named main.py"}},
	{"Canvas", named("ada_101_9001_sol.py", "bo_LATE_102_9002_Main-1.java", "bo_LATE_102_9003_Util-12.java", "bo_LATE_102_9004_notes.pdf",
		"cy_103_999_sol.py", "cy_103_1000_sol-1.py", "cy_103_1001_data.txt", "de_la_dee_late_104_9005_sol.txt",
		"eve_105_9006_a_1_2_b.py", "eve_106_9007_sol.py", "gus_LATE_108_text.html").with("fay_107_9008_hw-2.zip", named("hw/main.py", "hw/x.py").zip()), []string{
		"ada_101_9001_sol.py (ada): sol.py",
		"bo_102 (bo): Main.java Util.java | bo_LATE_102_9004_notes.pdf: it is a document, not a program",
		"cy_103_1000_sol-1.py (cy): data.txt sol.py | cy_103_999_sol.py: it was replaced by cy_103_1000_sol-1.py",
		"de_la_dee_late_104_9005_sol.txt (de_la_dee): it is not a program in a known language: " + addExtension,
		"eve_105_9006_a_1_2_b.py (eve_105): a_1_2_b.py",
		"eve_106_9007_sol.py (eve_106): sol.py",
		"fay_107_9008_hw-2.zip (fay): main.py x.py",
		"gus_LATE_108_text.html (gus): it is not a program in a known language"}},
	{"Canvas, anonymous", named("anon_aB3xZ_9001_main.py", "LATE_anon_aB3xZ_9002_util.py", "anon_12345_9003_sol.py", "anon_Qq7Rr_text.html"), []string{
		"anon_12345_9003_sol.py (anon_12345): sol.py",
		"anon_Qq7Rr_text.html (anon_Qq7Rr): it is not a program in a known language",
		"anon_aB3xZ (anon_aB3xZ): main.py util.py"}},
	{"Canvas, numbered files", named("ada_101_9001_main-2.py", "ada_101_9002_data-1.txt", "ada_101_9003_data-2.txt", "ada_101_9004_day-7.csv",
		"bo_102_9005_part-1.cpp", "bo_102_9006_part-2.cpp"), []string{
		"ada_101_9001_main-2.py (ada): data-1.txt data-2.txt day-7.csv day.csv main.py",
		"bo_102 (bo): part-1.cpp part-2.cpp"}},
	{"Canvas, no program", named("ada_101_9001_Main.class", "bo_102_9002_notes.md", "bo_102_9003_sum.py-1.docx", "cy_103_9004_sum.py.txt", "._cy_103_9004_sum.py.txt"), []string{
		"ada_101_9001_Main.class (ada): it is a compiled file, not source code: " + sendSource,
		"bo_102_9003_sum.py-1.docx (bo): it is a document, not a program: " + sendSource + " | bo_102_9002_notes.md: it is not a program in a known language",
		"cy_103_9004_sum.py.txt (cy): it ends in .txt, so it is not a program: rename it to sum.py and send that"}},
	{"Blackboard", named("Lab_1_900123_attempt_2026-11-05-10-00-00_main.py", "Lab_1_900123_attempt_2026-11-05-10-00-00_util.py", "Lab_1_900123_attempt_2026-11-05-10-00-00.txt",
		"Lab_1_bo_b_attempt_2026-11-04-09-00-00_old.py", "Lab_1_bo_b_attempt_2026-11-04-09-00-00.txt", "Lab_1_bo_b_attempt_2026-11-05-09-00-00_new-1.py",
		"Lab_1_bo_b_attempt_2026-11-06-09-00-00_essay.pdf", "Lab_1_cy_attempt_2026-11-05-11-00-00.txt"), []string{
		"Lab_1_900123 (900123): main.py util.py",
		"Lab_1_bo_b_attempt_2026-11-05-09-00-00_new-1.py (bo_b): new-1.py | Lab_1_bo_b_attempt_2026-11-04-09-00-00_old.py: it is from another attempt" +
			" | Lab_1_bo_b_attempt_2026-11-06-09-00-00_essay.pdf: it is from another attempt",
		"Lab_1_cy_attempt_2026-11-05-11-00-00.txt (cy): it is only a receipt: no file was handed in"}},
	{"what to send instead", named("ada.py.txt", "bo.ipynb", "cy.docx", "dee/README.md", "dee/notes.txt", "dee/sum.py.txt", "eve/Main.class", "fay.py", "fay.pdf"), []string{
		"ada.py.txt (ada): it ends in .txt, so it is not a program: rename it to ada.py and send that",
		"bo.ipynb (bo): it is a notebook, not a program: export its code as bo.py and send that",
		"cy.docx (cy): it is a document, not a program: " + sendSource,
		"dee (dee): it holds sum.py.txt, which ends in .txt, so it is not a program: rename it to sum.py and send that",
		"eve (eve): it holds Main.class, which is a compiled file, not source code: " + sendSource,
		"fay.py (fay): fay.py | fay.pdf: it is a document, not a program"}},
	{"dates", named("ada_2026_01_15.py", "ada_2026_02_01_b.py"), []string{
		"ada_2026_01_15.py (ada_2026_01_15): ada_2026_01_15.py",
		"ada_2026_02_01_b.py (ada_2026_02_01_b): ada_2026_02_01_b.py"}},
	{"Moodle", named("Ada É_42_assignsubmission_file/a-1.py", "Bo B_43_assignsubmission_file_/Main.java",
		"Bo B_43_assignsubmission_onlinetext_/onlinetext.html", "Cy_44_assignsubmission_file_main.py", "Cy_44_assignsubmission_file_my_lib.py"), []string{
		"Ada É_42_assignsubmission_file (Ada É): a-1.py",
		"Bo B_43_assignsubmission_file_ (Bo B): Main.java | Bo B_43_assignsubmission_onlinetext_: it holds onlinetext.html, which is not a program in a known language",
		"Cy_44_assignsubmission_file (Cy): main.py my_lib.py"}},
	{"wrapping folders", named("README.md", "fall/hw1/ada.py", "fall/hw1/bo/main.py"), []string{
		"README.md (README): it is not a program in a known language",
		"ada.py (ada): ada.py",
		"bo (bo): main.py"}},
	{"a zip inside", tree{"inner.zip": named("hw/ada.py", "hw/bo.py").zip()}, []string{
		"ada.py (ada): ada.py",
		"bo.py (bo): bo.py"}},
	{"an export per section", tree{"a.zip": named("ada_1_2_x.py").zip(), "b/bo_3_4_x.py": ""}, []string{
		"a.zip/ada_1_2_x.py (ada): x.py",
		"b/bo_3_4_x.py (bo): x.py"}},
	{"one student's program", named("ada/main.py", "ada/util.py"), []string{"ada (ada): main.py util.py"}},
	{"one student's file", named("ada/hw/sum.py"), []string{"ada (ada): sum.py"}},
	{"one student in Moodle", named("Ada_1_assignsubmission_file/a.py", "Ada_1_assignsubmission_file/b.py"), []string{
		"Ada_1_assignsubmission_file (Ada): a.py b.py"}},
	{"a student cannot submit for another", named("ada/main.py", "bo/ada_1_2_main.py"), []string{
		"ada (ada): main.py",
		"bo (bo): ada_1_2_main.py"}},
	{"an upload sets no verdict", named("wrong_answer/a.py", "ada/wrong_answer/main.py"), []string{
		"ada (ada): main.py",
		"wrong_answer/a.py (): a.py"}},
}

func TestLayoutsReadTheSameFromFolderAndZip(t *testing.T) {
	for _, c := range layouts {
		t.Run(c.name, func(t *testing.T) {
			for _, path := range []string{c.files.write(t), c.files.writeZip(t)} {
				accountsFor(t, expect(t, options, []string{path}, c.want...), c.files)
			}
		})
	}
}

// accountsFor checks that each file is named, by itself, by a folder above it, or for
// a zip by what it holds.
func accountsFor(t *testing.T, u Upload, files tree) {
	t.Helper()
	named := u.Ignored
	for _, s := range u.Submissions {
		named = slices.AppendSeq(append(named, s.Entries...), maps.Keys(s.LeftOut))
	}
	for file := range files {
		file = norm.NFC.String(file)
		if !slices.ContainsFunc(named, func(name string) bool {
			return strings.HasPrefix(file+"/", name+"/") || strings.HasPrefix(name, file+"/")
		}) {
			t.Errorf("%s is not among %q", file, named)
		}
	}
}

func read(t *testing.T, o Options, files tree) []Submission {
	t.Helper()
	found, err := Read([]string{files.writeZip(t)}, o)
	if err != nil {
		t.Fatal(err)
	}
	accountsFor(t, found, files)
	return found.Submissions
}

func TestNamesThatOnlyResembleCanvas(t *testing.T) {
	for _, names := range [][]string{
		{"hw_1_20231231_ada.py", "hw_1_20231231_bo.py", "hw_1_20231231_cy.py"},
		{"sum_1_7_ada.py", "sum_1_7_bo.py"},
		{"sum_1_20231230_ada.py", "sum_1_20231231_bo.py"},
		{"sum_20231231_0900_ada.py", "sum_20231231_1305_bo.py"},
		{"sum_1_900123_main.py", "sum_1_900124_main.py"},
		{"Lab_1_900123_ada.py", "lab_1_900124_bo.py"},
		{"sum_1_1_ada.py", "sum_1_2_bo.py", "sum_1_3_cy.py"},
	} {
		found := read(t, options, named(names...))
		for i, s := range found {
			if len(found) != len(names) || s.Layout != Plain || s.Submitter != stem(names[i]) {
				t.Errorf("%q: %d submissions, with %s by %s in layout %s", names, len(found), s.Name, s.Submitter, s.Layout)
			}
		}
	}
	// In a real export a file's number may look like a date, and a team may be called lab1.
	compare(t, read(t, options, named("lab1_101_20231231_a.py", "lab1_101_20231232_b.py", "lab2_102_20231299_a.py")),
		"lab1_101 (lab1): a.py b.py", "lab2_102_20231299_a.py (lab2): a.py")
}

func TestLayoutOverridesTheGuess(t *testing.T) {
	o := options
	o.Layout = Plain
	compare(t, read(t, o, named("ada_1_2_a.py", "ada_1_3_b.py")), "ada_1_2_a.py (ada_1_2_a): ada_1_2_a.py", "ada_1_3_b.py (ada_1_3_b): ada_1_3_b.py")
	o.Layout = Canvas
	compare(t, read(t, o, named("lab_1_20231230_a.py", "lab_1_20231231_b.py")), "lab_1 (lab): a.py b.py")
}

func TestOrigins(t *testing.T) {
	var got []string
	for _, s := range read(t, options, named("Ada_42_assignsubmission_file/a.py", "Lab_bo_attempt_2026-11-05-10-00-59_a.py",
		"LATE_anon_aB3xZ_9002_a.py", "cy_LATE_101_9001_a.py", "dee_102_9003_a.py", "eve.py")) {
		got = append(got, fmt.Sprint(s.Layout, " ", s.ID, " ", s.Late, " ", s.Time.Format("2006-01-02 15:04:05")))
	}
	const never = " 0001-01-01 00:00:00"
	if want := []string{"moodle 42 false" + never, "canvas aB3xZ true" + never, "blackboard bo false 2026-11-05 10:00:59",
		"canvas 101 true" + never, "canvas 102 false" + never, "plain  false" + never}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesInBig5(t *testing.T) {
	files := tree{}
	for _, name := range []string{"許小明.py", "許美玲.py"} {
		raw, _ := traditionalchinese.Big5.NewEncoder().String(name)
		files[raw] = ""
	}
	paths := []string{files.writeZip(t)}
	if runtime.GOOS == "linux" { // others allow only UTF-8 on disk
		paths = append(paths, files.write(t))
	}
	for _, path := range paths {
		o := options
		if u, err := Read([]string{path}, o); err != nil || len(u.Submissions) != 2 || !u.UnknownEncoding {
			t.Errorf("in an unknown encoding: %+v, %v", u, err)
		}
		o.Encoding = traditionalchinese.Big5
		if expect(t, o, []string{path}, "許小明.py (許小明): 許小明.py", "許美玲.py (許美玲): 許美玲.py").UnknownEncoding {
			t.Error("the encoding was given")
		}
	}
}

func TestALargeClassIsOpenedBesideAFewOtherEntries(t *testing.T) {
	for _, c := range []struct {
		folders, beside []string
		want            int
	}{
		{[]string{"class"}, []string{"starter.py"}, 21},
		{[]string{"class"}, []string{"../outside.py"}, 21},
		{[]string{"monday", "friday"}, []string{"late/main.py"}, 41},
		{[]string{"ada"}, []string{"ada/main.py", "bo.py"}, 2},
		{[]string{"ada"}, []string{"bo.py", "cy.py", "dee.py", "eve.py"}, 5},
	} {
		files := named(c.beside...)
		for _, folder := range c.folders {
			for i := range minCertainClass {
				files.with(fmt.Sprintf("%s/s%d/a.py", folder, i), "")
			}
		}
		if found, err := Read([]string{files.writeZip(t)}, options); err != nil || len(found.Submissions) != c.want {
			t.Errorf("%q beside %q: %d submissions, want %d (%v)", c.folders, c.beside, len(found.Submissions), c.want, err)
		}
	}
}

func TestTheNewestUploadIsTheOneRead(t *testing.T) {
	dir := tree{"cy_103_999_sol.py": "old", "cy_103_1000_sol-1.py": "new"}.write(t)
	found, err := Read([]string{dir}, options)
	if err != nil || string(found.Submissions[0].Files[0].Data) != "new" {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestPathsAndOne(t *testing.T) {
	t.Chdir(named("ada/main.py", "ada/util.py", "ada/Util.class", "bo/main.py").with("cy.zip", named("p/a.py", "p/b.py").zip()).write(t))
	expect(t, options, []string{"bo/main.py", "ada/util.py", "ada/Util.class", "./ada/main.py"},
		"bo/main.py (bo/main): main.py", "util.py (util): util.py", "ada/main.py (ada/main): main.py")
	one := options
	one.One = true
	expect(t, one, []string{"ada/", "cy.zip", "bo/main.py"},
		"ada (ada): main.py util.py", "cy.zip (cy): a.py b.py", "main.py (main): main.py")
	t.Chdir("ada")
	expect(t, one, []string{"."}, "ada (ada): main.py util.py")
}

func TestNamesakesInTwoPaths(t *testing.T) {
	t.Chdir(named("a/ann.py", "a/bo.py", "a/cy.py", "a/dee_1_2_x.py", "cy.py").
		with("b.zip", named("ann.py", "Bo/main.py", "eve.py", "dee_1_2_x.py").zip()).write(t))
	expect(t, options, []string{"a", "b.zip", "cy.py"},
		"a/ann.py (a/ann): ann.py", "a/bo.py (a/bo): bo.py", "a/cy.py (a/cy): cy.py", "a/dee_1_2_x.py (dee): x.py",
		"b.zip/Bo (b.zip/Bo): main.py", "b.zip/ann.py (b.zip/ann): ann.py", "b.zip/dee_1_2_x.py (dee): x.py", "eve.py (eve): eve.py",
		"cy.py (cy): cy.py")
}

func TestVerdictFoldersCountOnlyDirectlyUnderOwn(t *testing.T) {
	t.Chdir(named("ref.py", "own/ada/a.py", "own/ada/b.py", "own/wrong_answer/day_1_2_x.py", "own/wrong_answer/two/main.py",
		"own/partially_accepted/accepted/a.py", "own/bo/wrong_answer/a.py").
		with("own/accepted/ref.py", "-> ../../ref.py").with("alias", "-> own").
		with("own/export.zip", named("cy_1_2_a.py", "dee_3_4_a.py", "wrong_answer/a.py").zip()).write(t))
	o := options
	o.Own = []string{"missing", "own"}
	expect(t, o, []string{"alias"},
		"accepted/ref.py () [accepted]: ref.py",
		"ada (ada): a.py b.py",
		"bo (bo): a.py",
		"export.zip/cy_1_2_a.py (cy): a.py",
		"export.zip/dee_3_4_a.py (dee): a.py",
		"export.zip/wrong_answer/a.py (): a.py",
		"partially_accepted/accepted () [partially_accepted]: a.py",
		"wrong_answer/day_1_2_x.py () [wrong_answer]: day_1_2_x.py",
		"wrong_answer/two () [wrong_answer]: main.py")
	expect(t, o, []string{"own/wrong_answer/", "own/accepted/ref.py", "own/bo", filepath.Join("own", "bo", "wrong_answer")},
		"day_1_2_x.py () [wrong_answer]: day_1_2_x.py",
		"two () [wrong_answer]: main.py",
		"ref.py () [accepted]: ref.py",
		"wrong_answer/a.py (): a.py",
		"a.py (a): a.py")
}

func TestALoneFolderInOwnIsOneSubmission(t *testing.T) {
	o := options
	o.Own = []string{named("ada/a.py", "ada/b.py").write(t)}
	expect(t, o, o.Own, "ada (ada): a.py b.py")
}

func FuzzExportedName(f *testing.F) {
	for _, name := range []string{"a_1_2_b-1.py", "a_LATE_1_2_..", "A B_1_assignsubmission_file_", "A_1_assignsubmission_file_x.py", "_1_2_-1.",
		"LATE_anon_aB3xZ_1_a.py", "L_a_attempt_2026-11-05-10-00-00_.."} {
		f.Add(name, false)
	}
	f.Fuzz(func(t *testing.T, name string, folder bool) {
		name = strings.ToValidUTF8(strings.ReplaceAll(name, "/", ""), "")
		groups, _ := (&reader{Options: options}).splitExport([]*entry{{name: name, folder: folder}})
		if len(groups) == 0 {
			return
		}
		x := groups[0][0]
		if x.student == "" || !strings.Contains(name, x.student+"_") || !strings.Contains(x.prefix, x.ID) {
			t.Errorf("%q has the submitter %+v", name, x)
		}
		if x.file != "" && (!fs.ValidPath(x.file) || x.file == ".") {
			t.Errorf("%q restores to %q", name, x.file)
		}
	})
}
