// Package icpc reads problem packages in the ICPC format, and holds that format's
// rules: scoring, expected verdicts and the time limit.
//
// Load turns a package into the model that every problem has, with the rest in
// spec.Package. It reads the versions legacy and 2025-09, the latter's drafts, and
// DOMjudge's dialect. It writes nothing, and refuses a link that leads out of the
// package from any file that judging needs.
//
// The rules are functions of the model and of results. They run nothing: the
// engine does, and passes in a package's own grader as a function.
//
// The format knows four verdicts. To its rules MLE is RE, and OLE is WA.
package icpc
