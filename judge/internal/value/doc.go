// Package value works on the typed values of a problem's parameters and results.
//
// A Type is a tree, parsed once. Each of its nodes is of one kind, and each kind
// has a file, kind_*.go, with all that is particular to it. A Schema is a problem's
// parameters with the form of their input: lines of stdin, or a JSON object of
// arguments. It parses, formats, checks, draws and shrinks inputs.
//
// A value is held as plain data of its type's Shape, so comparing it, or writing it
// as JSON or for a driver, needs no type. Values are never changed in place once
// returned, so they may share memory.
package value
