package board

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const catProblem = `
-- cases/cat/problem.toml --
reference = "cat.py"

[[case]]
argv = ["my notes.txt"]
files."my notes.txt" = "shown"
expect = "shown"
sample = true

[[case]]
argv = ["SECRET.txt"]
files."SECRET.txt" = "SECRET"
expect = "SECRET"
hint = "Mind the name."
-- cases/cat/cat.py --
import sys
print(*(open(arg).read() if "." in arg else arg for arg in sys.argv[1:]))
`

func TestAProblemWithArguments(t *testing.T) {
	c := newSite(t, func(o *Options) { check(t, txtar.Write(txtar.Parse([]byte(catProblem)), o.Workspace)) }).user("ann", false)
	c.get("/problems/cat").expect(200, "file my notes.txt", `name="argv" value="&#39;my notes.txt&#39;"`).lacks("SECRET", "Mind the name")
	c.get("/api/v1/problems/cat").expect(200, `"argv"`, `"files"`).lacks("SECRET")

	const source = `print("shown")`
	run := func(argv ...string) reply {
		return c.call("runs", object{"problem": "cat", "language": "python", "source": source, "argv": argv})
	}
	run("my notes.txt", "more").expect(200, "shown more")
	for _, name := range []string{"cat.py", "solution.py", "SECRET.txt", "/etc/hosts", "*y"} {
		run(name).expect(400, "only the files of the samples")
	}
	c.form("/problems/cat/run", "language", "python", "source", source, "on", "input", "argv", "'a b' 1/2").expect(200, "a b 1/2")
	c.form("/problems/cat/run", "language", "python", "source", source, "on", "input", "argv", "'a").expect(400, "ends inside quotes")

	c.get("/submissions/%d", c.judged("cat", source).ID).expect(200, "Hint: Mind the name.").lacks("SECRET")
}
