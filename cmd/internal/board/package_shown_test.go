package board

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const shownFiles = `
-- cases/twice/problem.yaml --
problem_format_version: 2025-09
limits: {time_limit: 5}
-- cases/twice/data/sample/1.ans --
SECRET 4
-- cases/twice/data/sample/1.out --
four
-- cases/twice/data/sample/2.interaction --
<ping
>pong
-- cases/twice/data/sample/3.in.statement --
any number
-- cases/twice/data/sample/3.ans.statement --
its double
-- cases/twice/attachments/test tool.py --
print("tool")
-- cases/twice/output_validator/reject.py --
import sys
open(sys.argv[3] + "judgemessage.txt", "w").write("SECRET why")
open(sys.argv[3] + "teammessage.txt", "w").write("try again")
sys.exit(43)
`

func TestWhatAPackageShowsContestants(t *testing.T) {
	c := newSite(t, withPackage, func(o *Options) {
		files := txtar.Parse([]byte(shownFiles))
		for _, file := range files.Files {
			check(t, os.RemoveAll(filepath.Join(o.Workspace, file.Name)))
		}
		check(t, txtar.Write(files, o.Workspace))
	}).user("ann", false)
	c.get("/problems/twice").expect(200, "four", "&gt;pong", "any number", "its double", `href="/problems/twice/attachments/test%20tool.py"`).lacks("SECRET")
	c.get("/api/v1/problems/twice").expect(200, "four", "test%20tool.py").lacks("SECRET")
	c.get("/problems/twice/attachments/test%20tool.py").expect(200, `print("tool")`)
	c.get("/problems/twice/attachments/..%2Fdata%2Fsample%2F1.ans").expect(404).lacks("SECRET")
	c.call("runs", object{"problem": "twice", "language": "python", "source": rightTwice}).expect(200, "try again", "four").lacks("SECRET")
}

const outputOnlyFiles = `
-- cases/maps/problem.yaml --
problem_format_version: 2025-09
type: submit-answer
-- cases/maps/data/secret/1.in --
-- cases/maps/data/secret/1.ans --
1
`

func TestAnOutputOnlyProblemSaysWhereAnswersGo(t *testing.T) {
	c := newSite(t, func(o *Options) {
		check(t, txtar.Write(txtar.Parse([]byte(outputOnlyFiles)), o.Workspace))
	}).user("root", true)
	c.get("/problems/maps").expect(200, "answered with files").lacks("no language")
	c.get("/admin").expect(200, "output-only")
}
