package board

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gavel/gavel/cmd/internal/store"
)

const firstHalf = "print('Part 1: 4\\nPart 2: 3')"

func TestASolvedPartShowsEverywhere(t *testing.T) {
	s := newSite(t)
	c := s.user("ann", false)
	id := c.judged("halves", firstHalf).ID
	c.get("/submissions/%d", id).expect(200, "Part 1 solved</h2>", "+25 XP", "1 of 2 parts").lacks("Wrong answer</h2>", "0 of 1")
	for _, page := range []reply{c.get("/progress"), c.get("/problems/halves"), s.user("admin", true).get("/admin")} {
		page.expect(200, "Part 1 solved</span>").lacks("Wrong answer</span>")
	}
	c.get("/api/v1/submissions").expect(200, `"verdict":"WA"`, `"solved_parts":["1"]`)
}

func TestAHiddenFailureSaysWhatToTry(t *testing.T) {
	s := newSite(t, func(o *Options) {
		(&site{&Board{options: *o}, t, ""}).edit("cases/shout/problem.toml", "[[param]]", "[limits]\ntime = \"300ms\"\nmemory = \"64MiB\"\n\n[[param]]")
	})
	c := s.user("ann", false)
	for failure, advice := range map[string]string{
		"1 / 0":                  "The program crashed",
		"while True: pass":       "did not end within 300 ms",
		"x = b'x' * (200 << 20)": "more than 64 MiB of memory",
		"print('?')":             "a special case",
	} {
		id := c.judged("shout", "word = input()\nif word.endswith('two'):\n  "+failure+"\nprint(word.upper() + '!')").ID
		c.get("/submissions/%d", id).expect(200, "Only hidden cases fail", advice, "on my input").lacks("SECRET")
	}
	c.get("/submissions/%d", c.judged("shout", "1 / 0").ID).expect(200).lacks("Only hidden", "Only samples")
	c.get("/submissions/%d", c.judged("shout", "print(input().upper().replace('HELLO', '') + '!')").ID).expect(200, "Only samples fail")
}

func TestARefusedInputIsExplained(t *testing.T) {
	s := newSite(t, withPackage)
	c := s.user("ann", false)
	c.form("/problems/shout/run", "language", "python", "source", "# kept", "on", "input", "input", strings.Repeat("x", 61)).
		expect(400, "Your input was not run: ", "60", "# kept</textarea>").lacks(s.options.Workspace)
	for input, says := range map[string]string{"10\n": "from 1 to 9", "x\n": ""} {
		c.call("runs", object{"problem": "twice", "language": "python", "source": rightTwice, "input": input}).
			expect(400, "your input was not run: ", says).lacks(s.options.Workspace, "check_range", "input_validators", "Traceback", ".py")
	}
}

func TestADoubleClickSubmitsOnce(t *testing.T) {
	s := newSite(t)
	c := s.user("ann", false)
	var clicks sync.WaitGroup
	for range 2 {
		clicks.Go(func() {
			c.form("/problems/shout/submit", "language", "python", "source", rightShout).expect(200, "Submission #1")
		})
	}
	clicks.Wait()
	c.form("/problems/shout/submit", "language", "python", "source", rightShout+" # again").expect(200, "Submission #2")
	if n := len(must(s.store.Submissions(store.Filter{}, 10))); n != 2 {
		t.Errorf("there are %d submissions", n)
	}
}

// Without a script, the browser has left the page with the code by the time it is refused.
func TestARefusedFormGivesTheCodeBack(t *testing.T) {
	s := newSite(t)
	c, program := s.user("ann", false), []string{"language", "python", "source", "<my work>"}
	const kept = "&lt;my work&gt;</textarea>"
	s.visitor().post("/problems/shout/submit", program...).expect(401, kept, `href="/signin?next=/problems/shout"`)
	c.post("/problems/shout/submit", append(program, "csrf", "old")...).expect(403, kept)
	check(t, os.RemoveAll(filepath.Join(s.options.Workspace, "cases/halves")))
	s.edit("cases/shout/problem.toml", "xp = 100", "xp = = 100")
	check(t, s.catalog.Recheck(nil))
	c.form("/problems/shout/submit", program...).expect(503, kept)
	c.form("/problems/halves/run", program...).expect(404, kept)
}
