// Package problem is the part of a problem that a contestant may be told: its
// statement, limits and signature, and the names of its cases. Inputs, answers
// and the author's programs stay inside package judge. It does no I/O.
package problem

import "time"

// Problem describes one task.
type Problem struct {
	// Slug is the name of the problem's folder.
	Slug  string
	Title string
	// Statement is Markdown, and may be empty.
	Statement  string
	Difficulty string
	Tags       []string
	XP         int
	// Date is when the problem is released. The zero time means always.
	Date   time.Time
	Limits Limits
	// Function is nil where programs read stdin and write stdout.
	Function *Function
	// Params are the function's arguments, or else a description of stdin.
	Params []Param
	// Parts names the answers that one run gives, for a puzzle in parts.
	Parts []string
	// Interactive says that submissions talk to a program of the author's.
	Interactive bool
	// Languages lists the IDs of those that submissions may use. Nil allows all.
	Languages []string
}

// Limits bind each run of a submission on one case.
type Limits struct {
	// Time is CPU time.
	Time time.Duration
	// Memory and Output are in bytes.
	Memory int64
	Output int64
	// TimeFactor multiplies Time for the languages that it names.
	TimeFactor map[string]float64
}

// TimeFor returns the CPU time that a program in the language gets.
func (l Limits) TimeFor(language string) time.Duration {
	if factor, ok := l.TimeFactor[language]; ok {
		return time.Duration(float64(l.Time) * factor)
	}
	return l.Time
}

// Function is what a contestant writes for a function-style problem.
type Function struct {
	Name    string
	Returns Type
}

// Case names one input.
type Case struct {
	Name string
	// Sample says that contestants may see the input and the answer.
	Sample bool
	Note   string
	// Group is the scored group that the case belongs to, if any.
	Group string
}
