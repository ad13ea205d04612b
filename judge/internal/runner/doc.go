// Package runner runs one program on one case and gives the outcome. It is the only
// package that starts a built program in the sandbox.
//
// A [Runner] sees nothing of a problem but its [Setup], a [Solution] and a [Case].
// The key of an outcome hashes those three whole, so whatever can change an outcome
// is part of its key.
//
// Each kind of task is a [Task] in a file of its own. A fault of the judge or of the
// problem is a JE, never a verdict on the solution.
package runner
