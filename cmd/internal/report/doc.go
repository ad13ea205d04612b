// Package report turns the judge's events and results into something to read.
//
// Every format takes the same [Report] and writes it to an io.Writer. Names and
// program output arrive raw, so each format escapes them for its own medium;
// for a terminal that is [Safe] and [SafeLine].
package report
