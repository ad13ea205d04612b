// Package slot is the far side of the sandbox: the process that starts runs,
// watches them and clears up after them. Package sandbox starts it by executing
// the current program again under the name [Name], and this package's init takes
// that process over.
//
// Go initialises packages in order of path, as their imports allow. Nearly every
// library waits for package unicode, which comes after os, so this package
// imports nothing that leads to unicode: no strings, fmt or x/sys. It then runs
// before any of them has built its tables. A test holds it to that.
//
// All work happens on the main thread, which carries the seccomp filter that runs
// inherit. A slot exits when its socket closes, and after any error.
package slot
