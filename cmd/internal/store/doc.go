// Package store keeps a board's users, submissions, results, contests and events in one SQLite file.
//
// A method that writes returns only once its change would survive a power cut.
// Writes that wait at the same time share one commit, so a slow disk bounds the
// delay of a write and not the number of writes a second. Reads never wait for
// writes, and other processes may use the store while a server does.
//
// The schema is the files in migrations, applied in order; PRAGMA user_version
// counts those that a store has had. To change the schema, add a file.
package store
