// Package native reads gavel's own problem format, problem.toml, and reads and
// writes the answers that go with it. docs/problem-toml.md describes both.
//
// problem.toml is decoded into plain tables and then walked, so that one pass
// finds every mistake. A mistake is placed by its case and key, because the TOML
// library knows no reliable line for a value in a repeated table. Only an error
// of syntax has a line.
package native
