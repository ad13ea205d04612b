// Package clics reads and writes the formats of the CLICS Contest API
// (https://ccs-specs.icpc.io). It knows nothing of HTTP.
//
// Read takes an event feed of any version from 2020-03 to 2026-01. Everything else writes
// 2026-01: a Snapshot turns a contest into the API's objects, each with its audience, and a
// Log turns the differences between snapshots into the event feed.
package clics
