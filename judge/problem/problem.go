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
	// Function is nil where programs read stdin and write stdout. Otherwise it is the
	// first of Functions, or the constructor of Class.
	Function *Function
	// Params are that function's arguments, or else a description of stdin.
	Params []Param
	// Layout names the parameters on each line of stdin, and nil means one a line. A
	// line that ends in "..." stands for a line for each element of its lists.
	Layout [][]string `json:",omitempty"`
	// Repeat is set where stdin holds many tests.
	Repeat *Repeat `json:",omitempty"`
	// Functions are all that a contestant writes, or the methods of Class.
	Functions []Signature
	Class     *Class
	// Records are the types of the problem's own. Each holds only earlier ones.
	Records []Record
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
	Name string
	// Returns is empty where it returns nothing.
	Returns Type
}

// Signature is a function or a method, with its parameters.
type Signature struct {
	Name   string
	Params []Param
	// Returns is empty where it returns nothing. InPlace may then name the parameter
	// whose value afterwards is its result.
	Returns Type
	InPlace string
	// Raises says that some case expects it to raise an error.
	Raises bool
}

// Class is a class that a contestant writes. A case makes one object and calls its methods.
type Class struct {
	Name string
	// Params and Raises are the constructor's.
	Params []Param
	Raises bool
	// Calls binds the number of calls in a case.
	Calls *Span
}

// Record is a type with named fields, which have no constraints.
type Record struct {
	Name   string
	Fields []Param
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
