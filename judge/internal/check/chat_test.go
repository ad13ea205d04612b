package check

import (
	"io"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/spec"
)

func messageOf(t *testing.T, mismatch *Mismatch, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	} else if mismatch == nil {
		return ""
	}
	return mismatch.Message
}

func TestSearches(t *testing.T) {
	contains, numbers, regex := spec.Check{Kind: spec.Contains}, spec.Check{Kind: spec.Numbers}, spec.Check{Kind: spec.Regex}
	for _, c := range []struct {
		how                  spec.Check
		output, answer, want string
	}{
		{contains, "The sum is 5. Bye!", "sum 5", ""},
		{contains, "Total:5", "Total: 5", ""},
		{contains, "anything", "", ""},
		{contains, "a-a-b", "a-b", ""},
		{contains, "5 is the sum", "sum 5", "expected 5 in the output, after sum"},
		{contains, "15 0.5 5.5 -5 x5", "5", "expected 5 in the output"},
		{contains, "INVALID", "VALID", "expected VALID in the output"},
		{contains, "###", "#", "expected # in the output"},
		{contains, "a - b", "a-b", "expected a-b in the output"},
		{spec.Check{Kind: spec.Contains, IgnoreCase: true}, "USAGE: x", "usage", ""},
		{spec.Check{Kind: spec.Contains, Numeric: true, Absolute: 0.01}, "pay $3.141", "$3.14", ""},
		{numbers, "x1=-3, x2=.50 (1-8) 1e3m", "-3 0.5 1 8 1000", ""},
		{numbers, "12 and 4", "12 5", "number 2: expected 5, got 4"},
		{numbers, "12", "12 5", "number 2: expected 5, got none"},
		{numbers, "a\n12 5", "12", "line 2: number 2: expected none, got 5"},
		{numbers, "9007199254740993", "9007199254740992", "number 1: expected 9007199254740992, got 9007199254740993"},
		{numbers, "1e999", "2e999", "number 1: expected 2e999, got 1e999"},
		{regex, "hi\r\ntotal: 12\r\n", "^total: \\d+$\n", ""},
		{regex, "Total: 12", `^total`, "the output does not match the pattern that is expected"},
		{spec.Check{Kind: spec.Regex, IgnoreCase: true}, "Total: 12", `^total`, ""},
	} {
		section := func(s string) *io.SectionReader { return io.NewSectionReader(strings.NewReader(s), 0, int64(len(s))) }
		mismatch, err := Output(c.how, section(c.output), section(c.answer))
		if got := messageOf(t, mismatch, err); got != c.want {
			t.Errorf("%s, %q against %q: %q, want %q", c.how.Kind, c.output, c.answer, got, c.want)
		}
	}
}

func TestPrompts(t *testing.T) {
	const picture = "  #\n ##\n###\n"
	for _, c := range []struct {
		kind          spec.CheckKind
		input, answer string
		reference     bool
		right, wrong  []string
	}{
		{spec.Exact, "3\n", picture, false, []string{
			picture, "Height: " + picture, "Height:" + picture, "Height:\n" + picture, "Height: \n" + picture, "How tall? " + picture, "> " + picture,
			"Enter the height\n" + picture, "Enter the height " + picture, "Height (1-8): " + picture, "Höhe: " + picture, "How tall? (1-8): " + picture,
			"== Mario ==\nWelcome!\n\nHeight: " + picture, "Height: " + picture + "Press Enter to exit...", "Enter a height between 1 and 8\n" + picture,
		}, []string{
			"Height: #\n##\n###\n", "Height:  " + picture, "Height: \n\n" + picture, "Height: " + picture + "####\n", "Height: 3\n" + picture,
			"Height: #\n" + picture, "Height:    \n" + picture, "Height: Rows: Steps: " + picture, "Height: ", "Height: " + picture + "Bye\n",
		}},
		{spec.Lines, "-1\nfoo\n\n3\n", picture, false, []string{
			"Height: Height: Height: Height: " + picture, "Height: Too small!\nHeight: Not a number\nHeight: Invalid\nHeight: " + picture,
			"Height: Try again: Try again: Try again: " + picture, "Enter it\nNo, that is wrong.\nEnter it\nEnter it\nEnter it\n" + picture,
			"Enter height Enter height " + picture,
		}, []string{"Height: #\nHeight: " + picture, "Height: Too small!\n" + picture}},
		{spec.Tokens, "7\n", "prime", false, []string{"Number: prime", "Enter a number\nprime"},
			[]string{"Number: not prime", "not prime\nprime", "Number: not prime\nprime", "Enter a number not prime", "Number: it is: prime"}},
		{spec.Tokens, "1\n", "VISA", false, nil, []string{"Number: INVALID\nVISA\n", "INVALID\nVISA\n"}},
		{spec.Tokens, "1\n", "4", false, []string{"Enter a number 4"}, []string{"Enter a number -4", "Number: 3 4", "3\n4"}},
		{spec.Tokens, "1\n", "30", false, nil, []string{"12:30", "at 12:30"}},
		{spec.Lines, "hi\n", "ciphertext: ij", false, []string{"plaintext:  ciphertext: ij", "ciphertext: ij"}, []string{"plaintext: ij", "plaintext: cipher: ij"}},
		{spec.Lines, "Al\nBo\n", "Name: Al\nName: Bo\n", false, []string{"Name: Name: Al\nName: Name: Bo\nName: "}, []string{"Name: Al\nName: Name: Al\n"}},
		{spec.Lines, "1\n2\n", "Case 1: 1\nCase 2: 4\n", false, []string{"n? Case 1: 1\nn? Case 2: 4\n"}, []string{"Case 0: 1\nCase 1: 4\n"}},
		{spec.Lines, "2\nx\n3\n", "4\n9\n", false, []string{"n: 4\nn: Invalid number\nn: 9\nn: "}, []string{"n: 4\nn: it is 0\nn: 9\nn: "}},
		{spec.Numbers, "3\n4\n", "7", false, []string{"Number 1: Number 2: The sum is 7."}, []string{"Number 1: Number 2: 3 + 4 = 7"}},
		{spec.Contains, "3\n", "8", false, []string{"Height (1-8): there are 8"}, []string{"Height (1-8): there are 9"}},
		{spec.Contains, "3 4\n", "total 7", false, []string{"Numbers? Your total is: 7"}, nil},
		{spec.Regex, "3\n", `\A6$`, false, []string{"n: 6\n"}, []string{"n: 16\n"}},

		{spec.Lines, "0\n3\n", "Height: Height: " + picture, true, []string{picture, "Rows?\nOnce more:\n" + picture}, []string{"Height: Height: #\n##\n###\n"}},
		{spec.Lines, "hi\n", "plaintext: ciphertext: ij", true, []string{"Text? ciphertext: ij", "ciphertext: ij"}, []string{"plaintext: ij"}},
		{spec.Lines, "1\n5\n3\n", "Min: 1\nMax: 5\n", true, []string{"a: b: c: Min: 1\nMax: 5\n"}, []string{"a: b: c: Max: 1\nMin: 5\n"}},
	} {
		how := spec.Check{Kind: c.kind, Prompts: true, AnswerPrompts: c.reference}
		for i, output := range append(c.right, c.wrong...) {
			mismatch, err := Prompted(how, "", c.input, output, c.answer)
			if message := messageOf(t, mismatch, err); (message == "") != (i < len(c.right)) {
				t.Errorf("%s, %q against %q: %q", c.kind, output, c.answer, message)
			}
		}
	}
}

func TestPromptsAreLeftOutOfTheMessage(t *testing.T) {
	for output, want := range map[string]string{
		"Welcome to it!\nNumber: 7 is not prime\n": "expected prime, got not",
		"Number: 7 is not prime\nNumber: ":         "expected prime, got not",
	} {
		mismatch, err := Prompted(spec.Check{}, "", "7\n", output, "7 is prime\n")
		if got := messageOf(t, mismatch, err); got != want {
			t.Errorf("%q: %q", output, got)
		}
	}
}

func TestTheSourceSaysWhoseASpaceIs(t *testing.T) {
	for source, right := range map[string]bool{`input("Height:")`: true, `input("Height: ")`: false} {
		mismatch, err := Prompted(spec.Check{Kind: spec.Lines}, source, "2\n", "Height: #\n##\n", " #\n##\n")
		if message := messageOf(t, mismatch, err); (message == "") != right {
			t.Errorf("%s: %q", source, message)
		}
	}
}

func BenchmarkPrompted(b *testing.B) {
	for _, piece := range []string{"a:", "\n", "x\n", "n: 12.5 and so on\n", "a. "} {
		output := strings.Repeat(piece, 256<<10/len(piece))
		b.Run(piece, func(b *testing.B) {
			for b.Loop() {
				Prompted(spec.Check{Kind: spec.Lines}, "", "1\n", output, "2\n")
			}
		})
	}
}
