package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
)

// similar compares classes of programs of 200 lines, in equal parts Python, C++ and Java, and then in C++ alone.
func similar(w *workspace) {
	problem := w.problem(1)
	for _, extensions := range [][]string{{".py", ".cpp", ".java"}, {".cpp"}} {
		small, large := w.drawnClass(1000, extensions), w.drawnClass(10_000, extensions)
		command := func(class string) *exec.Cmd { return w.gavel("similar", problem, class, "--format", "json") }
		finding := func(class string) func() {
			return func() {
				if report := w.output(command(class)); !strings.Contains(report, `"b": "copy`) {
					w.cancel(fmt.Errorf("the copy was not found in %s", class))
				}
			}
		}
		times := w.interleave(finding(small), finding(large))
		w.show("similar, 1,000 of "+strings.Join(extensions, " "), brief(times[0]), "under 5 s")
		w.show("  its memory", w.peakMemory(command(small)), "under 500 MiB")
		w.show("  10,000 against 1,000", multiple(times[1], times[0]), "at most 15× the time")
		w.show("  its memory", w.peakMemory(command(large)), "")
	}
}

// drawnClass writes n programs. The last is the first with other names and one function rewritten.
func (w *workspace) drawnClass(n int, extensions []string) (folder string) {
	folder = w.folder("class")
	for i := range n - 1 {
		extension := extensions[i%len(extensions)]
		functions := make([]string, 10)
		for f := range functions {
			// One function is in every program, and two come from a few that are popular.
			seed := []int{0, 1 + i%7, 8 + i%97, 1000 + 10*i + f}[min(f, 3)]
			functions[f] = drawFunction(seed, extension)
		}
		w.write(filepath.Join(folder, fmt.Sprint("a", i, extension)), strings.Join(functions, ""))
		if i == 0 {
			functions[5] = drawFunction(-1, extension)
			w.write(filepath.Join(folder, "copy"+extension), strings.ReplaceAll(strings.Join(functions, ""), "total", "sum"))
		}
	}
	return folder
}

// drawFunction makes 20 lines out of few names and small numbers, so that any two programs share much by chance.
func drawFunction(seed int, extension string) string {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	pick := func(words string) string { all := strings.Fields(words); return all[rng.IntN(len(all))] }
	name := func() string { return pick("total count left right best index") }
	term := func() string {
		return []string{name(), name(), fmt.Sprint(rng.IntN(10)), "values[" + name() + "]", "step(" + name() + ")"}[rng.IntN(5)]
	}
	expression := func() string { return term() + " " + pick("+ - * % /") + " " + term() }
	head, block, end, comment := "int f%d(int total, int count) {\n", "    %s (%s) {\n        %s;\n    }\n", ";", "//"
	if extension == ".py" {
		head, block, end, comment = "def f%d(total, count):\n", "    %s %s:\n        %s\n\n", "", "#"
	}
	text := fmt.Sprintf(head, rng.IntN(1000)) + "    " + comment + " Works out the next " + name() + ".\n"
	for range 4 {
		text += fmt.Sprintf("    %s = %s %s %s%s\n", name(), expression(), pick("+ -"), term(), end)
		text += fmt.Sprintf(block, pick("if while"), expression()+" "+pick("< > == !=")+" "+term(), name()+" "+pick("= += -=")+" "+expression())
	}
	return text + "    return " + expression() + end + "\n" + strings.Replace(end, ";", "}", 1) + "\n"
}
