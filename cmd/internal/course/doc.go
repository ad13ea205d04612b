// Package course turns scores into a course's marks. It reads a roster, finds whose each
// submission is, takes off late penalties, and writes the roster back as a gradebook.
//
// It never guesses: a submission that fits no student, or more than one, gives no mark and
// is listed. It does no I/O of its own, and all its errors are mistakes in what a user gave.
package course
