// Gavel grades programs against problems, in a sandbox. docs/commands.md
// describes its commands.
//
// Each command is a file with one method of app that returns a cobra command,
// listed in root.go. A command writes to app.stdout and app.stderr, stops when
// its context ends, and returns an error; exit.go alone turns that into a
// message and an exit code.
package main
