package intake

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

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
		"dee (dee): it has no extension to tell its language by",
		"eve.tar.gz (eve.tar): it is an archive, but not a zip",
		"notes.txt (notes): it is not a program in a known language"}},
	{"junk", named("ada.py", ".ada.py.swp", "ada.py~", "#ada.py#", ".#ada.py", "._ada.py", ".DS_Store", "Ada.class", "4913",
		"__MACOSX/x.py", ".git/hooks/x.py", "env/pyvenv.cfg", "env/lib/x.py", "bo/main.py", "bo/pyvenv.cfg",
		"bo/__pycache__/main.pyc", "bo/node_modules/x/y.py", "bo/venv/x.py", "bo/out/CMakeCache.txt", "bo/out/id/x.cpp"), []string{
		"ada.py (ada): ada.py",
		"bo (bo): main.py pyvenv.cfg"}},
	{"a folder per student", named("ada/main.py", "ada/lib/util.py", "ada/data.txt", "ada/report.pdf",
		"bo.b/project/src/Main.java", "cy/", "dee/essay.docx", "eve/main.txt"), []string{
		"ada (ada): data.txt lib/util.py main.py",
		"bo.b (bo.b): Main.java",
		"cy (cy): it is empty",
		"dee (dee): it holds essay.docx, which is not a program in a known language",
		"eve (eve): it holds main.txt, which is not a program in a known language"}},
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
		"bo_102 (bo): Main.java Util.java",
		"bo_LATE_102_9004_notes.pdf (bo): it is not a program in a known language",
		"cy_103_1000_sol-1.py (cy): data.txt sol.py",
		"cy_103_999_sol.py (cy): it was replaced by cy_103_1000_sol-1.py",
		"de_la_dee_late_104_9005_sol.txt (de_la_dee): it is not a program in a known language",
		"eve_105_9006_a_1_2_b.py (eve_105): a_1_2_b.py",
		"eve_106_9007_sol.py (eve_106): sol.py",
		"fay_107_9008_hw-2.zip (fay): main.py x.py",
		"gus_LATE_108_text.html (gus): it is not a program in a known language"}},
	{"dates", named("ada_2026_01_15.py", "ada_2026_02_01_b.py"), []string{
		"ada_2026_01_15.py (ada_2026_01_15): ada_2026_01_15.py",
		"ada_2026_02_01_b.py (ada_2026_02_01_b): ada_2026_02_01_b.py"}},
	{"Moodle", named("Ada É_42_assignsubmission_file/a-1.py", "Bo B_43_assignsubmission_file_/Main.java",
		"Bo B_43_assignsubmission_onlinetext_/onlinetext.html", "Cy_44_assignsubmission_file_main.py", "Cy_44_assignsubmission_file_my_lib.py"), []string{
		"Ada É_42_assignsubmission_file (Ada É): a-1.py",
		"Bo B_43_assignsubmission_file_ (Bo B): Main.java",
		"Bo B_43_assignsubmission_onlinetext_ (Bo B): it holds onlinetext.html, which is not a program in a known language",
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
			expect(t, options, []string{c.files.write(t)}, c.want...)
			expect(t, options, []string{c.files.writeZip(t)}, c.want...)
		})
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
		if found, err := Read([]string{files.writeZip(t)}, options); err != nil || len(found) != c.want {
			t.Errorf("%q beside %q: %d submissions, want %d (%v)", c.folders, c.beside, len(found), c.want, err)
		}
	}
}

func TestTheNewestUploadIsTheOneRead(t *testing.T) {
	dir := tree{"cy_103_999_sol.py": "old", "cy_103_1000_sol-1.py": "new"}.write(t)
	found, err := Read([]string{dir}, options)
	if err != nil || string(found[0].Files[0].Data) != "new" {
		t.Errorf("got %q, %v", found, err)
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
	for _, name := range []string{"a_1_2_b-1.py", "a_LATE_1_2_..", "A B_1_assignsubmission_file_", "A_1_assignsubmission_file_x.py", "_1_2_-1."} {
		f.Add(name, false)
	}
	f.Fuzz(func(t *testing.T, name string, folder bool) {
		name = normalizeName(strings.ReplaceAll(name, "/", ""))
		x, ok := parseExported(&entry{name: name, folder: folder})
		if !ok {
			return
		}
		if x.student == "" || !strings.HasPrefix(name, x.student+"_") || !strings.HasPrefix(x.prefix, x.student+"_"+x.id) {
			t.Errorf("%q has the submitter %+v", name, x)
		}
		if !folder && (!fs.ValidPath(x.file) || x.file == ".") {
			t.Errorf("%q restores to %q", name, x.file)
		}
	})
}
