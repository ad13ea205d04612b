// Package icpc reads problem packages in the ICPC format: the versions legacy and
// 2025-09, the latter's drafts, and DOMjudge's dialect.
//
// Load reads a package's settings into a [Package], which then fills in the model. It
// writes nothing, and refuses a link that leads out of the package from any file that
// judging needs.
package icpc
