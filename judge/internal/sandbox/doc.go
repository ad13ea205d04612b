// Package sandbox runs one process under limits. It knows nothing of problems or
// verdicts. docs/sandbox.md says what each level promises.
//
// A [Sandbox] fixes the level and makes a [Slot] for each job. Behind a slot is a
// long-lived process, the program itself executed again (see package slot), which
// pays once for namespaces, mounts and the seccomp filter. For each run it is sent
// a request over a socket, starts the program by vfork, passes its output back,
// watches its limits, and kills and removes whatever it leaves.
//
// That a program failed is an [Outcome]. That the sandbox failed is an error,
// after which the slot's process is replaced.
package sandbox
