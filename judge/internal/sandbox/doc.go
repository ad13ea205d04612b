// Package sandbox runs one program under limits, isolated from the rest of the
// machine. It knows nothing of problems or verdicts. docs/sandbox.md says what
// each level promises.
//
// [Open] picks a level, and builds what all runs share: the seccomp filters and a
// cgroup. A [Slot] then runs one command at a time. Each slot has a long-lived
// helper process (package slot), which sets up the namespaces, the root file
// system and the seccomp filter once, since they cost more than a short run does.
//
// [Slot.Run] sends the command and its input to the helper over a Unix socket. The
// helper starts the program, sends its output back, enforces its limits, and
// reports how it ended. It then kills the processes and removes the files that
// the program left.
//
// A program that fails gives an [Outcome]. A sandbox that fails gives an error,
// and the slot's next run starts a new helper.
package sandbox
