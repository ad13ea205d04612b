// Package slot is the sandbox's helper process, which runs inside the namespaces
// and starts, measures and cleans up after each run. Package sandbox starts it by
// executing the current program again under the name [Name], and this package's
// init function takes that process over.
//
// The helper first builds a box: a read-only root file system or Landlock rules, a
// scratch folder, a cgroup and the seccomp filter. Then, for each [Request], it
//
//  1. updates the mounts and limits that differ from the last run's;
//  2. copies in the run's files and standard input;
//  3. starts the program by vfork, or from a Python fork server;
//  4. forwards its output, answers its seccomp notifications and checks its
//     usage, until it ends or passes a limit;
//  5. kills what is left of it, sends the [Outcome], and resets the box.
//
// All work happens on the main thread, which carries the seccomp filter that runs
// inherit. The helper exits when its socket closes, and after any error.
//
// Go initialises packages in order of path, as their imports allow. Importing a
// late one, such as regexp or path/filepath, would make every helper wait for most
// of gavel's libraries to initialise. A test guards against that.
package slot
