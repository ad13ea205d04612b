// Package check compares what a program printed or returned with the answer.
//
// The kinds of check differ in what they make of whitespace, which is exactly
// space, \t, \n, \v, \f and \r:
//
//	tokens     it separates tokens, and is otherwise ignored
//	lines      it counts, but not at the end of a line or of the output
//	exact      it counts
//	unordered  as lines, in any order, and blank lines are ignored
//
// The kinds contains, numbers and regex look for the answer among other text, and
// [Prompted] leaves out what a program says to ask for input.
//
// Under every kind, ignoring case is Unicode's simple folding, and a tolerance
// applies wherever the answer's token is a finite decimal number: nan, inf and
// 0x1p3 are words. The bound is inclusive, in decimal arithmetic, so 0.4 is
// within 0.1 of 0.3. The default validator of ICPC packages is tokens or exact,
// with folding for ASCII alone and with two separate tolerances.
//
// Outputs are streamed through pooled buffers, so memory does not grow with
// them. Only unordered with a tolerance holds data, in proportion to the answer.
package check
