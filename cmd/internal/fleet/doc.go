// Package fleet judges a board's submissions on other machines, over NATS JetStream.
//
// Workers with the same languages make a group, and each group has a work queue for
// each priority. The Dispatcher, on the board, packs a task's problem into the object
// store and puts a job in the queue of a group that can run it. A Worker takes one
// job for each free slot, sends heartbeats while it judges, stores the result and
// acknowledges the job.
// JetStream gives a job whose heartbeats stop to another worker.
//
//	gavel.jobs.GROUP.TASK       stream GAVEL_JOBS, a work queue with a consumer per group
//	gavel.results.TASK          stream GAVEL_RESULTS, so that a result outlives a board's restart
//	gavel.results.TASK.SEQ.TRY  the same stream: a worker has started that try of the job
//	gavel.results.probe.board   the same stream: the board's test that the broker can store
//	gavel.events.TASK           progress, not stored: the result repeats it
//	gavel.workers               each worker's hello, which the board answers with its own
//	gavel.rollcall              asks all workers for a hello now
//	object store "gavel"        pieces of problems, and messages too large to send, by hash
//
// The broker holds nothing that cannot be made again. For as long as a task has no
// result, the dispatcher checks that its job is still queued, and puts it back if not.
package fleet
