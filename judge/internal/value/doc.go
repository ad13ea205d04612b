// Package value works on the typed values that a problem's parameters declare.
//
// ParseInput and FormatInput turn a case's input into values and back: a JSON
// object for a function, and otherwise lines of text by the problem's layout.
// Check holds values against their constraints. Draw makes the values of a
// random case, which must never change within a version; Probe makes those of a
// stress run, which may. Shrink proposes smaller values that are still valid.
//
// Values are never changed in place once returned, so they may share memory.
package value
