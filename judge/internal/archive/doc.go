// Package archive reads zips that are not trusted.
//
// [List] gives a zip's entries under clean relative names without unpacking
// anything. An entry that cannot be used is still listed, with the reason, so that
// one bad file does not stop the rest from being read. [Unzip] is for a zip that is wanted whole: it
// writes every entry below one folder, or fails.
//
// An entry never yields more bytes than its Size, so sizes can be checked before
// anything is read. Entries that share their compressed bytes, which is how a bomb
// gets past deflate's ratio of about 1,000, make the whole zip invalid. A zip inside
// a zip is an ordinary file here.
package archive
