// Package fleet judges a board's submissions on other machines, over NATS JetStream.
//
// Workers with the same languages make a crew, and each crew has a work queue. The
// Dispatcher, on the board, packs a task's problem into the object store and puts a
// job in the queue of a crew that can run it. A Worker takes one job for each seat
// that it has free, keeps it by heartbeats, stores the result and acknowledges it.
// JetStream gives a job whose heartbeats stop to another worker.
//
//	gavel.jobs.CREW.TASK   stream GAVEL_JOBS, a work queue with a consumer per crew
//	gavel.results.TASK     stream GAVEL_RESULTS, so that a result outlives a board's restart
//	gavel.events.TASK      progress, not stored: the result repeats it
//	gavel.workers          each worker's hello, which the board answers with its own
//	gavel.rollcall         asks for those at once
//	object store "gavel"   pieces of problems, and messages too large to send, by hash
//
// The broker holds nothing that cannot be made again. For as long as a task has no
// result, the dispatcher checks that its job is still queued, and puts it back if not.
package fleet
