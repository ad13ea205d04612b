// Package queue takes a board's submissions from the store to a Backend that
// judges them, and their results back.
//
// The store is the source of truth. A submission is there before it is queued, and
// whatever has no result when a Queue is made is queued again, so a backend need
// keep nothing. A result is recorded for one attempt at one submission: a second
// result for that attempt, or one that comes after a rejudge began, is dropped.
//
// Each user has a lane, and all rejudges share one more. The next task comes from
// the lane that has the fewest tasks in flight, and among those from the one that
// has waited longest. So a flood delays its own sender, and others by one task.
//
// Each priority has its own lanes and its own room at the backend, so a contestant's run
// does not wait for submissions. A submission is first judged only as far as its verdict.
// That is recorded with a checkpoint, from which an idle task runs the remaining cases.
//
// A task waits while its problem cannot be judged, and a submission is judged again if
// the problem's files changed under it. Results and progress are not redacted here.
package queue
