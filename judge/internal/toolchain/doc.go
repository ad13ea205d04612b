// Package toolchain turns sources into commands for the sandbox.
//
// A Table has a row for each language: how to find its toolchain, how to compile
// and run, and how to read its errors. A row alone is enough for a language. What
// a row cannot say, such as a function driver or a precompiled header, belongs to
// the row's family, in a Go file named after it.
//
// A Builder takes a Request through these steps:
//
//	find     the toolchain, behind any version manager's shim (package host)
//	arrange  the files: clean them, name them for their tools, find the entry
//	stage    the family's changes, and the driver for a function
//	compile  in the sandbox, once for each Key; a refusal is cached too
//	finish   a Program, which makes a sandbox.Command for each run
//
// A submission's only file is built under a fixed name, so that equal submissions
// share a Key. Builder.OwnNames puts the author's names back into a message.
//
// # The function wire
//
// A driver reads the arguments on stdin as little-endian words of 8 bytes: their
// count, then each value. An integer, a float or a bool is one word. A string is
// its length, then its UTF-8 padded to a whole word. A list is its length, then
// its values. With an empty stdin a driver only looks for the function.
//
// It writes the result to descriptor 3 as an item: a tag of one byte, then a word.
//
//	i, f, b  the word is an integer, a float or a bool
//	s        the word is the length of the UTF-8 that follows
//	l        the word counts the items that follow
//	x        like s, but it describes a value that no problem has: "None"
//
// Python's driver instead writes M, and then the result in version 2 of its
// marshal format.
//
// Drivers write what they are given, and DecodeResult alone holds it to its type.
// Both formats may change freely: every Key is salted with gavel's own binary.
package toolchain
