// Package intake turns files, folders and zips, as people and course systems make
// them, into a list of submissions. docs/classes.md gives the rules.
//
// Folders and zips are read through one kind of entry, and nothing is unpacked to
// disk. What is wrong with one submission is that submission's NotGraded, and never
// stops the others from being graded. Only a path that cannot be read at all, or
// an upload past a limit on the whole, is an error: a *spec.Fault.
//
// Every file is accounted for: it is among one submission's Entries or LeftOut, or it
// is Ignored. There a folder or zip stands for all that it holds.
package intake
