package export

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/spec"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// inPython has one process of a support program answer all the requests.
func inPython(t *testing.T, program string, requests any) (answers [][]string) {
	t.Helper()
	testenv.Need(t, "python3")
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "python3", "testdata/batch.py", program)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(must(json.Marshal(requests))), &stderr
	printed, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(printed, &answers)
	}
	if err != nil {
		t.Fatal(err, stderr.String())
	}
	return answers
}

type outputRequest struct {
	Args           []string
	Parts          [][]string
	Output, Answer []byte
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// alike has pieces of text that some check takes for each other, or nearly does.
var alike = [][]string{
	{"0.3", "0.4", ".3", "0.2", "0.41", "3e-1", "0.30"}, {"5", "5.0", "+5", "5.", "05", "5.5", "5.51", "-5"}, {"0", "-0", "0.1", "1e-400", "1e999", "nan"},
	{"9007199254740993", "9007199254740992"}, {"yes", "YES", "Yes,", "no"}, {"É", "é", "ſ", "s", "ß", "ẞ", "\xff", "\xfe"},
	{"x1", "x:1", "X=1.", "1-8", "1 -8", "1.2.3", "1e1234", "--"},
	{" ", "  ", "\t", "", "\u00a0"}, {" ", " ", "\n"}, {"\n", " \n", "\r\n", "\n\n", "\v\n"}, {"\n"}, {" "},
}

func TestOutputValidatorComparesAsGavelDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var requests []outputRequest
	var checks []spec.Check
	for range 6000 {
		how := spec.Check{Kind: pick(r, spec.Tokens, spec.Lines, spec.Exact, spec.Unordered, spec.Contains, spec.Numbers), IgnoreCase: r.IntN(2) == 0, FoldASCII: r.IntN(3) == 0}
		if how.Numeric = r.IntN(2) == 0; how.Numeric {
			how.Absolute, how.Relative = pick(r, 0, 0.1), pick(r, 0, 0.1)
		}
		var answer, output string
		for i := range r.IntN(12) {
			from := pick(r, alike[i%2*7:7+i%2*5]...)
			piece := pick(r, from...)
			if answer += piece; r.IntN(4) == 0 {
				piece = pick(r, from...)
			}
			output += piece
		}
		if lines := strings.Split(output, "\n"); r.IntN(4) == 0 || how.Kind == spec.Unordered {
			r.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
			output = strings.Join(lines, "\n")
		}
		checks, requests = append(checks, how), append(requests, outputRequest{Output: []byte(output), Answer: []byte(answer)})
	}
	// Rows this close can be paired only by moving earlier pairs.
	rows := func() (text []byte) {
		for range 5 {
			text = append(text, pick(r, "0", "0.1", "0.2", "0.3")+" "+pick(r, "0", "0.1", "0.2")+"\n"...)
		}
		return text
	}
	for range 500 {
		checks, requests = append(checks, spec.Check{Kind: spec.Unordered, Numeric: true, Absolute: 0.1}), append(requests, outputRequest{Output: rows(), Answer: rows()})
	}
	for i, how := range checks {
		requests[i].Args = each.Map(comparisonArgs(how), func(arg string) string { return must(url.PathUnescape(arg)) })
	}
	seen := map[spec.CheckKind][2]int{}
	for i, said := range inPython(t, "output_validator", requests) {
		request, counts := requests[i], seen[checks[i].Kind]
		mismatch := must(check.Output(checks[i], section(request.Output), section(request.Answer)))
		if (mismatch == nil) != (said[0] == "") {
			t.Errorf("%v: %q for %q: gavel says %+v, and the validator %q", request.Args, request.Output, request.Answer, mismatch, said[0])
		} else if mismatch != nil {
			counts[0]++
		} else if !bytes.Equal(request.Output, request.Answer) {
			counts[1]++
		}
		seen[checks[i].Kind] = counts
	}
	for kind, counts := range seen {
		if min(counts[0], counts[1]) < 10 {
			t.Errorf("%s rejected only %d outputs, or accepted only %d that differ", kind, counts[0], counts[1])
		}
	}
}

func TestPatternsMatchInPythonAsInGavel(t *testing.T) {
	patterns := []string{
		`^total: \d+$`, `(?i)é+k`, `\pL\p{Greek}`, `[[:alpha:]]{2,}\z`, `\Aa.b`, `(?s)a.b`, `\bk\b`, `\B1`, `a|^$`, `(?U)(a+)b?`, `[^\s\w]{2}`, `\Q.*\E`, `(?-m)1$`, `(x)?(\d{1,2})`, `"""\\`,
	}
	pieces := []string{"total: ", "12", "1", "\n", "\r\n", " ", "a", "b", "É", "é", "K", "k", "K", "λ", "٣", ".*", "x", `"""\`, "Part 1: ", "part two = ", "** PART b answer:", "Part gold: "}
	r := rand.New(rand.NewPCG(2, 2))
	var requests []outputRequest
	var want []string
	for i := range 3000 {
		var output []byte
		for range r.IntN(9) {
			output = append(output, pick(r, pieces...)...)
		}
		source, request := pick(r, patterns...), outputRequest{Output: output}
		if i%2 == 0 {
			how := spec.Check{Kind: spec.Regex, IgnoreCase: r.IntN(2) == 0}
			request.Args, request.Answer = []string{"kind=regex"}, []byte(must(pythonPattern(must(check.Pattern(how, source)).String())))
			want = append(want, map[bool]string{false: "the output does not match the pattern"}[must(check.Output(how, section(output), section([]byte(source)))) == nil])
		} else {
			names, own := []string{"silver", "gold"}, []string{pick(r, "", source)}
			request.Parts = must(partPatterns(names, own))
			found := each.Map(must(check.Parts(names, own, wholeOutput, section(output))), func(part check.PartAnswer) *string {
				return map[bool]*string{true: &part.Text}[part.Missing == ""]
			})
			want = append(want, string(must(json.Marshal(found))))
		}
		requests = append(requests, request)
	}
	for i, said := range inPython(t, "output_validator", requests) {
		if said[0] != want[i] {
			t.Errorf("%s%v in %q: got %q, want %q", requests[i].Answer, requests[i].Parts, requests[i].Output, said[0], want[i])
		}
	}
	if !slices.Contains(want, "") || len(each.Distinct(want)) < 50 {
		t.Errorf("too few outputs match: %q", each.Distinct(want))
	}
}

// BAPCtools tries a validator on changed answers, with none of a case's arguments.
func TestOutputValidatorNeedsNoArguments(t *testing.T) {
	testenv.Need(t, "python3")
	dir := t.TempDir()
	answer := filepath.Join(dir, "1.ans")
	if err := os.WriteFile(answer, []byte("Part 1: 36\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	source := must(withSettings("output_validator.py", outputSettings{}))
	for output, want := range map[string]int{"PART  1: 36": 42, "Part 1: 37\n": 43} {
		cmd := exec.CommandContext(t.Context(), "python3", "-c", source, answer, answer, dir)
		cmd.Stdin = strings.NewReader(output)
		if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != want {
			t.Errorf("%q: %v, want %d: %s", output, cmd.ProcessState, want, said)
		}
	}
}
