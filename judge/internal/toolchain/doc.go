// Package toolchain turns sources into commands for the sandbox.
//
// Each built-in language is a folder below languages, listed in order.txt:
//
//	language.toml  its row: how to find the toolchain, compile, run and read errors
//	starter.tmpl   the code that a contestant starts from
//	example/       the programs that gavel new writes
//	driver.toml    how a function is called, if it can be; driver/ has the files
//	support/       files that its family's Go code uses
//	testdata/      the programs of the conformance test, which are not embedded
//
// What a folder cannot say, such as a precompiled header, is Go code that
// family.go registers. Package value describes what drivers read and write.
//
// A Builder takes a Request through these steps:
//
//	find     the toolchain, behind any version manager's shim (package host)
//	arrange  the files: clean them, and name them for their tools
//	stage    find the entry, make the family's changes, add a function's driver
//	compile  in the sandbox, once for each Key; a refusal is cached too
//	finish   a Program, which makes a sandbox.Command for each run
//
// A submission's only file is built under a fixed name, so that equal submissions
// share a Key, unless it reads its own name. Builder.OwnNames puts the author's
// names back into a message.
package toolchain
